"""The build task, and those that stop at one of its stages."""

from typing import Any

from invoke import Context, Task

from hipwright.cli.arguments import JSON_HELP, task
from hipwright.cli.output import reporting

HELP = {
    "pin": "A pin's name, or the path of its YAML file.",
    "gfx": "A target (gfx906, gfx906:xnack-), a card ('Radeon VII'), a list of them, or auto.",
    "fat": "Put all targets into one wheel.",
    "jobs": "How many compilers run at once. The default is MAX_JOBS, or what fits this machine.",
    "max_memory": "The most memory that compilers may hold together, such as 12G.",
    "no_simulate": "Try neither ROCm nor the wheel on a simulated card.",
    "no_speedups": "Compile each file as a build by hand would, with no precompiled header.",
    "cache": "A compile cache to share: a folder, or a redis:// or http:// address.",
    "cache_read_only": "Take from the shared cache, and put nothing in.",
    "cluster": "A Dask scheduler's address. Its workers do the compiling.",
    "with": "Companions to build against the wheel: vision, audio, cupy, or a recipe's file.",
    "python": "Make wheels that pip installs on a machine with no ROCm, for this Python: a version"
    " such as 3.12, or the path of a Python or its environment.",
    "from_manifest": "Build again what a wheel or its manifest describes, and say what differs.",
    "until": "The last stage: toolchain, checkout, patch, hipify, configure, compile, package"
    " or verify.",
    "only": "Compile only the sources that match this glob.",
    "toolchain": "rootfs, container, host, or a toolchain's name or file.",
    "image": "The image of a container toolchain.",
    "source": "A fork, a mirror or a local clone, in place of the pin's source.",
    "commit": "A commit, tag or branch, in place of the pin's commit.",
    "profile": "release, or quick for unoptimised host code.",
    "revision": "The last number of the wheel's version, or auto. The default is 1.",
    "out": "Also copy each wheel and its manifest into this folder.",
    "allow_other_versions": "Go on where ROCm or a compiler is not the version that the pin locks.",
    "allow_missing_kernels": "Go on where a ROCm library has no kernels for the target.",
    "strict_features": "Stop where CMake drops or does not know a feature of the pin.",
    "plan": "Show what would be done, and do nothing.",
    **JSON_HELP,
}


def _build_task(name: str, last_stage: str, summary: str) -> "Task[Any]":
    def body(
        _: Context,
        pin: str | None = None,
        gfx: list[str] | None = None,
        fat: bool = False,
        jobs: str | None = None,
        max_memory: str | None = None,
        no_speedups: bool = False,
        no_simulate: bool = False,
        cache: str | None = None,
        cache_read_only: bool = False,
        cluster: str | None = None,
        with_: list[str] | None = None,
        python: list[str] | None = None,
        from_manifest: str | None = None,
        until: str | None = None,
        only: list[str] | None = None,
        toolchain: str | None = None,
        image: str | None = None,
        source: str | None = None,
        commit: str | None = None,
        profile: str | None = None,
        revision: str | None = None,
        out: str | None = None,
        allow_other_versions: bool = False,
        allow_missing_kernels: bool = False,
        strict_features: bool = False,
        plan: bool = False,
        json: bool = False,
    ) -> None:
        flags = dict(locals())
        with reporting(json, wheels=[], objects=[], log=None, jobs=None, stages=[]) as report:
            from hipwright.cli import build_flags, build_report, plan_report

            plans = build_flags.plans_from(flags, last_stage)
            if plan:
                plan_report.show(report, plans)
            else:
                build_report.run(report, plans, flags)

    body.__name__, body.__doc__ = name, summary
    return task(HELP, repeatable=["gfx", "only", "with_", "python"])(body)


build = _build_task("build", "verify", "Build a verified wheel for each target.")
checkout = _build_task("checkout", "checkout", "Fetch a pin's source, and stop.")
patch = _build_task("patch", "patch", "Check out and patch a pin's source, and stop.")
hipify = _build_task("hipify", "hipify", "Check out, patch and hipify a pin's source, and stop.")
package = _build_task("package", "package", "Build a wheel, and do not verify it.")
