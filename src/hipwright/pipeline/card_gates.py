"""The two gates on the simulated card: ROCm's libraries before compiling, and the wheel after."""

from dataclasses import dataclass, field
from typing import Any

from hipwright.errors import BuildFailed, MachineLacks
from hipwright.files import digest
from hipwright.pipeline.context import BuildContext
from hipwright.recipe.gfx import Target, run_environment
from hipwright.simulator.card import make_card
from hipwright.simulator.libraries import PROBES, LibraryTrial, trial_key, try_libraries
from hipwright.toolchain.base import Mount, View
from hipwright.toolchain.kinds import run_settings
from hipwright.trials.environment import Environment, scripts_digest, work_folder
from hipwright.trials.smoke import checks_of, run_check

_SECONDS_FOR_CHECK = 1800
_SKIP = "--no-simulate skips this check."


@dataclass
class OnCard:
    """What a wheel did on the simulated cards."""

    simulated: list[str] = field(default_factory=list)
    launches: int = 0
    not_checked: str | None = None

    @property
    def summary(self) -> dict[str, Any]:
        is_whole = self.simulated and not self.not_checked
        return {"level": "launches" if is_whole else "holds code", **vars(self)}


def _libraries(context: BuildContext, target: Target) -> LibraryTrial:
    gaps = context.plan.pin.gaps.get(target.processor, {})
    view = context.tools.bare.adding(ROCM_PATH=context.tools.facts.rocm_path)
    return try_libraries(context.runner, view, context.tools.facts, target, gaps)


def _failures(context: BuildContext, target: Target) -> list[str]:
    gaps = context.plan.pin.gaps.get(target.processor, {})
    failed = _libraries(context, target).with_status("failed")
    return [f"{PROBES[each.name]} fails: {each.detail}" for each in failed if each.name not in gaps]


def check_libraries(context: BuildContext) -> None:
    for target in context.plan.targets if context.plan.simulate and not context.plan.only else ():
        if reason := _libraries(context, target).not_checked:
            context.runner.warn(f"ROCm's libraries were not checked, since {reason}")
        elif failures := _failures(context, target):
            problem = f"on a simulated {target}, {failures[0]}"
            if context.plan.allow_missing_kernels:
                context.runner.warn(problem)
                continue
            advice = "A wheel would fail in the same way on the card. Use a ROCm that serves it."
            raise MachineLacks(problem, "\n".join([*failures[1:], advice, _SKIP]))


def card_key(context: BuildContext) -> str:
    plan = context.plan
    trial = plan.simulate and trial_key(context.tools.bare, context.tools.facts)
    return digest(trial, scripts_digest(), plan.pin.gpu_check, plan.allow_missing_kernels)


def _why_not(context: BuildContext, target: Target) -> str | None:
    if not context.plan.simulate:
        return "the simulated card was turned off"
    if context.plan.allow_missing_kernels and _failures(context, target):
        return f"ROCm's libraries lack kernels for {target}"
    return _libraries(context, target).not_checked


def _launch(environment: Environment, target: Target, package: str, own_check: str) -> int:
    names = checks_of(package) if environment.ask("importing torch", "gpu_path") else []
    launches = 0
    for name in names + ["own"] * bool(own_check):
        check = run_check(environment, "cuda:0", name, package, own_check)
        environment.log(f"hipwright: {name}: {check.status}: {check.detail}")
        if check.failed:
            what = "its recipe's gpu_check" if name == "own" else f"the check '{name}'"
            raise BuildFailed(
                f"on a simulated {target}, {package} fails {what}: {check.detail}",
                f"{check.fix}\n{_SKIP}".strip(),
            )
        launches += check.launches
    return launches


def try_on_cards(context: BuildContext, view: View, package: str, own_check: str = "") -> OnCard:
    """`view` has the package installed, and `python` on its PATH."""
    result, runner = OnCard(), context.runner
    for target in context.plan.targets:
        if reason := _why_not(context, target):
            result.not_checked = reason
            continue
        card = make_card(runner, target, context.tools.bare)
        with work_folder() as folder:
            settings = run_environment([target]) | run_settings(view.toolchain)
            inside = view.adding(Mount(folder, "trial"), **settings).within(folder)
            inside = card.in_view(inside.adding(HOME=inside.path(folder)))
            command = inside.command("timeout", "--kill-after=5", str(_SECONDS_FOR_CHECK), "python")
            environment = Environment(f"a simulated {target}", command, folder, None, runner.record)
            launches = _launch(environment, target, package, own_check)
        if launches:
            result.simulated.append(str(target))
            result.launches += launches
        else:
            result.not_checked = f"hipwright knows no GPU check for this {package}"
    return result
