"""The matrix task."""

from hipwright.cli import flags as shared
from hipwright.cli.flags import Flag, Flags, switch, task_with
from hipwright.cli.output import reporting
from hipwright.cli.publish import OPTIONS_HELP


@task_with(
    Flag("file", "The matrix's YAML file."),
    Flag("publish", "Publish each wheel to this folder or upload address, as `publish --to` does."),
    *(Flag(name, OPTIONS_HELP[name]) for name in ("url", "rocm", "wait")),
    Flag("smoke", OPTIONS_HELP["smoke"], "values"),
    switch("empty_index", OPTIONS_HELP["empty_index"]),
    Flag("html", "Also write the table to this file."),
    *shared.RESOURCES,
    shared.CLUSTER,
    *shared.TOOLCHAIN,
    *shared.MAKING,
    *shared.GATES,
    shared.PLAN,
    shared.JSON,
)
def matrix(flags: Flags) -> None:
    """Build pins by targets, and go on past a cell that fails."""
    with reporting(flags["json"], cells=[]) as report:
        from hipwright.cli import matrix_report

        matrix_report.run(report, flags)
