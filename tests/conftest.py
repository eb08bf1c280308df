import shutil
import signal
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings
from support import KEPT, TEST_TOOLCHAIN, Project, Quiet, Result, with_test_toolchain

from hipwright import process
from hipwright.cli.main import main
from hipwright.recipe.pin import load_toolchain
from hipwright.runner import Runner
from hipwright.toolchain.base import Mount, View, plain_view
from hipwright.toolchain.kinds import open_toolchain
from hipwright.workspace import Workspace

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and so would the builds that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has a workspace and a current folder of its own, with a space in their paths."""
    folder = tmp_path / "work space"
    (tmp_path / "current folder").mkdir()
    monkeypatch.chdir(tmp_path / "current folder")
    monkeypatch.setenv("HIPWRIGHT_HOME", str(folder))
    for name in ("MAX_JOBS", "HIPWRIGHT_CACHE"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def runner(home):
    return Runner(Workspace(home), Quiet(), "test")


@pytest.fixture
def cli(capfd, monkeypatch):
    """Run the program in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["hipwright", *map(str, arguments)])
        capfd.readouterr()
        try:
            main()
            status = 0
        except SystemExit as ending:
            status = ending.code
        return Result(status, *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def project_template(tmp_path_factory):
    return Project.make(tmp_path_factory.mktemp("template"))


@pytest.fixture
def project(project_template, tmp_path):
    shutil.copytree(project_template.repo.parent, tmp_path / "my sources")
    return Project(tmp_path / "my sources/minitorch")


@pytest.fixture(scope="session")
def rootfs():
    """The test toolchain, with the real hipcc. It is made on first use."""
    toolchain = open_toolchain(
        Runner(Workspace(KEPT), Quiet(), "tests"), load_toolchain(str(TEST_TOOLCHAIN))
    )
    toolchain.check()
    toolchain.create()
    return toolchain


@pytest.fixture
def rocm_home(rootfs, home):
    """The test's workspace, with the test toolchain in it."""
    return with_test_toolchain(home)


@pytest.fixture
def warm_cache(rocm_home, tmp_path_factory, worker_id):
    """One compile cache for the tests of a run that expect no miss in it."""
    own = tmp_path_factory.getbasetemp()
    cache = (own if worker_id == "master" else own.parent) / "compile cache"
    cache.mkdir(exist_ok=True)
    (rocm_home / "cache").symlink_to(cache)


@pytest.fixture
def build(cli, project, rocm_home):
    """Build the small project. `keys` go into its pin."""

    def run(*flags, gfx="gfx906", toolchain=TEST_TOOLCHAIN, **keys):
        return cli("build", "--pin", project.pin(toolchain, **keys), "--gfx", gfx, "--json", *flags)

    return run


@dataclass
class InToolchain:
    view: View
    program: tuple = ()

    def __call__(self, folder, *arguments):
        """Run in a folder, and return the `process.Output`."""
        view = self.view.adding(Mount(Path(folder), "src")).within(Path(folder))
        return process.capture(view.command(*self.program, *map(str, arguments)))


@pytest.fixture(scope="session")
def in_toolchain(rootfs):
    return InToolchain(plain_view(rootfs))


@pytest.fixture(scope="session")
def hipcc(rootfs):
    """hipcc(folder, "--offload-arch=gfx906", "-c", "kernel.hip"): ROCm 5.2 on clang 15."""
    return InToolchain(plain_view(rootfs), ("hipcc",))
