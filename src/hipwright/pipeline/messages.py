"""The run's log of what the compilers said, whichever run or cache an object came from."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from hipwright.analysis.runs import COMPILER_LOG, tree_in_messages
from hipwright.files import text_of
from hipwright.pipeline.context import BuildContext
from hipwright.pipeline.ninja import Object

SUFFIX = ".messages"
_RELATIVE_PLACE = re.compile(r"^[^/\s:][^\s:]*(?=:\d+:)", re.M)


def _naming_its_tree(context: BuildContext, messages: str) -> str:
    """Otherwise a file could be taken for another package's of the same name."""
    inside = context.view.path(context.folders.tree)

    def absolute(found: re.Match[str]) -> str:
        path = context.project / found[0]
        return context.view.path(path) if os.path.isfile(path) else found[0]

    shown = tree_in_messages(inside, context.package.name)
    return _RELATIVE_PLACE.sub(absolute, messages).replace(f"{inside}/", f"{shown}/")


def write_messages(context: BuildContext, objects: Sequence[Object]) -> None:
    log = context.runner.folder / COMPILER_LOG
    with log.open("a", encoding="utf-8", errors="replace") as stream:
        for number, each in enumerate(objects, 1):
            file = context.host_name(each["object"] + SUFFIX)
            if os.path.exists(file) and (messages := text_of(Path(file).read_bytes()).rstrip("\n")):
                language = "HIPCC" if each["kind"] == "hip" else "CXX"
                stream.write(
                    f"[{number}/{len(objects)}] Building {language} object {each['object']}\n"
                )
                if not context.package.is_torch:
                    messages = _naming_its_tree(context, messages)
                stream.write(context.runner.redact(messages) + "\n")
