"""A pin's `generate` steps, which run before CMake."""

from hipwright.errors import BuildFailed
from hipwright.files import digest
from hipwright.pipeline.context import BuildContext
from hipwright.pipeline.stages.record import Done, Stages
from hipwright.source.outputs import GENERATE
from hipwright.source.snapshot import fingerprint


def run_steps(context: BuildContext) -> Done[dict[str, str]]:
    tree, steps = context.sources.tree, context.plan.pin.generate
    with tree.being_built(GENERATE, [each.file for each in steps]):
        for step in steps:
            context.runner.execute(
                context.view.command("sh", "-ec", step.run), f"generating {step.file}"
            )
            if not (tree.folder / step.file).is_file():
                raise BuildFailed(f"the command that generates {step.file} did not write it")
    names = tree.outputs.of(GENERATE)
    return Done((), {name: fingerprint(tree.folder / name) for name in names})


def generate(context: BuildContext, stages: Stages) -> dict[str, str]:
    """A step can read any file, so any change runs them all. Returns what they wrote."""
    tree, steps = context.sources.tree, context.plan.pin.generate
    if not (steps or tree.outputs.of(GENERATE)):
        stages.forget(GENERATE)
        return {}
    key = digest(context.settings_key, context.version, tree.content, steps)
    stages.ensure(GENERATE, key, lambda: run_steps(context))
    return stages.facts(GENERATE)
