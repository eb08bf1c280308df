"""The bisect task."""

from hipwright.cli import flags as shared
from hipwright.cli.flags import Flag, Flags, switch, task_with
from hipwright.cli.output import reporting

_IN_A_SEARCH = " A search does so by default, and the command that reproduces gets this flag."


@task_with(
    shared.PIN,
    shared.GFX,
    Flag("good", "A commit that builds: a hash, a tag, a branch or a pin's name."),
    Flag("bad", "A commit that does not."),
    Flag("log", "A failed build's log, which saves building the bad end up to the break."),
    Flag("run", "A shell command that judges each wheel, with the exit codes of `git bisect run`."),
    switch(
        "simulate", "Try each wheel on a simulated card, and give that card to the --run command."
    ),
    switch("first_parent", "Search the main line only, and take each merge as one commit."),
    switch("find_fix", "Find the commit that mended the break. Then --bad is the older end."),
    *shared.EXTENT,
    *shared.RESOURCES,
    shared.CLUSTER.described(
        "A Dask scheduler's address. Its workers probe several commits at once."
    ),
    shared.PROFILE.described("quick (the default), or release for a break in optimised host code."),
    *shared.TOOLCHAIN,
    shared.SOURCE,
    *(each.described(each.help + _IN_A_SEARCH) for each in shared.GATES),
    shared.JSON,
)
def bisect(flags: Flags) -> None:
    """Find the commit that broke a build."""
    with reporting(flags["json"], first_bad=None, candidates=[], probes=[]) as report:
        from hipwright.cli import bisect_report

        bisect_report.run(report, flags)
