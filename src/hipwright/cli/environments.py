"""The tasks that open a shell, and that make an image."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NoReturn

from invoke import Context

from hipwright.cli import flags as shared
from hipwright.cli.arguments import JSON_HELP, task
from hipwright.cli.flags import Flag, Flags, task_with
from hipwright.cli.output import reporting
from hipwright.cli.simulating import simulated_target
from hipwright.cli.wheel_flags import (
    CHOICE_HELP,
    ENTRY_HELP,
    chosen_wheel,
    entry_command,
    refuse_beside,
)
from hipwright.errors import BadInput
from hipwright.process import become

if TYPE_CHECKING:
    from hipwright.runner import Runner

_OF_BUILD = (
    shared.switch(
        "build", "Enter the toolchain and the tree of the build that --pin and --gfx name."
    ),
    shared.FAT.described("With --build: the build that has all targets in one wheel."),
    *(
        each.described("With --build: as for build.")
        for each in (*shared.TOOLCHAIN, shared.SOURCE, shared.COMMIT, shared.PROFILE)
    ),
)
_REPEATABLE = ("gfx", "env", "data", "apt")


def _runner(name: str, environment: Mapping[str, str] | None = None) -> "Runner":
    from hipwright.cli.progress import PlainObserver
    from hipwright.runner import Runner
    from hipwright.workspace import Workspace

    return Runner(Workspace.from_environment(), PlainObserver(), name, environment)


def _build_shell(flags: Mapping[str, Any]) -> NoReturn:
    from hipwright.cli.build_flags import plans_from
    from hipwright.pipeline.driver import entering
    from hipwright.pipeline.shell import shell_in
    from hipwright.runtime.variables import asked_for

    refuse_beside(flags, "build", "wheel", "index", "torch", "data", "apt", "port")
    card = simulated_target(flags["simulate"])
    plan, *others = plans_from(flags, "configure")
    if others:
        raise BadInput("each target has a tree of its own", "Give one target, or add --fat.")
    runner = _runner("shell", plan.environment())
    variables = asked_for(flags["env"] or [], runner.observer.warn)
    with runner.pointing_at_log(), entering(runner, plan) as context:
        become(shell_in(context, variables, card))


@task_with(
    *(
        Flag(name, text, "values" if name in _REPEATABLE else "value")
        for name, text in (CHOICE_HELP | ENTRY_HELP).items()
    ),
    *_OF_BUILD,
)
def shell(flags: Flags) -> None:
    """Open a shell with a wheel, its ROCm and the GPU, or in a build's toolchain and tree."""
    with reporting(False):
        from hipwright.pipeline.shell import SHELL

        if flags["build"]:
            _build_shell(flags)
        for name in (each.name for each in _OF_BUILD if flags[each.name]):
            raise BadInput(f"--{name.replace('_', '-')} is for a build's shell", "Add --build.")
        runner = _runner("shell")
        with runner.using_workspace(), runner.pointing_at_log():
            become(entry_command(runner, flags, SHELL))


@task(
    {
        **CHOICE_HELP,
        "tag": "The image's name. The default is localhost/hipwright-torch with torch's version.",
        "apt": "A further Debian package. Repeat it for several.",
        "pip": "A further Python requirement. Repeat it for several.",
        **JSON_HELP,
    },
    repeatable=["gfx", "apt", "pip"],
)
def image(
    _: Context,
    wheel: str | None = None,
    index: str | None = None,
    pin: str | None = None,
    gfx: list[str] | None = None,
    torch: str | None = None,
    tag: str | None = None,
    apt: list[str] | None = None,
    pip: list[str] | None = None,
    json: bool = False,
) -> None:
    """Make a container image with a wheel, its companions, its ROCm and your own packages."""
    flags = dict(locals())
    with reporting(json, tag=None, id=None, bytes=None, run=None, wheels=[]) as report:
        from hipwright.runtime.image import Wishes, make_image
        from hipwright.runtime.wheel_set import wheel_set
        from hipwright.toolchain.container import find_engine
        from hipwright.workspace import GIB

        wishes = Wishes(tag, apt or [], pip or [])
        engine = find_engine()
        runner = _runner("image")
        with runner.using_workspace(), runner.pointing_at_log():
            chosen = wheel_set(chosen_wheel(runner, flags), runner.warn)
            report.data["wheels"] = [each.path for each in chosen.wheels]
            made = make_image(runner, engine, chosen, wishes)
        report.data |= vars(made)
        report.show(f"made {made.tag} ({made.bytes / GIB:.1f} GiB). Start it with:\n  {made.run}")
