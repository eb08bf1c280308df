"""The tasks that take a wheel."""

import sys

from invoke import Context

from hipwright.cli.arguments import JSON_HELP, existing_file, task
from hipwright.cli.output import plain, reporting
from hipwright.cli.wheel_flags import CHOICE_HELP, ENTRY_HELP, entry_command, own_python_command
from hipwright.errors import BadInput

_MOST_PROBLEMS = 20


@task(
    {"wheel": "The wheel's path.", "gfx": "The targets that it has to serve.", **JSON_HELP},
    repeatable=["gfx"],
)
def verify(
    _: Context, wheel: str | None = None, gfx: list[str] | None = None, json: bool = False
) -> None:
    """Check, with no GPU, that a wheel is whole and holds code for the given targets."""
    with reporting(json, ok=False, targets=[], problems=[]) as report:
        from hipwright.recipe.gfx import parse_targets
        from hipwright.wheels.verify import verify_wheel

        path = existing_file("--wheel", wheel)
        verdict = verify_wheel(path, parse_targets(gfx or []))
        report.data |= {"ok": verdict.ok, "targets": verdict.targets, **vars(verdict)}
        report.exit_status = 0 if verdict.ok else 1
        report.show(plain(f"{'ok' if verdict.ok else 'FAILED'}: {path.name}", "bold"))
        for target in verdict.targets:
            report.show(f"  {target}: {verdict.code_objects[target]} code objects")
        if verdict.no_gpu_code:
            report.show(f"  no GPU code: {verdict.no_gpu_code.strip()}")
        for problem in verdict.problems[:_MOST_PROBLEMS]:
            report.show(plain(f"  {problem}", "red"))
        if more := verdict.problems[_MOST_PROBLEMS:]:
            report.show(f"  and {len(more)} more, which --json lists")


_RUN_HELP = {
    "python": "Use this Python or environment of your own as it is, with no wheel and no sandbox."
}


@task(CHOICE_HELP | ENTRY_HELP | _RUN_HELP, repeatable=["gfx", "env", "data", "apt"])
def run(
    _: Context,
    wheel: str | None = None,
    index: str | None = None,
    pin: str | None = None,
    gfx: list[str] | None = None,
    torch: str | None = None,
    env: list[str] | None = None,
    data: list[str] | None = None,
    apt: list[str] | None = None,
    port: str | None = None,
    simulate: str | None = None,
    python: str | None = None,
) -> None:
    """Run the command after '--' with a wheel, its ROCm, the GPU and the current folder."""
    flags = dict(locals())
    with reporting(False):
        from hipwright.cli.progress import PlainObserver
        from hipwright.process import become
        from hipwright.runner import Runner
        from hipwright.workspace import Workspace

        # invoke would join these words into one string.
        argv = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
        if not argv:
            raise BadInput("run needs a command", "Give it after '--': run -- python train.py")
        runner = Runner(Workspace.from_environment(), PlainObserver(), "run")
        with runner.using_workspace(), runner.pointing_at_log():
            become((own_python_command if python else entry_command)(runner, flags, argv))
