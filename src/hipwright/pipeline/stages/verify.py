"""The verify stage: read the wheel's code, then install it, import it, and use it."""

import json
import math
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from packaging.utils import parse_wheel_filename

from hipwright.errors import BuildFailed
from hipwright.files import digest, fresh_folder, remove
from hipwright.inside import SCRIPTS
from hipwright.pipeline.card_gates import try_on_cards
from hipwright.pipeline.context import BuildContext
from hipwright.pipeline.stages.record import Done
from hipwright.pipeline.stages.results import Verification
from hipwright.recipe.package import TORCH, PackageRecipe
from hipwright.toolchain.base import Mount, View
from hipwright.toolchain.installing import dependencies, install_wheel, with_clean_python
from hipwright.wheels.manifest import Checked, note_check, requirements_of
from hipwright.wheels.verify import verify_wheel

_MODULE = re.compile(r"(?!tests?/)([^\W\d]\w*)(/__init__)?(\.py|(\.(cpython|abi3)[\w-]*)\.so)")


def _problems(context: BuildContext, seen: dict[str, Any]) -> list[str]:
    """Old releases have neither torch.version.hip nor an architecture list."""
    wanted = sorted(map(str, context.plan.targets))
    first, last = seen["losses"]
    wants_distributed = context.plan.pin.features.get("USE_DISTRIBUTED")
    checks = {
        f"torch.__version__ is {seen['version']}": seen["version"] == context.version,
        "torch.version.hip is not set": seen.get("hip", True),
        f"torch lists the architectures {seen.get('architectures')}": sorted(
            seen.get("architectures", wanted)
        )
        == wanted,
        "torch.distributed is not available": seen.get("distributed") or not wants_distributed,
        f"training took the loss from {first} to {last}": math.isfinite(last) and last < first / 4,
    }
    return [problem for problem, holds in checks.items() if not holds]


def reject(wheel: Path, error: BuildFailed) -> BuildFailed:
    """Keep a wheel that failed, but under a name that pip and `run` do not take."""
    kept = wheel.replace(wheel.with_suffix(".rejected"))
    remove(wheel.with_suffix(".json"))
    return type(error)(error.message, f"{error.hint}\nThe wheel is kept as {kept}".strip())


@contextmanager
def rejecting(wheel: Path) -> Iterator[None]:
    try:
        yield
    except BuildFailed as error:
        raise reject(wheel, error) from error


def count_code_objects(
    context: BuildContext, wheel: Path, name: str = "the wheel"
) -> dict[str, int]:
    verdict = verify_wheel(wheel, context.plan.targets)
    if not verdict.ok:
        problems = "\n".join(verdict.problems[:10])
        raise reject(wheel, BuildFailed(f"{name} fails verification", problems))
    return verdict.code_objects


def _on_cards(
    context: BuildContext, view: View, wheel: Path, package: str, own: str = ""
) -> dict[str, Any]:
    checked = try_on_cards(context, view, wheel, package, own).summary
    note_check(wheel, Checked(**checked))
    return checked


def try_torch(context: BuildContext, view: View, wheel: Path) -> dict[str, Any]:
    """`view` has the wheel installed, as it has for the next."""
    with rejecting(wheel):
        command = view.command("python", view.path(SCRIPTS / "check_torch.py"))
        answer = context.runner.answer(command, "importing and training")
        seen: dict[str, Any] = json.loads(answer.splitlines()[-1])
        if problems := _problems(context, seen):
            raise BuildFailed(f"the wheel imports, but {'; '.join(problems)}")
        return seen | _on_cards(context, view, wheel, "torch", context.plan.pin.gpu_check)


def _importing(wheel: Path, companion: PackageRecipe) -> str:
    """An extension finds torch's libraries only once they are loaded."""
    with zipfile.ZipFile(wheel) as archive:
        names = {found[1] for found in map(_MODULE.fullmatch, archive.namelist()) if found}
    if not names:
        raise BuildFailed(f"{wheel.name} has no module to import", "Give its recipe a 'check'.")
    return f"import {', '.join([TORCH] * (TORCH in companion.needs) + sorted(names))}"


def try_companion(
    context: BuildContext, view: View, wheel: Path, companion: PackageRecipe
) -> dict[str, Any]:
    project = companion.package or parse_wheel_filename(wheel.name)[0]
    with rejecting(wheel):
        command = view.command("python", "-c", companion.check or _importing(wheel, companion))
        context.runner.execute(command, f"the check of {project}")
        return _on_cards(context, view, wheel, project, companion.gpu_check)


def clean_python(context: BuildContext) -> View:
    name = f"python-{digest(context.view.toolchain.identity(), context.tools.facts.python)[:12]}"
    folder = context.runner.workspace.area("toolchains") / name
    return with_clean_python(context.runner, context.tools.bare, folder, False)


def _try_out(context: BuildContext, wheel: Path) -> dict[str, Any]:
    runner, python, view = context.runner, context.tools.facts.python, clean_python(context)
    packages = dependencies(
        runner, view, python, [*requirements_of(wheel), *context.plan.pin.run_requirements]
    )
    scratch = fresh_folder(context.folders.scratch)
    try:
        install_wheel(runner, view, wheel, scratch, "--no-compile")
        view = view.adding(packages, Mount(scratch, "torch"))
        view = view.adding(
            PYTHONPATH=f"{view.path(scratch)}:{view.path(packages.host)}", USER="hipwright"
        )
        return try_torch(context, view, wheel)
    finally:
        runner.discard(scratch)


def verify_torch(context: BuildContext, wheel: Path) -> Done[Verification]:
    code_objects = count_code_objects(context, wheel)
    return Done((), Verification(**_try_out(context, wheel), code_objects=dict(code_objects)))
