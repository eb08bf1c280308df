"""--revision auto: the next free revision, unless the latest wheel is of this very build."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from hipwright.errors import BadInput
from hipwright.pipeline.context import BuildContext
from hipwright.pipeline.stages.provenance import provenance
from hipwright.wheels.manifest import read_manifest

# These follow from the revision, or from the rest.
_NOT_COMPARED = {"version", "features_off", "missing_kernels"}


def _is_of(wheel: Path, wanted: dict[str, Any]) -> bool:
    try:
        found = read_manifest(wheel).as_json()
    except BadInput:
        return False
    # One revision has a wheel for each Python.
    found["toolchain"] = found.get("toolchain", {}) | {"python": wanted["toolchain"]["python"]}
    keys = {*wanted, "built_libraries"} - _NOT_COMPARED
    return all(found.get(key) == wanted.get(key) for key in keys)


def with_revision(context: BuildContext) -> BuildContext:
    if not (automatic := context.plan.automatic_revision):
        return context
    stem = f"torch-{context.version.rpartition('.')[0]}."
    own = context.runner.workspace.area("wheels")
    folders = [*own.iterdir(), *own.glob("*/portable"), *automatic.folders]
    taken = {
        wheel: int(number)
        for folder in folders
        for wheel in folder.glob(f"{stem}*.whl")
        if (number := wheel.name.removeprefix(stem).partition("-")[0]).isdecimal()
    }
    latest = max(taken.values(), default=1)
    wanted = json.loads(json.dumps(provenance(context).as_json(), default=str))
    is_free = all(_is_of(wheel, wanted) for wheel, number in taken.items() if number == latest)
    revision = latest if is_free else latest + 1
    context.runner.note(f"revision {revision}")
    return replace(context, plan=replace(context.plan, revision=revision, automatic_revision=None))
