"""The flag that puts a command on a simulated card."""

from typing import TYPE_CHECKING

from hipwright.errors import BadInput

if TYPE_CHECKING:
    from hipwright.recipe.gfx import Target

SIMULATE_HELP = {
    "simulate": "Use one simulated card of this target, such as gfx906, in place of any real one."
}


def simulated_target(text: str | None) -> "Target | None":
    from hipwright.recipe.gfx import parse_targets

    if not text:
        return None
    try:
        target, *others = parse_targets([text])
    except BadInput as error:
        raise BadInput(error.message, error.hint.replace("--gfx", "--simulate")) from error
    if others:
        raise BadInput(f"--simulate takes one target, and '{text}' names {len(others) + 1}")
    return target
