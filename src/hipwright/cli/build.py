"""The build task, and those that stop at one of its stages."""

from typing import Any

from invoke import Task

from hipwright.cli import flags as shared
from hipwright.cli.flags import Flag, Flags, task_with
from hipwright.cli.output import reporting

FLAGS = (
    shared.PIN,
    shared.GFX,
    shared.FAT,
    Flag(
        "with_",
        "Further packages to build: vision, audio, cupy, a recipe's file, or a project's folder"
        " such as ./my-extension.",
        "values",
    ),
    Flag(
        "python",
        "Make wheels that pip installs on a machine with no ROCm, for this Python: a version"
        " such as 3.12, or the path of a Python or its environment.",
        "values",
    ),
    shared.OUT,
    shared.PROFILE,
    *shared.EXTENT,
    *shared.RESOURCES,
    shared.CLUSTER,
    *shared.TOOLCHAIN,
    *shared.MAKING,
    *shared.GATES,
    Flag(
        "from_manifest", "Build again what a wheel or its manifest describes, and say what differs."
    ),
    shared.PLAN,
    shared.JSON,
)


def _build_task(name: str, last_stage: str, summary: str) -> "Task[Any]":
    def body(flags: Flags) -> None:
        empty: dict[str, Any] = {"wheels": [], "objects": [], "log": None, "jobs": None}
        with reporting(flags["json"], **empty, stages=[]) as report:
            from hipwright.cli import build_flags, build_report, plan_report

            plans = build_flags.plans_from(flags, last_stage)
            if flags["plan"]:
                plan_report.show(report, plans)
            else:
                build_report.run(report, plans, flags, name)

    body.__name__, body.__doc__ = name, summary
    return task_with(*FLAGS)(body)


build = _build_task("build", "verify", "Build a verified wheel for each target.")
checkout = _build_task("checkout", "checkout", "Fetch a pin's source, and stop.")
patch = _build_task("patch", "patch", "Check out and patch a pin's source, and stop.")
hipify = _build_task("hipify", "hipify", "Check out, patch and hipify a pin's source, and stop.")
package = _build_task("package", "package", "Build a wheel, and do not verify it.")
