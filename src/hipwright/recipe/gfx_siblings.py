"""Running a sibling's code on a card: which target that is, and what ROCm has to be told."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from packaging.version import Version

from hipwright.recipe.gfx import Target, table
from hipwright.recipe.gfx_nodes import VISIBLE

OVERRIDE = "HSA_OVERRIDE_GFX_VERSION"
_FIRST_ROCM_WITH_NODE_OVERRIDES = Version("6.2")


@dataclass(frozen=True)
class Overrides:
    variables: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    """What to tell the user."""


def as_sibling(target: Target) -> Target:
    """The target whose code a card can run beside its own. It is the same one if there is none."""
    return replace(target, processor=table().sibling_of(target.processor) or target.processor)


def stand_in(processor: str | None, available: Collection[str]) -> str | None:
    """The available processor whose code a card runs: its own, or else its sibling's."""
    choices = (processor, table().sibling_of(processor)) if processor else ()
    return next((each for each in choices if each in available), None)


def override_value(processor: str) -> str:
    """10.3.0 for gfx1030."""
    digits = processor.removeprefix("gfx")
    return f"{digits[:-2]}.{int(digits[-2], 16)}.{int(digits[-1], 16)}"


def overrides(wheel: Sequence[Target], cards: Mapping[int, str | None], rocm: str) -> Overrides:
    """What lets the visible cards, given by their node, run a wheel's code on this ROCm.

    The plain variable relabels every GPU, so it is used only where all are to run the same code.
    """
    held = {each.processor for each in wheel}
    runs = {node: stand_in(card, held) for node, card in cards.items()}
    needed = {node: code for node, code in runs.items() if code and code != cards[node]}
    if not needed:
        return Overrides()
    pairs = ", ".join(
        dict.fromkeys(f"{cards[n]} runs the wheel's {needed[n]} code" for n in needed)
    )
    if len(set(runs.values())) == 1:
        variables = {OVERRIDE: override_value(next(iter(needed.values())))}
    elif Version(rocm) >= _FIRST_ROCM_WITH_NODE_OVERRIDES:
        variables = {f"{OVERRIDE}_{node}": override_value(code) for node, code in needed.items()}
    else:
        note = f"{pairs} only with {OVERRIDE}, which ROCm {rocm} would apply to the other GPUs too"
        return Overrides(notes=[f"{note}. Hide those with {VISIBLE}."])
    settings = " ".join(f"{name}={value}" for name, value in variables.items())
    return Overrides(variables, [f"{pairs}, with {settings}"])
