"""The verify stage of portable wheels, on a system with no ROCm and no compiler."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from packaging.utils import parse_wheel_filename

from hipwright.errors import BuildFailed
from hipwright.files import digest, fresh_folder
from hipwright.inside import SCRIPTS
from hipwright.pipeline.check import _problems, reject
from hipwright.pipeline.site import Site
from hipwright.pipeline.stages import Done
from hipwright.portable.base_system import base_with, with_pip
from hipwright.portable.python import Python
from hipwright.portable.runtime import Runtime
from hipwright.source.snapshot import stamp_of
from hipwright.toolchain.base import Mount, View
from hipwright.toolchain.installing import dependencies, pip_into
from hipwright.wheels.manifest import requirements_of
from hipwright.wheels.verify import verify_wheel


def check_key(site: Site, wheels: Sequence[Path]) -> str:
    return digest(list(map(stamp_of, wheels)), [each.check for each in site.plan.companions])


@contextmanager
def _rejecting(wheel: Path) -> Iterator[None]:
    try:
        yield
    except BuildFailed as error:
        raise reject(wheel, error) from error


def _installed(site: Site, python: Python, wheels: Sequence[Path], folder: Path) -> View:
    runner = site.runner
    view = with_pip(runner, base_with(runner, python), python)
    names = (parse_wheel_filename(each.name) for each in wheels)
    own: dict[str, str] = {name: str(version) for name, version, *_ in names}
    wanted = [each for wheel in wheels for each in requirements_of(wheel)]
    wanted += site.plan.pin.run_requirements
    packages = dependencies(runner, view, python.version, wanted, own)
    installing = view.adding(Mount(wheels[0].parent, "wheels", writable=False))
    flags = ("--no-deps", "--no-index", "--no-compile")
    pip_into(runner, installing, folder, *flags, *map(installing.path, wheels))
    view = view.adding(packages, Mount(folder, "site packages", writable=False))
    path = f"{view.path(folder)}:{view.path(packages.host)}"
    return view.adding(PYTHONPATH=path, HOME="/tmp", USER="hipwright")


def _code_objects(site: Site, wheel: Path) -> dict[str, int]:
    verdict = verify_wheel(wheel, site.plan.targets)
    if not verdict.ok:
        problems = "\n".join(verdict.problems[:10])
        raise reject(wheel, BuildFailed(f"{wheel.name} fails verification", problems))
    return verdict.code_objects


def check_on_base(site: Site, python: Python, wheels: Sequence[Path], runtime: Runtime) -> Done:
    """`wheels` are torch, and then one for each of the plan's companions."""
    runner, (torch, *others) = site.runner, wheels
    code_objects = [_code_objects(site, each) for each in wheels]
    scratch = fresh_folder(site.folders.scratch)
    try:
        view = _installed(site, python, [*wheels, runtime.wheel], scratch)
        with _rejecting(torch):
            command = view.command("python", view.path(SCRIPTS / "check_torch.py"))
            answer = runner.answer(command, "importing and training")
            seen: dict[str, Any] = json.loads(answer.splitlines()[-1])
            if problems := _problems(site, seen):
                raise BuildFailed(f"the wheel imports, but {'; '.join(problems)}")
        for companion, wheel in zip(site.plan.companions, others, strict=True):
            with _rejecting(wheel):
                command = view.command("python", "-c", companion.check)
                runner.execute(command, f"the check of {companion.package}")
    finally:
        runner.discard(scratch)
    return Done(facts=seen | {"code_objects": code_objects[0]})
