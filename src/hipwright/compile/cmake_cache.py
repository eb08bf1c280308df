"""Reading CMakeCache.txt, and other files in its format."""

import re
from pathlib import Path
from typing import NamedTuple

from hipwright.files import text_of
from hipwright.source.folders import Folders


class Entry(NamedTuple):
    kind: str
    value: str


Entries = dict[str, Entry]


def read_entries(file: Path) -> Entries:
    """Each variable by its name. A missing file has none."""
    text = text_of(file.read_bytes()) if file.exists() else ""
    lines = re.findall(r"^(\w+):(\w+)=(.*)", text, re.M)
    return {name: Entry(kind, value) for name, kind, value in lines}


def read_cache(folders: Folders) -> Entries:
    return read_entries(folders.build / "CMakeCache.txt")
