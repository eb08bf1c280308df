"""The stages of `build --python`, from a compiled tree to wheels that pip installs anywhere.

Each wheel is first made as if for the toolchain, and then converted.
"""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hipwright.files import digest, fresh_folder, replacing
from hipwright.pipeline.backends.pytorch.bindings import compile_bindings, put_in_bindings
from hipwright.pipeline.companion import build_companion
from hipwright.pipeline.context import BuildContext, Tools
from hipwright.pipeline.plan import Plan
from hipwright.pipeline.portable_check import check_key, check_on_base
from hipwright.pipeline.result import BuildResult
from hipwright.pipeline.stages.package import package, provenance, unpack
from hipwright.pipeline.stages.record import Done, Stages
from hipwright.pipeline.stages.toolchain import create_toolchain
from hipwright.portable.base_system import base_with
from hipwright.portable.converting import convert, portable_name
from hipwright.portable.licences import add_licences
from hipwright.portable.lowering import GLIBC, GLIBCXX
from hipwright.portable.python import Python, get_python
from hipwright.portable.runtime import Runtime, make_runtime
from hipwright.runner import Runner
from hipwright.toolchain.base import View, plain_view
from hipwright.toolchain.facts import Facts, check_locks, minor, probe
from hipwright.toolchain.kinds import open_toolchain
from hipwright.toolchain.layers import with_requirements
from hipwright.wheels.manifest import content_id, read_manifest
from hipwright.wheels.sealing import seal

# What setup.py imports, and a toolchain has for its own Python alone.
_FOR_BACK_END = ("pyyaml", "setuptools<80", "typing-extensions", "wheel<0.46")


def _folder(runner: Runner, plan: Plan) -> Path:
    return runner.workspace.area("wheels") / plan.folder_name / "portable"


def _runtime(runner: Runner, plan: Plan, view: View, facts: Facts) -> tuple[Runtime, bool]:
    """A copy beside the wheels that need it. Also says whether it was made now."""
    kept, is_new = make_runtime(runner, view, facts, plan.targets, plan.profile, plan.jobs.count)
    wheel = _folder(runner, plan) / kept.wheel.name
    for suffix in (".json", ".whl"):
        if not wheel.with_suffix(suffix).exists():
            with replacing(wheel.with_suffix(suffix)) as copy:
                shutil.copyfile(kept.wheel.with_suffix(suffix), copy)
    return Runtime(wheel), is_new


def build_runtimes(runner: Runner, plans: Sequence[Plan]) -> list[Path]:
    first = plans[0]
    with runner.using_workspace():
        toolchain = open_toolchain(runner, first.toolchain)
        toolchain.check()
        create_toolchain(runner, first, toolchain)
        facts = probe(runner, view := plain_view(toolchain).adding(**first.pin.environment))
        check_locks(runner, facts, first.pin.locks, first.pin.toolchain, first.allow_other_versions)
        view = view.adding(**facts.environment)
        return [_runtime(runner, plan, view, facts)[0].wheel for plan in plans]


@dataclass(frozen=True)
class Compiled:
    """What the stages up to compile leave."""

    key: str
    configured: dict[str, Any]
    package_own: Callable[[], Path]
    """Runs the package stage for the toolchain's own Python."""


class PortableBuild:
    """Make it before compiling: all that it fetches can fail, and hours later is too late."""

    def __init__(self, context: BuildContext, stages: Stages, outcome: BuildResult) -> None:
        self._context, self._stages, self._outcome = context, stages, outcome
        runner, plan, tools = context.runner, context.plan, context.tools
        with self._stages_in("portable/rocm.json", "rocm").timed("package") as report:
            self._runtime, is_new = _runtime(runner, plan, tools.bare, tools.facts)
            report.skipped = not is_new
        self._pythons = [get_python(runner, each) for each in plan.pythons]
        self._contexts = {each.minor: self._context_for(each) for each in self._pythons}
        if plan.reaches("verify"):
            base_with(runner, self._pythons[0])

    def _stages_in(self, file: str, companion: str | None = None) -> Stages:
        context, targets = self._context, list(map(str, self._context.plan.targets))
        return Stages(
            context.runner, context.folders.top / file, targets, self._outcome.stages, companion
        )

    def _context_for(self, python: Python) -> BuildContext:
        """The site that makes wheels for a Python. They are verified once they are portable."""
        context = replace(self._context, plan=replace(self._context.plan, until="package"))
        if python.minor == minor(context.tools.facts.python):
            return context
        bare = python.first_in(context.tools.bare)
        facts = context.tools.facts.model_copy(update={"python": python.version})
        wanted = [*context.plan.pin.requirements, *_FOR_BACK_END]
        view, _ = with_requirements(context.runner, bare, facts, wanted)
        return replace(context, tools=Tools(bare, view, facts), variant=f"python{python.minor}")

    def _torch_for(self, context: BuildContext, python: Python, compiled: Compiled) -> Path:
        if not context.variant:
            return compiled.package_own()
        stages = self._stages_in(f"{context.variant}/stages.json")
        key, objects = digest(compiled.key, python.version), compiled.configured["objects"]
        libraries = stages.run(
            "compile", key, lambda: compile_bindings(self._context, objects, python)
        )

        def stamp(info: Path) -> None:
            put_in_bindings(context, libraries, info.parent)

        content = provenance(context, compiled.configured)
        folder = context.folders.top / context.variant
        made = stages.run(
            "package", digest(key, content), lambda: package(context, content, folder, stamp)
        )
        return folder / str(made["wheel"])

    def _convert(self, plain: Path, wheel: Path) -> Done:
        context, content = self._context, read_manifest(plain)
        scratch = fresh_folder(context.folders.scratch)
        try:
            top = unpack(context, plain, scratch / "unpacked")
            convert(top, self._runtime)
            (info,) = top.glob("*.dist-info")
            content["packages"], _ = add_licences(
                context.runner, context.tools.bare, info, content["bundled"]
            )
            content["needs"] |= {
                "glibc": GLIBC,
                "libstdc++": GLIBCXX,
                "runtime": self._runtime.version,
            }
            return Done(seal(top, content, wheel, context.plan.jobs.count, context.runner.warn))
        finally:
            context.runner.discard(scratch)

    def _portable(self, plain: Path, python: Python, companion: str | None = None) -> Path:
        wheel = self._runtime.wheel.with_name(portable_name(plain))
        stages = self._stages_in(
            f"portable/{python.minor}-{plain.name.partition('-')[0]}.json", companion
        )
        key = digest(content_id(plain), self._runtime.version)
        stages.run("package", key, lambda: self._convert(plain, wheel))
        return wheel

    def _build_for(self, python: Python, compiled: Compiled) -> dict[str, Any]:
        context = self._contexts[python.minor]
        context.runner.note(f"wheels for Python {python.minor}")
        plain = self._torch_for(context, python, compiled)
        wheels = [self._portable(plain, python)]
        for companion in context.plan.companions:
            built = build_companion(context, companion, plain, self._outcome.stages)
            wheels.append(self._portable(built["wheel"], python, companion.name))
        about: dict[str, Any] = {"python": python.minor, "wheels": wheels}
        if self._context.plan.reaches("verify"):
            about["checked"] = self._stages_in(f"portable/{python.minor}.json").run(
                "verify",
                check_key(self._context, wheels),
                lambda: check_on_base(self._context, python, wheels, self._runtime),
            )
        return about

    def finish(self, compiled: Compiled) -> None:
        about = self._outcome.builds[-1]
        for python in self._pythons:
            about.setdefault("pythons", []).append(built := self._build_for(python, compiled))
            self._outcome.wheels += built["wheels"]
        self._outcome.wheels.append(self._runtime.wheel)
        first = about["pythons"][0]
        about |= {"wheel": first["wheels"][0], "runtime": self._runtime.wheel}
        about |= {"checked": first["checked"]} if "checked" in first else {}
