"""The Python packages that a companion sees: the wheels that it needs, and its requirements."""

from collections.abc import Sequence
from pathlib import Path

from packaging.utils import parse_wheel_filename

from hipwright.pipeline.context import BuildContext, Built
from hipwright.pipeline.stages.verify import clean_python
from hipwright.recipe.package import TORCH
from hipwright.toolchain.base import Mount, View
from hipwright.toolchain.installing import dependencies, install_wheel
from hipwright.toolchain.layers import layer
from hipwright.wheels.manifest import content_id, requirements_of


def needed_versions(context: BuildContext) -> dict[str, str]:
    names = (parse_wheel_filename(each.path.name) for each in context.needed_wheels)
    return {project: str(version) for project, version, *_ in names}


def installed(context: BuildContext, built: Built) -> Path:
    """A wheel is installed once, beside its own tree."""
    runner, top = context.runner, built.context.folders.top
    folder = top / f"installed-{content_id(built.path)}"
    for other in set(top.glob("installed-*")) - {folder}:
        runner.discard(other)

    def install() -> None:
        install_wheel(runner, clean_python(context), built.path, folder, "--no-compile")

    layer(runner, folder, install)
    return folder


def with_python_packages(context: BuildContext, view: View, requirements: Sequence[str]) -> View:
    """pip is always told that torch is there, so that no requirement brings PyPI's."""
    wanted, mounts = list(requirements), []
    for each in context.needed_wheels:
        package = each.context.package
        name = TORCH if package.is_torch else f"companions/{package.name}"
        mounts.append(Mount(installed(context, each), name))
        wanted += requirements_of(each.path)
        wanted += context.plan.pin.run_requirements if package.is_torch else ()
    provided = {TORCH: context.torch_version} | needed_versions(context)
    python = context.tools.facts.python
    packages = dependencies(context.runner, clean_python(context), python, wanted, provided)
    view = view.adding(*mounts, packages)
    wheels = [view.path(each.host) for each in mounts]
    view = view.adding(PYTHONPATH=":".join([*wheels, view.path(packages.host)]))
    view = view.searching(CMAKE_PREFIX_PATH=":".join(wheels)) if wheels else view
    return view.with_path(packages.host / "bin")
