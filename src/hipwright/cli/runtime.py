"""The task that makes one target's ROCm into a wheel."""

from hipwright.cli import flags as shared
from hipwright.cli.flags import Flags, task_with
from hipwright.cli.output import reporting


@task_with(
    shared.PIN,
    shared.GFX,
    shared.FAT,
    shared.JOBS,
    *shared.TOOLCHAIN,
    shared.PROFILE.described("The profile of the torch that it is for, which decides its index."),
    shared.OUT,
    shared.JSON,
)
def runtime(flags: Flags) -> None:
    """Make hipwright-rocm, a wheel of a pin's ROCm with only one target's code."""
    with reporting(flags["json"], wheels=[]) as report:
        from hipwright.cli.build_flags import plans_from
        from hipwright.cli.build_report import copy_out, out_folder
        from hipwright.cli.progress import observing
        from hipwright.pipeline.portable import build_runtimes
        from hipwright.runner import Runner
        from hipwright.workspace import Workspace

        plans, folder = plans_from(flags, "toolchain"), out_folder(flags["out"])
        with observing() as observer:
            runner = Runner(Workspace.from_environment(), observer, "runtime")
            with runner.pointing_at_log():
                wheels = build_runtimes(runner, plans)
        report.data["wheels"] = copy_out(wheels, folder) if folder else wheels
        for each in report.data["wheels"]:
            report.show(f"wheel: {each} ({each.stat().st_size / 1e6:.1f} MB)")
