"""The verify stage of portable wheels, on a system with no ROCm and no compiler."""

from collections.abc import Sequence
from pathlib import Path

from packaging.utils import parse_wheel_filename

from hipwright.files import digest, fresh_folder
from hipwright.pipeline.card_gates import card_key
from hipwright.pipeline.context import BuildContext
from hipwright.pipeline.stages.record import Done
from hipwright.pipeline.stages.results import Verification
from hipwright.pipeline.stages.verify import count_code_objects, try_companion, try_torch
from hipwright.portable.base_system import base_with, with_pip
from hipwright.portable.python import Python
from hipwright.portable.runtime import Runtime
from hipwright.source.snapshot import stamp_of
from hipwright.toolchain.base import Mount, View
from hipwright.toolchain.installing import dependencies, pip_into
from hipwright.wheels.manifest import requirements_of


def check_key(context: BuildContext, wheels: Sequence[Path]) -> str:
    checks = [each.check for each in context.plan.companions]
    return digest(list(map(stamp_of, wheels)), checks, card_key(context))


def _installed(context: BuildContext, python: Python, wheels: Sequence[Path], folder: Path) -> View:
    runner = context.runner
    view = with_pip(runner, base_with(runner, python), python)
    names = (parse_wheel_filename(each.name) for each in wheels)
    own: dict[str, str] = {name: str(version) for name, version, *_ in names}
    wanted = [each for wheel in wheels for each in requirements_of(wheel)]
    wanted += context.plan.pin.run_requirements
    packages = dependencies(runner, view, python.version, wanted, own)
    installing = view.adding(Mount(wheels[0].parent, "wheels", writable=False))
    flags = ("--no-deps", "--no-index", "--no-compile")
    pip_into(runner, installing, folder, *flags, *map(installing.path, wheels))
    view = view.adding(packages, Mount(folder, "site packages", writable=False))
    path = f"{view.path(folder)}:{view.path(packages.host)}"
    return view.adding(PYTHONPATH=path, HOME="/tmp", USER="hipwright")


def check_on_base(
    context: BuildContext, python: Python, wheels: Sequence[Path], runtime: Runtime
) -> Done[Verification]:
    """`wheels` are torch, and then one for each of the plan's companions."""
    runner, (torch, *others) = context.runner, wheels
    code_objects = [count_code_objects(context, each, each.name) for each in wheels]
    scratch = fresh_folder(context.folders.scratch)
    try:
        view = _installed(context, python, [*wheels, runtime.wheel], scratch)
        seen = try_torch(context, view, torch)
        for companion, wheel in zip(context.plan.companions, others, strict=True):
            try_companion(context, view, wheel, companion)
    finally:
        runner.discard(scratch)
    return Done((), Verification(**seen, code_objects=code_objects[0]))
