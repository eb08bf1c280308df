"""The folder that holds all that hipwright fetches and makes."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

import platformdirs

from hipwright.errors import BadInput, MachineLacks
from hipwright.files import read_state, user_path

GIB = 1024**3
FORMAT = 1
MARKER = ".hipwright.json"
_SPARE_MARKERS = ".hipwright-areas"
TRASH = ".trash"
Area = Literal[
    "trees",
    "cache",
    "records",
    "sources",
    "toolchains",
    "wheels",
    "runtimes",
    "bisect",
    "logs",
    "locks",
]
AREAS: tuple[Area, ...] = get_args(Area)


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def from_environment(cls) -> "Workspace":
        home = os.environ.get("HIPWRIGHT_HOME") or platformdirs.user_data_path("hipwright")
        return cls(user_path(str(home)))

    def owns(self, area: Area) -> bool:
        marks = (self.root / area / MARKER, self.root / _SPARE_MARKERS / area)
        return (self.root / area).is_dir() and any(each.is_file() for each in marks)

    def area(self, area: Area) -> Path:
        """An area's folder, marked as hipwright's so that `clean` touches nobody else's."""
        folder = self.root / area
        if self.root.is_file():
            raise BadInput(f"HIPWRIGHT_HOME is a file: {self.root}", "Set it to a folder.")
        folder.mkdir(parents=True, exist_ok=True)
        marker = folder / MARKER
        if not self.owns(area) and any(MARKER not in each.name for each in folder.iterdir()):
            raise BadInput(
                f"{folder} holds files that hipwright did not make",
                f"Set HIPWRIGHT_HOME to a new or empty folder. If they are hipwright's after all, "
                f"make an empty file {MARKER} there.",
            )
        if not read_state(marker, FORMAT):
            partial = folder / f"{MARKER}.{os.getpid()}.{id(marker)}"
            partial.write_text(f'{{"format": {FORMAT}}}\n')
            partial.replace(marker)
        if not (spare := self.root / _SPARE_MARKERS / area).exists():
            spare.parent.mkdir(exist_ok=True)
            spare.touch()
        return folder

    def logs(self) -> Path:
        """./logs where there is one, as in a clone, and else the workspace's."""
        here = Path("logs").absolute()
        return here if here.is_dir() and os.access(here, os.W_OK) else self.area("logs")

    def require_room(self, gib: float, purpose: str) -> None:
        free = shutil.disk_usage(self.area("locks")).free / GIB
        if free < gib:
            raise MachineLacks(
                f"{purpose} needs {gib:.1f} GiB, and the disk of {self.root} has {free:.1f} free",
                "Run `hipwright clean`, or set HIPWRIGHT_HOME to a folder on a larger disk.",
            )
