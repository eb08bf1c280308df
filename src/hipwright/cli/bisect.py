"""The bisect task."""

from invoke import Context

from hipwright.cli.arguments import task
from hipwright.cli.build import HELP as BUILD_HELP
from hipwright.cli.output import reporting

_AS_IN_BUILD = (
    "pin",
    "gfx",
    "jobs",
    "max_memory",
    "cache",
    "cache_read_only",
    "until",
    "only",
    "toolchain",
    "image",
    "source",
    "allow_other_versions",
    "json",
)
HELP = {name: BUILD_HELP[name] for name in _AS_IN_BUILD} | {
    "good": "A commit that builds: a hash, a tag, a branch or a pin's name.",
    "bad": "A commit that does not.",
    "log": "A failed build's log, which saves building the bad end up to the break.",
    "run": "A shell command that judges each wheel, with the exit codes of `git bisect run`.",
    "simulate": "Try each wheel on a simulated card, and give that card to the --run command.",
    "first_parent": "Search the main line only, and take each merge as one commit.",
    "find_fix": "Find the commit that mended the break. Then --bad is the older end.",
    "cluster": "A Dask scheduler's address. Its workers probe several commits at once.",
    "profile": "quick (the default), or release for a break in optimised host code.",
}


@task(HELP, repeatable=["gfx", "only"])
def bisect(
    _: Context,
    pin: str | None = None,
    gfx: list[str] | None = None,
    good: str | None = None,
    bad: str | None = None,
    log: str | None = None,
    run: str | None = None,
    simulate: bool = False,
    first_parent: bool = False,
    find_fix: bool = False,
    until: str | None = None,
    only: list[str] | None = None,
    jobs: str | None = None,
    max_memory: str | None = None,
    cache: str | None = None,
    cache_read_only: bool = False,
    cluster: str | None = None,
    profile: str | None = None,
    toolchain: str | None = None,
    image: str | None = None,
    source: str | None = None,
    allow_other_versions: bool = False,
    json: bool = False,
) -> None:
    """Find the commit that broke a build."""
    flags = dict(locals(), no_simulate=not simulate)
    with reporting(json, first_bad=None, candidates=[], probes=[]) as report:
        from hipwright.cli import bisect_report

        bisect_report.run(report, flags)
