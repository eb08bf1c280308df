"""Advice for a build of hipwright's, which sees neither the shell's variables nor its packages.

A rule's command is written for a build by hand. Here it becomes lines of a pin.
"""

import re
import shlex
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePath
from string import Template

import yaml
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from hipwright.analysis.advice import Advice
from hipwright.analysis.runs import Request
from hipwright.files import digest
from hipwright.program import own_command

# These ask about the machine or repair it, so they work as they stand.
_FOR_THE_MACHINE = ("df ", "free ", "ulimit ", "namei ", "apt-file ")
# It stands for the command that opens the failed build's own shell.
_SHELL = "hipwright shell --build"
_SHELL_FLAGS = ("pin", "gfx", "fat", "profile", "toolchain", "image", "source", "commit")
_APT = ["sudo", "apt", "install"]
_PIP = ["python", "-m", "pip", "install"]


@dataclass
class _PinKeys:
    """The keys of a pin that a fix can set."""

    features: dict[str, bool] = field(default_factory=dict)
    environment: dict[str, str] = field(default_factory=dict)
    system_packages: list[str] = field(default_factory=list)
    requirements: list[str] = field(default_factory=list)
    run_requirements: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        return [_line(key, value) for key, value in vars(self).items() if value]


def _line(key: str, value: object) -> str:
    flow = yaml.safe_dump([value], default_flow_style=True, width=10**6).strip()[1:-1]
    return f"{key}: {flow}"


def _variables(words: list[str], current: dict[str, str]) -> _PinKeys:
    keys = _PinKeys()
    for name, _, text in (word.partition("=") for word in words):
        if name.startswith("USE_"):
            keys.features[name] = text != "0"
        else:
            text = re.sub(rf"\$\{{{name}:\+(.*)\}}", r"\1" if current.get(name) else "", text)
            keys.environment[name] = Template(text).substitute(defaultdict(str, current)).strip()
    return keys


def _requirements(current: list[str], wanted: list[str]) -> list[str]:
    by_name = {canonicalize_name(Requirement(line).name): line for line in current + wanted}
    return list(by_name.values())


def _pin_keys(advice: Advice, request: Request) -> _PinKeys:
    """The keys that do in a pin what a command does in a shell. Empty if there are none."""
    try:
        words = shlex.split(advice.command)
        if "$(" in advice.command or not {"&&", "|", ";"}.isdisjoint(words):
            return _PinKeys()
        if words[:1] == ["export"]:
            keys = _variables(words[1:], request.environment)
            # After the variables, since a value from the log may hold a dollar sign.
            for name, text in keys.environment.items():
                keys.environment[name] = advice.filled(text, quoted=False)
            return keys
        words = [advice.filled(word, quoted=False) for word in words]
        if words[: len(_APT)] == _APT:
            return _PinKeys(system_packages=[*request.system_packages, *words[len(_APT) :]])
        if words[: len(_PIP)] == _PIP:
            wanted = words[len(_PIP) :]
            if request.stage == "verify":
                return _PinKeys(run_requirements=_requirements(request.run_requirements, wanted))
            return _PinKeys(requirements=_requirements(request.requirements, wanted))
    except (ValueError, InvalidRequirement):
        pass
    return _PinKeys()


def _again(request: Request, **changed: str) -> str:
    flags = request.flags | {name: [value] for name, value in changed.items()}
    words = []
    for name, values in flags.items():
        words += [word for value in values for word in (f"--{name}", value)] or [f"--{name}"]
    return shlex.join([*own_command(), request.task, *words])


def _shell(request: Request) -> str:
    flags = {name: values for name, values in request.flags.items() if name in _SHELL_FLAGS}
    return _again(request.model_copy(update={"task": "shell", "flags": {"build": [], **flags}}))


def _with_new_pin(keys: list[str], request: Request) -> str:
    lines = [_line("extends", request.pin), *keys]
    # Under the same name the pin keeps its tree, with any edits in it.
    name = PurePath(request.pin).stem if "/" in request.pin else request.pin
    pin = PurePath("pins", f"fix-{digest(lines)[:6]}", f"{name}.yaml")
    start = f"mkdir -p {pin.parent} && printf '%s\\n'"
    write = " \\\n  ".join([start, *map(shlex.quote, lines), f"> {shlex.quote(str(pin))}"])
    return f"{write}\n{_again(request, pin=str(pin))}"


def _check_in_toolchain(fix: str, command: str, request: Request) -> tuple[str, str]:
    """A check has to see what the build saw, so it is run in the build's shell."""
    fix = f"{fix}\nRun it in the toolchain, and not in your own shell: {command}"
    if not request.pin:
        return fix, ""
    return f"{fix}\nThis opens the build's shell.", _shell(request)


def fix_in_own_build(advice: Advice, request: Request) -> tuple[str, str]:
    """The fix and its command. A log without its summary gives an empty request."""
    fix, command = advice.filled(advice.fix, quoted=False), advice.filled(advice.command)
    if advice.command == _SHELL:
        return fix, _shell(request) if request.pin else ""
    if advice.is_check:
        return _check_in_toolchain(fix, command, request)
    if command.startswith("export MAX_JOBS="):
        return fix, _again(request, jobs=str(max(1, request.jobs // 2))) if request.pin else command
    if command.startswith(_FOR_THE_MACHINE):
        return fix, command
    if request.toolchain == "host" and command.startswith("sudo "):
        return fix, command
    if not (keys := _pin_keys(advice, request).lines()):
        return fix, ""
    if not request.pin:
        return "\n  ".join([f"{fix} Add this to the pin:", *keys]), ""
    how = "This writes a pin that does so, and builds with it."
    return f"{fix} {how}", _with_new_pin(keys, request)
