"""A task's --help. invoke's own shows a repeatable flag as a switch, and no example."""

import inspect
import shutil
import textwrap
from collections.abc import Iterator

from hipwright.cli.arguments import DescribedTask

_BUILD = "--gfx gfx906 --pin 2.6.0-debian"
EXAMPLES = {
    "bench": "--wheel old.whl --wheel new.whl --chart times.svg",
    "bisect": "--gfx gfx906 --pin 2.9.1 --good v2.9.0 --bad main",
    "build": f"{_BUILD} --with vision --out dist",
    "checkout": _BUILD,
    "clean": "--what trees --what logs",
    "diagnose": "--log build.log",
    "doctor": "--simulate gfx906",
    "hipify": _BUILD,
    "image": "--gfx gfx906 --pip jupyterlab",
    "matrix": "--file matrix.yaml --plan",
    "package": _BUILD,
    "patch": _BUILD,
    "pin-add": "--ref v2.9.0 --gfx gfx906",
    "pins": "--json",
    "publish": "--wheel dist/*.whl --to /srv/wheels",
    "run": "--data ~/datasets -- python train.py",
    "runtime": f"{_BUILD} --out dist",
    "shell": f"--build {_BUILD}",
    "smoke": "--python ~/venvs/train",
    "test": "--wheel torch.whl --cpu --file test_torch",
    "unroll": "--log build.log --html unroll.html",
    "verify": "--wheel torch.whl --gfx gfx906",
}
_INDENT = " " * 6
_WIDEST = 100


def _flags(task: DescribedTask) -> Iterator[str]:
    width = min(shutil.get_terminal_size().columns, _WIDEST)
    _, *parameters = inspect.signature(task.body).parameters.values()
    for each in parameters:
        flag = each.name.strip("_").replace("_", "-")
        value = "" if each.default is False else " VALUE" + "..." * (each.name in task.iterable)
        yield f"  --{flag}{value}"
        yield from (_INDENT + line for line in textwrap.wrap(task.descriptions[flag], width - 6))


def help_of(program: str, name: str, task: DescribedTask) -> str:
    command = " -- COMMAND" * (name == "run")
    lines = [f"Usage: {program} {name} [FLAG]...{command}", "", str(task.__doc__), "", "Flags:"]
    return "\n".join(
        [*lines, *_flags(task), "", "Example:", f"  {program} {name} {EXAMPLES[name]}"]
    )
