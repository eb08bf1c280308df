"""How the user started hipwright, so that a command in a message can be pasted."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

_NAME = "hipwright"
# A command stands in backticks or has a flag. Elsewhere the name is a sentence's subject.
_COMMAND = re.compile(rf"(?<=`){_NAME}(?= [a-z])|(?<!\S)(?<!-m ){_NAME}(?= [a-z-]+ --)")


def own_command() -> list[str]:
    if script := os.environ.get("HIPWRIGHT_COMMAND"):
        return [script]
    started_as = Path(sys.argv[0])
    if started_as.match(f"{_NAME}/__main__.py"):
        return [sys.orig_argv[0], "-m", _NAME]
    if started_as.name not in (_NAME, "inv", "invoke"):
        return [_NAME]
    is_on_path = shutil.which(started_as.name) == sys.argv[0]
    return [started_as.name if is_on_path else sys.argv[0]]


def as_started(text: str) -> str:
    """A text in which each command starts hipwright as the user did."""
    return _COMMAND.sub(lambda _: shlex.join(own_command()), text)
