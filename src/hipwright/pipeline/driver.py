"""Carrying out plans, stage by stage."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from hipwright.compiler.progress import watching_memory
from hipwright.errors import HipwrightError, MachineLacks, Unreachable
from hipwright.files import digest
from hipwright.pipeline.backends.pytorch import compile, features
from hipwright.pipeline.backends.pytorch.compile import RemoteCompiler
from hipwright.pipeline.backends.pytorch.configure import run_configure
from hipwright.pipeline.card_gates import card_key, check_libraries
from hipwright.pipeline.companion import build_companion
from hipwright.pipeline.context import BuildContext
from hipwright.pipeline.launcher import write_tools
from hipwright.pipeline.plan import Plan
from hipwright.pipeline.portable import Compiled, PortableBuild
from hipwright.pipeline.result import MESSAGES, BuildResult, keep_timeline
from hipwright.pipeline.revisions import with_revision
from hipwright.pipeline.stages import toolchain as toolchain_stage
from hipwright.pipeline.stages.package import package, provenance
from hipwright.pipeline.stages.record import Stages
from hipwright.pipeline.stages.sources import SourceStages
from hipwright.pipeline.stages.verify import check
from hipwright.runner import Runner
from hipwright.source.checkout import Checkout, open_checkout
from hipwright.source.folders import Folders
from hipwright.source.snapshot import stamp_of
from hipwright.source.tree import TreeEdited
from hipwright.toolchain.base import Toolchain
from hipwright.toolchain.kinds import open_toolchain

_TRIES = 5
"""For a tree that is edited during the build."""


@contextmanager
def _suggesting_fallback(plans: Sequence[Plan]) -> Iterator[None]:
    try:
        yield
    except Unreachable as error:
        if fallback := plans[0].pin.fallback:
            targets = ",".join(str(target) for plan in plans for target in plan.targets)
            error.hint += (
                f"\nOr build a pin that needs only Debian's packages, for the same card:"
                f"\n  invoke build --gfx {targets} --pin {fallback}"
            )
        raise


@contextmanager
def _keeping_secrets(runner: Runner, plan: Plan) -> Iterator[None]:
    runner.redact.learn(plan.variables)
    try:
        yield
    except HipwrightError as error:
        error.message, error.hint = runner.redact(error.message), runner.redact(error.hint)
        raise


def preflight(runner: Runner, plan: Plan, toolchain: Toolchain, checkout: Checkout) -> None:
    """Check all that the run will need before any large download, and report all that is wrong."""
    checks = [toolchain.check] if toolchain_stage.is_needed(plan) else []
    checks += [checkout.check] if plan.reaches("checkout") else []
    checks += [open_checkout(runner, each.source).check for each in plan.companions]
    errors: list[HipwrightError] = []
    for each in checks:
        try:
            each()
        except MachineLacks as error:
            errors.append(error)
    if errors:
        kind = (
            Unreachable if any(isinstance(each, Unreachable) for each in errors) else MachineLacks
        )
        raise kind(
            "; and ".join(e.message for e in errors),
            "\n".join(dict.fromkeys(e.hint for e in errors)),
        )


def _compile(
    context: BuildContext,
    stages: Stages,
    outcome: BuildResult,
    key: str,
    configured: dict[str, Any],
    remote: RemoteCompiler | None,
) -> None:
    objects = configured["objects"]
    wanted = compile.select(context.plan, objects)
    compile.require_room(context, objects, wanted)
    try:
        with watching_memory(outcome.peak_memory):
            if context.plan.only:
                stages.before_work()
                stages.forget("compile")
                with stages.timed("compile"):
                    outcome.objects += compile.compile_only(context, objects, wanted, remote)
                    outcome.inputs = (
                        compile.files_read(context, wanted) if context.plan.is_probe else []
                    )
            else:
                stages.run("compile", key, lambda: compile.compile_all(context, configured, remote))
    finally:
        compile.write_messages(context, wanted, context.runner.folder / MESSAGES)


def _build(
    context: BuildContext, stages: Stages, outcome: BuildResult, remote: RemoteCompiler | None
) -> None:
    plan, about = context.plan, outcome.builds[-1]
    about["tree_inside"] = context.view.path(context.folders.tree)
    portable = PortableBuild(context, stages, outcome) if plan.pythons else None
    configured = run_configure(context, stages)
    about["feature_warnings"] = features.check_features(context, configured)
    compiled = digest(
        context.settings_key,
        context.version,
        context.sources.tree.content,
        plan.pin.generate,
        stages.facts("generate"),
    )
    if plan.reaches("compile"):
        check_libraries(context)
        _compile(context, stages, outcome, compiled, configured, remote)
    if not plan.reaches("package"):
        return
    content = provenance(context, configured)
    # The package stage removes what the last one installed, and what it installs has to stay.
    stages.before_work = lambda: None
    key = digest(compiled, content)

    def package_own() -> Path:
        folder = context.runner.workspace.area("wheels") / plan.folder_name
        with watching_memory(outcome.peak_memory):
            made = stages.run("package", key, lambda: package(context, content, folder))
        return folder / str(made["wheel"])

    if portable:
        portable.finish(Compiled(compiled, configured, package_own))
        return
    wheel = package_own()
    if plan.reaches("verify"):
        about["checked"] = stages.run(
            "verify", digest(key, stamp_of(wheel), card_key(context)), lambda: check(context, wheel)
        )
    about["wheel"] = wheel
    outcome.wheels.append(wheel)
    for companion in plan.companions:
        with watching_memory(outcome.peak_memory):
            built = build_companion(context, companion, wheel, outcome.stages)
        about.setdefault("companions", []).append(built)
        outcome.wheels.append(built["wheel"])


@contextmanager
def _prepared(
    runner: Runner, plan: Plan, toolchain: Toolchain, checkout: Checkout, outcome: BuildResult
) -> Iterator[tuple[BuildContext, Stages] | None]:
    """Run the stages before configure, and hold the tree. None where the plan ends with those."""
    folders = Folders(runner.workspace.area("trees") / plan.folder_name)
    targets = list(map(str, plan.targets))
    outcome.builds.append({"targets": targets, "tree": folders.tree, "build": folders.build})
    with runner.lock(folders.top), _keeping_secrets(runner, plan):
        folders.top.mkdir(exist_ok=True)
        stages = Stages(runner, folders.stages, targets, outcome.stages)
        if plan.reaches("compile") and not plan.only and not folders.build.exists():
            runner.workspace.require_room(plan.pin.disk_gib, "this build")
        tools = sources = None
        if toolchain_stage.is_needed(plan):
            tools = toolchain_stage.prepare_toolchain(runner, plan, toolchain, stages)
        if plan.reaches("checkout"):
            sources = SourceStages(runner, plan, folders, stages, checkout, tools).run()
        if not (tools and sources and plan.reaches("configure")):
            yield None
            return
        context = with_revision(BuildContext(plan, runner, folders, tools, sources))
        write_tools(context)
        stages.before_work = sources.tree.remove_installed
        yield context, stages


def carry_out(
    runner: Runner,
    plan: Plan,
    toolchain: Toolchain,
    checkout: Checkout,
    outcome: BuildResult,
    remote: RemoteCompiler | None = None,
) -> None:
    builds, wheels = len(outcome.builds), len(outcome.wheels)
    for attempt in range(1, _TRIES + 1):
        try:
            with _prepared(runner, plan, toolchain, checkout, outcome) as prepared:
                if prepared:
                    _build(*prepared, outcome, remote)
            return
        except TreeEdited as error:
            if attempt == _TRIES:
                raise
            runner.warn(f"{error.message}. Building them in")
            del outcome.builds[builds:], outcome.wheels[wheels:]


def _open(runner: Runner, plan: Plan) -> tuple[Toolchain, Checkout]:
    toolchain = open_toolchain(runner, plan.toolchain)
    checkout = open_checkout(runner, plan.pin.source, plan.source, plan.commit)
    preflight(runner, plan, toolchain, checkout)
    return toolchain, checkout


@contextmanager
def holding(runner: Runner, plan: Plan) -> Iterator[tuple[BuildContext, Stages]]:
    """A build's tree, hipified and locked, for work other than the plan's own."""
    plan = replace(plan, until="configure", companions=())
    with (
        runner.using_workspace(),
        _prepared(runner, plan, *_open(runner, plan), BuildResult()) as held,
    ):
        assert held
        yield held


@contextmanager
def entering(runner: Runner, plan: Plan) -> Iterator[BuildContext]:
    """For a user's shell. Files that appear in the tree meanwhile count as hand edits."""
    with holding(runner, plan) as (context, stages):
        stages.forget("compile")
        yield replace(context, is_users=True)


def build(
    runner: Runner,
    plans: Sequence[Plan],
    outcome: BuildResult,
    remote: RemoteCompiler | None = None,
) -> None:
    """Carry out plans that differ only in their targets, and write the run's timeline."""
    first = plans[0]
    ignored = sorted(name for name in os.environ if name.startswith(("USE_", "PYTORCH_ROCM_")))
    if ignored and first.reaches("configure"):
        runner.warn(f"the build does not see your {', '.join(ignored)}. A pin sets its variables")
    try:
        with runner.using_workspace(), _suggesting_fallback(plans):
            toolchain, checkout = _open(runner, first)
            for plan in plans:
                runner.note(f"pin {plan.pin.name} for {', '.join(map(str, plan.targets))}")
                carry_out(runner, plan, toolchain, checkout, outcome, remote)
    finally:
        keep_timeline(runner, outcome)
