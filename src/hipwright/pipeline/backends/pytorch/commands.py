"""The two back ends that PyTorch has had: setup.py, and scikit-build-core from 2.14."""

import re
from collections.abc import Callable
from pathlib import Path

from hipwright.errors import BuildFailed
from hipwright.files import fresh_folder, text_of
from hipwright.inside import SCRIPTS
from hipwright.pipeline.context import BuildContext
from hipwright.process import Command
from hipwright.toolchain.base import View

_SCIKIT_BUILD = "scikit_build_core.build"


def uses_scikit_build(tree: Path) -> bool:
    """2.14 still has a setup.py, which only says that it is gone."""
    file = tree / "pyproject.toml"
    text = text_of(file.read_bytes()) if file.is_file() else ""
    if re.search(rf"""^build-backend *= *["']{_SCIKIT_BUILD}["']""", text, re.M):
        return True
    if not (tree / "setup.py").is_file():
        raise BuildFailed("the source has no setup.py, and does not use scikit-build-core")
    return False


def _scikit_build(context: BuildContext, view: View, folder: str) -> Command:
    # Its temporary folders get into CMake's cache, so they have to lie where the shim can write.
    tools = context.folders.tools
    view = view.adding(
        CMAKE_EXECUTABLE=view.path(tools / "bin/cmake"),
        TMPDIR=view.path(fresh_folder(tools / "tmp")),
    )
    script = view.path(SCRIPTS / "backend.py")
    return view.command(context.plan.toolchain.python, script, _SCIKIT_BUILD, folder)


def configuring(context: BuildContext, view: View) -> Command:
    """A command that gets as far as running CMake."""
    if uses_scikit_build(context.folders.tree):
        return _scikit_build(context, view, view.path(context.folders.tools))
    return view.command(context.plan.toolchain.python, "setup.py", "build")


def make_wheel(
    context: BuildContext, view: View, folder: Path, on_line: Callable[[str], None] | None = None
) -> Path:
    folder.mkdir(exist_ok=True)
    if uses_scikit_build(context.folders.tree):
        command = _scikit_build(context, view, view.path(folder))
    else:
        flags = ["--compression=stored", "--dist-dir", view.path(folder)]
        command = view.command(context.plan.toolchain.python, "setup.py", "bdist_wheel", *flags)
    context.runner.execute(command, "making the wheel", on_line)
    wheels = list(folder.glob("*.whl"))
    if len(wheels) != 1:
        raise BuildFailed(f"the back end exited 0, but it made {len(wheels)} wheels")
    return wheels[0]
