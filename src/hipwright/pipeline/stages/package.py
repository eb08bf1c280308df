"""The package stage: from the back end's wheel to one that works outside the toolchain."""

import json
import shutil
import sys
from collections.abc import Callable, Collection, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from packaging.utils import parse_wheel_filename

from hipwright.errors import BuildFailed
from hipwright.files import fresh_folder
from hipwright.pipeline.backends.pytorch import commands, features
from hipwright.pipeline.context import BuildContext
from hipwright.pipeline.plan import public_recipe
from hipwright.pipeline.rebuild import recipe_of
from hipwright.pipeline.stages.record import Done
from hipwright.process import Command
from hipwright.source.outputs import PACKAGE
from hipwright.toolchain.base import Mount, View
from hipwright.toolchain.facts import minor
from hipwright.toolchain.installing import keep_recipe
from hipwright.wheels import manifest
from hipwright.wheels.libraries import Needs, bundle_libraries, elf_files
from hipwright.wheels.sealing import seal


def provenance(context: BuildContext, configured: Mapping[str, Any]) -> dict[str, Any]:
    """The part of the manifest that is known before there is a wheel."""
    plan, facts, sources = context.plan, context.tools.facts, context.sources
    edits = sources.origin.get("edits", {}) | sources.tree.edits
    return {
        "format": manifest.FORMAT,
        "hipwright": version("hipwright"),
        "pin": plan.pin.name,
        "version": context.version,
        "targets": list(map(str, plan.targets)),
        "profile": plan.profile,
        "speedups": plan.speedups,
        "recipe": recipe_of(plan),
        "source": {key: value for key, value in sources.origin.items() if key != "edits"},
        "modified": bool(edits) or sources.origin["kind"] == "folder",
        "edits": edits,
        "patches": [
            {
                "name": each.name,
                "reason": context.runner.redact.in_source(each.reason),
                "applies_to": each.applies_to,
                "sha256": each.sha256,
                "result": sources.patches.get(each.name),
            }
            for each in plan.patches
        ],
        "toolchain": {
            **facts.versions,
            "identity": context.view.toolchain.identity(),
            "hip_digest": facts.hip_digest,
            "host_digest": facts.host_digest,
            "recipe": public_recipe(plan.toolchain),
            "recipe_key": keep_recipe(context.runner, plan.toolchain),
        },
        "host_compiler": {
            "family": context.host_compiler.family,
            "version": context.host_compiler.version,
            "digest": context.host_compiler.digest,
        },
        "environment": context.runner.redact.variables(context.environment),
        "cmake": context.runner.redact.variables(plan.pin.cmake),
        "features_off": features.features_off(plan, configured),
        "missing_kernels": configured.get("missing_kernels", {}),
        "run_requirements": list(map(context.runner.redact, plan.pin.run_requirements)),
    }


def unpack(context: BuildContext, wheel: Path, destination: Path) -> Path:
    command = Command([sys.executable, "-m", "wheel", "unpack", "-d", str(destination), str(wheel)])
    destination.mkdir()
    context.runner.execute(command, "wheel unpack")
    return next(destination.iterdir())


def _bundle(
    context: BuildContext, view: View, unpacked: Path, home: str, provided: Collection[str]
) -> Needs:
    def fetch(path: str, destination: Path) -> None:
        with view.local_file(path) as file:
            shutil.copyfile(file, destination)

    command = view.script("libraries.py", *map(view.path, elf_files(unpacked)))
    located = json.loads(context.runner.answer(command, "ldd"))
    rocm = context.tools.facts.rocm_path
    return bundle_libraries(unpacked, located, rocm, fetch, home, provided)


def finish(
    context: BuildContext,
    view: View,
    raw: Path,
    content: dict[str, Any],
    destination: Path,
    provided: Collection[str] = (),
    stamp: Callable[[Path], object] = lambda info: None,
) -> Done:
    """Add libraries, manifest and bill of materials to a back end's wheel.

    `provided` names libraries that another wheel brings. `stamp` may change the .dist-info folder.
    """
    scratch = fresh_folder(context.folders.scratch)
    name, _, *tags = raw.name.split("-")
    try:
        unpacked = unpack(context, raw, scratch / "unpacked")
        stamp(next(unpacked.glob("*.dist-info")))
        home = "torch/lib" if name == "torch" else f"{name}.libs"
        needs = _bundle(context, view.adding(Mount(scratch, "scratch")), unpacked, home, provided)
        content = content | {
            "needs": {
                "rocm": minor(context.tools.facts.rocm),
                "rocm_libraries": sorted(needs.rocm_libraries),
                "glibc": needs.newest("GLIBC"),
                "libstdc++": needs.newest("GLIBCXX"),
                "python": minor(context.tools.facts.python),
            },
            "bundled": needs.bundled,
        }
        wheel = destination / "-".join([name, context.version, *tags])
        threads = context.plan.jobs.count if context.plan.speedups else 1
        files = seal(
            unpacked, content, wheel, threads, None if context.variant else context.runner.warn
        )
    finally:
        context.runner.discard(scratch)
    return Done(files, {"wheel": wheel.name})


def package(
    context: BuildContext,
    content: dict[str, Any],
    destination: Path,
    stamp: Callable[[Path], object] = lambda info: None,
) -> Done:
    # setuptools never removes a file from these, so one that left the source would stay in.
    for stale in (*context.folders.build.glob("lib.*"), *context.folders.build.glob("bdist.*")):
        context.runner.discard(stale)
    folder = fresh_folder(context.folders.top / "raw")
    try:
        with context.sources.tree.being_built(PACKAGE):
            raw = commands.make_wheel(context, context.view.adding(Mount(folder, "raw")), folder)
        if str(parse_wheel_filename(raw.name)[1]) != context.version:
            raise BuildFailed(
                f"the back end made {raw.name}, and not version {context.version}",
                "It has to follow PYTORCH_BUILD_VERSION.",
            )
        return finish(context, context.view, raw, content, destination, stamp=stamp)
    finally:
        context.runner.discard(folder)
