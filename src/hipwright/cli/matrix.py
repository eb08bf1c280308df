"""The matrix task."""

from invoke import Context

from hipwright.cli.arguments import task
from hipwright.cli.build import HELP as BUILD_HELP
from hipwright.cli.output import reporting
from hipwright.cli.publish import OPTIONS_HELP

_AS_IN_BUILD = ("jobs", "max_memory", "cache", "cache_read_only", "cluster", "plan", "json")
HELP = {name: BUILD_HELP[name] for name in _AS_IN_BUILD} | {
    "file": "The matrix's YAML file.",
    "publish": "Publish each wheel to this folder or upload address, as `publish --to` does.",
    **OPTIONS_HELP,
    "html": "Also write the table to this file.",
}


@task(HELP, repeatable=["smoke"])
def matrix(
    _: Context,
    file: str | None = None,
    publish: str | None = None,
    url: str | None = None,
    smoke: list[str] | None = None,
    rocm: str | None = None,
    wait: str | None = None,
    empty_index: bool = False,
    html: str | None = None,
    jobs: str | None = None,
    max_memory: str | None = None,
    cache: str | None = None,
    cache_read_only: bool = False,
    cluster: str | None = None,
    plan: bool = False,
    json: bool = False,
) -> None:
    """Build pins by targets, and go on past a cell that fails."""
    flags = dict(locals())
    with reporting(json, cells=[]) as report:
        from hipwright.cli import matrix_report

        matrix_report.run(report, flags)
