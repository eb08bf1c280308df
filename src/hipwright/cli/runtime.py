"""The task that makes one target's ROCm into a wheel."""

from invoke import Context

from hipwright.cli.arguments import task
from hipwright.cli.build import HELP
from hipwright.cli.output import reporting

_FLAGS = ("pin", "gfx", "fat", "jobs", "toolchain", "image", "allow_other_versions", "out", "json")


@task(
    {name: HELP[name] for name in _FLAGS}
    | {"profile": "The profile of the torch that it is for, which decides its index."},
    repeatable=["gfx"],
)
def runtime(
    _: Context,
    pin: str | None = None,
    gfx: list[str] | None = None,
    fat: bool = False,
    jobs: str | None = None,
    toolchain: str | None = None,
    image: str | None = None,
    profile: str | None = None,
    allow_other_versions: bool = False,
    out: str | None = None,
    json: bool = False,
) -> None:
    """Make hipwright-rocm, a wheel of a pin's ROCm with only one target's code."""
    flags = dict(locals())
    with reporting(json, wheels=[]) as report:
        from hipwright.cli.build_flags import plans_from
        from hipwright.cli.build_report import copy_out, out_folder
        from hipwright.cli.progress import observing
        from hipwright.pipeline.portable import build_runtimes
        from hipwright.runner import Runner
        from hipwright.workspace import Workspace

        plans, folder = plans_from(flags, "toolchain"), out_folder(out)
        with observing() as observer:
            runner = Runner(Workspace.from_environment(), observer, "runtime")
            with runner.pointing_at_log():
                wheels = build_runtimes(runner, plans)
        report.data["wheels"] = copy_out(wheels, folder) if folder else wheels
        for each in report.data["wheels"]:
            report.show(f"wheel: {each} ({each.stat().st_size / 1e6:.1f} MB)")
