"""The stages of `build --python`, from a compiled tree to wheels that pip installs anywhere.

Each wheel is first made as if for the toolchain, and then converted.
"""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hipwright.files import digest, fresh_folder, replacing
from hipwright.pipeline.bindings import compile_bindings, put_in_bindings
from hipwright.pipeline.companion import build_companion
from hipwright.pipeline.outcome import Outcome
from hipwright.pipeline.package import package, provenance, unpack
from hipwright.pipeline.plan import Plan
from hipwright.pipeline.portable_check import check_key, check_on_base
from hipwright.pipeline.site import Site, Tools
from hipwright.pipeline.stages import Done, Stages
from hipwright.pipeline.toolchain_stage import create_toolchain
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

    def __init__(self, site: Site, stages: Stages, outcome: Outcome) -> None:
        self._site, self._stages, self._outcome = site, stages, outcome
        runner, plan, tools = site.runner, site.plan, site.tools
        with self._stages_in("portable/rocm.json", "rocm").timed("package") as report:
            self._runtime, is_new = _runtime(runner, plan, tools.bare, tools.facts)
            report.skipped = not is_new
        self._pythons = [get_python(runner, each) for each in plan.pythons]
        self._sites = {each.minor: self._site_for(each) for each in self._pythons}
        if plan.reaches("verify"):
            base_with(runner, self._pythons[0])

    def _stages_in(self, file: str, companion: str | None = None) -> Stages:
        site, targets = self._site, list(map(str, self._site.plan.targets))
        return Stages(
            site.runner, site.folders.top / file, targets, self._outcome.stages, companion
        )

    def _site_for(self, python: Python) -> Site:
        """The site that makes wheels for a Python. They are verified once they are portable."""
        site = replace(self._site, plan=replace(self._site.plan, until="package"))
        if python.minor == minor(site.tools.facts.python):
            return site
        bare = python.first_in(site.tools.bare)
        facts = site.tools.facts.model_copy(update={"python": python.version})
        wanted = [*site.plan.pin.requirements, *_FOR_BACK_END]
        view, _ = with_requirements(site.runner, bare, facts, wanted)
        return replace(site, tools=Tools(bare, view, facts), variant=f"python{python.minor}")

    def _torch_for(self, site: Site, python: Python, compiled: Compiled) -> Path:
        if not site.variant:
            return compiled.package_own()
        stages = self._stages_in(f"{site.variant}/stages.json")
        key, objects = digest(compiled.key, python.version), compiled.configured["objects"]
        libraries = stages.run(
            "compile", key, lambda: compile_bindings(self._site, objects, python)
        )

        def stamp(info: Path) -> None:
            put_in_bindings(site, libraries, info.parent)

        content = provenance(site, compiled.configured)
        folder = site.folders.top / site.variant
        made = stages.run(
            "package", digest(key, content), lambda: package(site, content, folder, stamp)
        )
        return folder / str(made["wheel"])

    def _convert(self, plain: Path, wheel: Path) -> Done:
        site, content = self._site, read_manifest(plain)
        scratch = fresh_folder(site.folders.scratch)
        try:
            top = unpack(site, plain, scratch / "unpacked")
            convert(top, self._runtime)
            (info,) = top.glob("*.dist-info")
            content["packages"], _ = add_licences(
                site.runner, site.tools.bare, info, content["bundled"]
            )
            content["needs"] |= {
                "glibc": GLIBC,
                "libstdc++": GLIBCXX,
                "runtime": self._runtime.version,
            }
            return Done(seal(top, content, wheel, site.plan.jobs.count, site.runner.warn))
        finally:
            site.runner.discard(scratch)

    def _portable(self, plain: Path, python: Python, companion: str | None = None) -> Path:
        wheel = self._runtime.wheel.with_name(portable_name(plain))
        stages = self._stages_in(
            f"portable/{python.minor}-{plain.name.partition('-')[0]}.json", companion
        )
        key = digest(content_id(plain), self._runtime.version)
        stages.run("package", key, lambda: self._convert(plain, wheel))
        return wheel

    def _build_for(self, python: Python, compiled: Compiled) -> dict[str, Any]:
        site = self._sites[python.minor]
        site.runner.note(f"wheels for Python {python.minor}")
        plain = self._torch_for(site, python, compiled)
        wheels = [self._portable(plain, python)]
        for companion in site.plan.companions:
            built = build_companion(site, companion, plain, self._outcome.stages)
            wheels.append(self._portable(built["wheel"], python, companion.name))
        about: dict[str, Any] = {"python": python.minor, "wheels": wheels}
        if self._site.plan.reaches("verify"):
            about["checked"] = self._stages_in(f"portable/{python.minor}.json").run(
                "verify",
                check_key(self._site, wheels),
                lambda: check_on_base(self._site, python, wheels, self._runtime),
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
