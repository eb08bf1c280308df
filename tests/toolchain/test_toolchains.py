"""The small project on the container and host toolchains, and as a user who is not root."""

import json
import os
import pwd
import shutil
import subprocess
import tempfile
from importlib.metadata import requires
from pathlib import Path

import pytest
from support import (
    HIPWRIGHT,
    PODMAN_SETTINGS,
    TEST_TOOLCHAIN,
    TOP,
    Project,
    Result,
    commit,
    replace_in,
    write,
)

from hipwright import process
from hipwright.errors import MachineLacks
from hipwright.files import digest
from hipwright.recipe.toolchain import ToolchainRecipe
from hipwright.toolchain import bootstrap, bubblewrap, keyring
from hipwright.toolchain.base import Mount, View
from hipwright.toolchain.kinds import open_toolchain
from hipwright.toolchain.layers import layer

ONE = ["--gfx", "gfx906", "--json"]
BOTH = ["--gfx", "gfx906,gfx803", "--json"]
REQUIREMENTS = [
    requirement for requirement in requires("hipwright") if "extra ==" not in requirement
]
DENIED = "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2\nexit 1\n"


def verified_code(result):
    return [build["checked"]["code_objects"] for build in result.ok().json["builds"]]


def copy_of_hipwright(folder):
    for name in ("src", "pins", "patches"):
        shutil.copytree(TOP / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    write(folder, {"src/hipwright-0.dist-info/METADATA": "Name: hipwright\nVersion: 0\n"})
    return folder / "src"


@pytest.fixture
def image(rootfs, tmp_path, monkeypatch):
    monkeypatch.setenv(
        "CONTAINERS_CONF", str(write(tmp_path, {"podman.conf": PODMAN_SETTINGS}) / "podman.conf")
    )
    name = f"localhost/hipwright-test:{rootfs.identity()}"
    if subprocess.run(["podman", "image", "exists", name]).returncode:
        load = 'tar --create --directory "$0" . | podman import -qc ENV=PATH=/usr/bin - "$1"'
        subprocess.run(["bash", "-o", "pipefail", "-c", load, rootfs.root, name], check=True)
    return name


@pytest.mark.rocm
def test_container(cli, project, image, rocm_home):
    recipe = {
        "kind": "container",
        "image": "localhost/overridden",
        "setup": ["echo '#define SET_UP' > /usr/include/set_up.h"],
    }
    replace_in(project.repo / "aten/cpu/Dot.cpp", "<zstd.h>", "<zstd.h>\n#include <set_up.h>")
    commit(project.repo)
    pin = project.pin(recipe)
    missing = cli("build", "--pin", pin, *BOTH)
    assert missing.status == 3
    assert "image localhost/overridden" in missing.err
    result = cli("build", "--pin", pin, "--image", image, *ONE)
    assert verified_code(result) == [{"gfx906": 2}]
    assert {path.lstat().st_uid for path in result.tree.rglob("*")} == {os.getuid()}
    code = "import torch; open('seen', 'w').write(torch.__version__)"
    subprocess.run([*HIPWRIGHT, "run", "--gfx", "gfx906", "--", "python", "-c", code], check=True)
    assert Path("seen").read_text() == "0.3.0a0+rocm5.2.gfx906.1"


@pytest.fixture
def on_rocm_host(rootfs, in_toolchain, runner, rocm_home, tmp_path):
    """Runs hipwright itself inside the test toolchain, which makes that a host with ROCm."""
    kept = rocm_home / "toolchains" / f"as-host-{digest(REQUIREMENTS, rootfs.identity())[:12]}"
    shared = Path(tempfile.mkdtemp(dir=tmp_path))
    view = in_toolchain.view.adding(
        Mount(kept.resolve(), "/kept"), Mount(shared, "/shared")
    ).online()

    def run(*argv, **variables):
        output = process.capture(view.adding(**variables).command(*map(str, argv)))
        return Result(output.status, output.text, output.errors)

    def install():
        run("python3", "-m", "venv", "/kept/env").ok()
        run("/kept/env/bin/pip", "install", *REQUIREMENTS).ok()

    layer(runner, kept, install)
    copy_of_hipwright(shared / "hipwright")
    write(shared, {"denied/bwrap": DENIED}).joinpath("denied/bwrap").chmod(0o755)

    def hipwright(*arguments, home="/shared/home", path="/usr/bin"):
        link = 'mkdir -p "$0" /kept/toolchains; ln -sfn /kept/toolchains "$0"/toolchains; "$@"'
        argv = ["sh", "-c", link, home, "/kept/env/bin/python", "-m", "hipwright", *arguments]
        return run(*argv, HIPWRIGHT_HOME=home, PATH=path, PYTHONPATH="/shared/hipwright/src")

    project = Project.make(shared)
    hipwright.pin = lambda **keys: (
        "/shared/" + project.pin(source={"git": "minitorch"}, **keys).name
    )
    hipwright.project, hipwright.shared = project, shared
    return hipwright


@pytest.mark.rocm
def test_host_with_a_space_in_its_workspace(on_rocm_host):
    result = on_rocm_host("build", "--pin", on_rocm_host.pin(), *ONE, home="/shared/a b")
    assert verified_code(result) == [{"gfx906": 2}]


@pytest.mark.rocm
def test_host_without_namespaces_sees_patches_on_rocm_and_a_changed_compiler(on_rocm_host):
    """The host's ROCm is read-only here, so a build that wrote to it would fail."""
    shared, denied = on_rocm_host.shared, "/shared/denied:/usr/bin"
    edit = {
        "file": "lib/x86_64-linux-gnu/cmake/hip/FindHIP.cmake",
        "find": "macro(HIP_ADD_LIBRARY hip_target)",
    }
    edit["replace"] = edit["find"] + "\nset(SAW_PATCHED_ROCM ON)"
    write(
        shared, {"rocm.yaml": json.dumps({"reason": "Test", "applies_to": "rocm", "edits": [edit]})}
    )
    with (on_rocm_host.project.repo / "CMakeLists.txt").open("a") as file:
        file.write('if(NOT SAW_PATCHED_ROCM)\n  message(FATAL_ERROR "not patched")\nendif()\n')
    commit(on_rocm_host.project.repo)
    write(shared, {"cxx": '#!/bin/sh\nexec c++ "$@"\n'}).joinpath("cxx").chmod(0o755)
    pin = on_rocm_host.pin(patches=["rocm.yaml"], environment={"CXX": "/shared/cxx"})
    build = ["build", "--pin", pin, *ONE]

    assert "plain path" in on_rocm_host(*build, home="/shared/a b", path=denied).err
    assert verified_code(on_rocm_host(*build, path=denied)) == [{"gfx906": 2}]
    write(shared, {"cxx": '#!/bin/sh\nexec c++ -DUPGRADED "$@"\n'})
    upgraded = on_rocm_host(*build, "--until", "compile", path=denied).ok().json
    assert upgraded["compiled"] == 2
    assert upgraded["cached"] == 2


@pytest.mark.rocm
def test_a_user_who_is_not_root_makes_the_rootfs_and_builds():
    """As root, this goes through the user that scripts/setup adds."""
    user = pwd.getpwnam("hipwright-test") if os.getuid() == 0 else pwd.getpwuid(os.getuid())
    kept = Path(user.pw_dir, ".cache/hipwright-tests")
    switch = ["setpriv", "--reuid", user.pw_name, "--regid", str(user.pw_gid), "--clear-groups"]

    def run(*argv, **variables):
        environment = os.environ | {
            "HOME": user.pw_dir,
            "PATH": "/usr/bin:/bin",
            "PIP_CONFIG_FILE": os.devnull,
        }
        argv = [*(switch if os.getuid() == 0 else []), *map(str, argv)]
        done = subprocess.run(
            argv, env=environment | variables, cwd="/", capture_output=True, text=True
        )
        return Result(done.returncode, done.stdout, done.stderr)

    env = kept / f"env-{digest(REQUIREMENTS)[:12]}"
    if not (env / "complete").exists():
        run("python3", "-m", "venv", env).ok()
        run(env / "bin/pip", "install", *REQUIREMENTS).ok()
        run("touch", env / "complete").ok()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pin = Project.make(folder).pin(Path(shutil.copy(TEST_TOOLCHAIN, folder)))
        source = copy_of_hipwright(folder / "hipwright")
        (folder / "home").mkdir()
        (folder / "home/toolchains").symlink_to(kept / "toolchains")
        subprocess.run(["chown", "-hR", f"{user.pw_uid}:{user.pw_gid}", folder], check=True)
        run("mkdir", "-p", kept / "toolchains").ok()
        variables = {"HIPWRIGHT_HOME": str(folder / "home"), "PYTHONPATH": str(source)}
        built = run(env / "bin/python", "-m", "hipwright", "build", "--pin", pin, *ONE, **variables)
        assert verified_code(built) == [{"gfx906": 2}]


def test_denied_namespaces_are_found_before_any_download(cli, project, tmp_path, monkeypatch, home):
    write(tmp_path, {"bin/bwrap": DENIED, "switch": "1\n"}).joinpath("bin/bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    monkeypatch.setattr(bubblewrap, "_APPARMOR_SWITCH", tmp_path / "switch")
    monkeypatch.setattr(bubblewrap, "lack", bubblewrap.lack.__wrapped__)
    result = cli("build", "--pin", project.pin(TEST_TOOLCHAIN), *BOTH)
    assert result.status == 3
    assert "AppArmor" in result.err
    assert result.json["stages"] == []


def test_a_missing_keyring_is_found_before_any_download(cli, project, tmp_path, monkeypatch):
    monkeypatch.setattr(keyring, "KEYRING", tmp_path / "none.gpg")
    result = cli("build", "--pin", project.pin(TEST_TOOLCHAIN), *BOTH)
    assert result.status == 3
    assert "install debian-archive-keyring" in result.err


def test_a_user_without_subordinate_ids_gets_the_command_that_adds_them(tmp_path, monkeypatch):
    write(tmp_path, {"subuid": "ada:100000:65536\n1001:165536:65536\n"})
    monkeypatch.setattr(bootstrap, "SUBORDINATE_IDS", [tmp_path / "subuid"])
    bootstrap.check_subordinate_ids("by-number", 1001)
    with pytest.raises(MachineLacks, match="no subordinate ids") as raised:
        bootstrap.check_subordinate_ids("ad", 1002)
    assert "usermod --add-subuids" in raised.value.hint


def test_a_host_without_rocm_says_what_to_do(cli, project, monkeypatch, tmp_path):
    monkeypatch.setenv("ROCM_PATH", str(tmp_path))
    result = cli("build", "--pin", project.pin(), *BOTH)
    assert result.status == 3
    assert "--toolchain rootfs" in result.err


@pytest.mark.rocm
def test_a_containers_set_up_stores_neither_its_commands_nor_a_proxy(image, runner, monkeypatch):
    monkeypatch.setenv("https_proxy", "http://me:hunter2@proxy.example.org")
    setup = (': hunter2; test -n "$https_proxy" && touch /set-up',)
    recipe = ToolchainRecipe(name="own", kind="container", image=image, setup=setup)
    toolchain = open_toolchain(runner, recipe)
    toolchain.create()
    try:
        assert process.capture(View(toolchain).command("ls", "/set-up")).status == 0
        assert b"hunter2" not in subprocess.check_output(
            ["podman", "inspect", toolchain.identity()]
        )
    finally:
        subprocess.run(["podman", "rmi", toolchain.identity()], check=True, capture_output=True)
