"""A pin's `generate` steps, which run before CMake."""

from hipwright.errors import BuildFailed
from hipwright.files import digest
from hipwright.pipeline.site import Site
from hipwright.pipeline.stages import Done, Stages
from hipwright.source.outputs import GENERATE
from hipwright.source.snapshot import fingerprint


def run_steps(site: Site) -> Done:
    tree, steps = site.sources.tree, site.plan.pin.generate
    with tree.being_built(GENERATE, [each.file for each in steps]):
        for step in steps:
            site.runner.execute(site.view.command("sh", "-ec", step.run), f"generating {step.file}")
            if not (tree.folder / step.file).is_file():
                raise BuildFailed(f"the command that generates {step.file} did not write it")
    names = tree.outputs.of(GENERATE)
    return Done(facts={name: fingerprint(tree.folder / name) for name in names})


def generate(site: Site, stages: Stages) -> dict[str, str]:
    """A step can read any file, so any change runs them all. Returns what they wrote."""
    tree, steps = site.sources.tree, site.plan.pin.generate
    if not (steps or tree.outputs.of(GENERATE)):
        stages.forget(GENERATE)
        return {}
    key = digest(site.settings_key, site.version, tree.content, steps)
    stages.ensure(GENERATE, key, lambda: run_steps(site))
    return stages.facts(GENERATE)
