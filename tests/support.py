"""What the tests share: running the program, and making repositories and pins."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import platformdirs
import psutil
import yaml

TESTS = Path(__file__).parent
TOP = TESTS.parent
TEST_TOOLCHAIN = TESTS / "toolchain.yaml"
HIPWRIGHT = [sys.executable, "-m", "hipwright"]
# The test toolchain takes minutes to make, so it outlives a test run.
KEPT = Path(
    os.environ.get("HIPWRIGHT_TEST_HOME") or platformdirs.user_cache_path("hipwright-tests")
)
# crun refuses a host with hybrid cgroups, and a sandbox may not raise its limits to podman's.
PODMAN_SETTINGS = """
[containers]
default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
[engine]
runtime = "runc"
"""
# clang's first pass takes seconds over this, and is then done: long enough to be caught at it.
SLOW = """#include <cuda_runtime.h>
constexpr long spin(long n) { long sum = 0; for (long i = 0; i < n; i++) sum += i % 7; return sum; }
template <int N> constexpr long many = spin(40000 + N) + many<N - 1>;
template <> constexpr long many<0> = 0;
__global__ void slow(long* p) {
#ifdef __HIP_DEVICE_COMPILE__
  *p = many<12>;
#endif
}
"""


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def ran(self):
        """The stages that were not skipped."""
        return [stage["name"] for stage in self.json["stages"] if not stage["skipped"]]

    @property
    def tree(self):
        return Path(self.json["builds"][0]["tree"])

    def journal(self, key, name="jobs.jsonl"):
        """One value for each source that went to a compiler."""
        journal = Path(self.json["log"]).with_name(name)
        lines = journal.read_text().splitlines() if journal.exists() else []
        return {Path(job["source"]).name: job[key] for job in map(json.loads, lines)}

    @property
    def jobs(self):
        return self.journal("cached")

    def ok(self):
        assert self.status == 0, self.err
        return self


class Quiet:
    """An observer that keeps what it is told."""

    def __init__(self):
        self.lines = []

    def note(self, text):
        self.lines.append(text)

    warn = note

    def progress(self, *details):
        self.lines.append(details)

    def confirm(self, question):
        return False


def write(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            path.unlink()
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(folder)


def replace_in(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def git(folder, *arguments):
    settings = ["user.name=Test", "user.email=test@example.org", "protocol.file.allow=always"]
    argv = [
        "git",
        *(word for setting in settings for word in ("-c", setting)),
        *map(str, arguments),
    ]
    environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
    done = subprocess.run(argv, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def commit(folder, files=(), message="Change"):
    """Commit files, in a repository that is made if need be. Returns the hash."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    if not Path(folder, ".git").exists():
        git(folder, "init", "--quiet", "--initial-branch=main")
    write(folder, dict(files))
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--allow-empty", "--message", message)
    return git(folder, "rev-parse", "HEAD")


@dataclass
class Project:
    """A repository of the small project, with its submodule beside it."""

    repo: Path

    @classmethod
    def make(cls, folder):
        commit(folder / "tinymath", {"tinymath.h": "#define TINYMATH_SCALE 2\n"})
        repo = shutil.copytree(TESTS / "minitorch", folder / "minitorch")
        commit(repo)
        git(repo, "submodule", "add", "../tinymath", "third_party/tinymath")
        commit(repo)
        return cls(repo)

    def pin(self, toolchain="host", name="mini", **keys):
        """Write a pin of the repository's HEAD, and return its path."""
        source = {"git": str(self.repo), "commit": git(self.repo, "rev-parse", "HEAD")}
        toolchain = str(toolchain) if isinstance(toolchain, Path) else toolchain
        content = {"source": source | keys.pop("source", {}), "toolchain": toolchain, **keys}
        path = self.repo.parent / f"{name}.yaml"
        path.write_text(yaml.safe_dump(content))
        return path


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def start(*arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*HIPWRIGHT, *map(str, arguments)], **pipes)


def finish(child):
    out, err = child.communicate()
    return Result(child.returncode, out, err)


def once_running(child, word):
    """All of a process's descendants, at a moment when one of them has a word in its arguments."""

    def look():
        assert child.poll() is None, child.communicate()
        family = psutil.Process(child.pid).children(recursive=True)
        try:
            return any(word in " ".join(member.cmdline()) for member in family) and family
        except psutil.Error:
            return None

    return wait_until(look)


def with_test_toolchain(home):
    home.mkdir(exist_ok=True)
    for area in ("toolchains", "locks"):
        (home / area).symlink_to(KEPT / area)
    return home


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def answers(port):
    with socket.socket() as line:
        return line.connect_ex(("127.0.0.1", port)) == 0
