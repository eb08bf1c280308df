"""The directory that holds all that hipwright fetches and makes."""

import os
import shutil
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from hipwright.errors import BadInput, MachineLacks
from hipwright.files import digest, remove, user_path, write_json
from hipwright.workspace.names import Area, Stored
from hipwright.workspace.versioned import read_state

GIB = 1024**3
FORMAT = 1
MARKER = ".hipwright.json"
_SPARE_MARKERS = ".hipwright-areas"
TRASH = ".trash"
SCRATCH = ".hipwright-scratch"


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def from_environment(cls) -> "Workspace":
        home = os.environ.get("HIPWRIGHT_HOME") or platformdirs.user_data_path("hipwright")
        return cls(user_path(str(home)))

    def owns(self, area: Area) -> bool:
        marks = (self.root / area / MARKER, self.root / _SPARE_MARKERS / area)
        return (self.root / area).is_dir() and any(mark.is_file() for mark in marks)

    def area(self, area: Area) -> Path:
        """An area's directory, marked as hipwright's so that `clean` touches nobody else's."""
        folder = self.root / area
        if self.root.is_file():
            raise BadInput(f"HIPWRIGHT_HOME is a file: {self.root}", "Set it to a directory.")
        folder.mkdir(parents=True, exist_ok=True)
        marker = folder / MARKER
        # In this order, since another run may mark the directory and fill it meanwhile.
        if any(MARKER not in entry.name for entry in folder.iterdir()) and not self.owns(area):
            raise BadInput(
                f"{folder} holds files that hipwright did not make",
                f"Set HIPWRIGHT_HOME to a new or empty directory. If they are hipwright's after "
                f"all, make an empty file {MARKER} there.",
            )
        if not read_state(marker, FORMAT):
            partial = folder / f"{MARKER}.{os.getpid()}.{id(marker)}"
            partial.write_text(f'{{"format": {FORMAT}}}\n')
            partial.replace(marker)
        if not (spare := self.root / _SPARE_MARKERS / area).exists():
            spare.parent.mkdir(exist_ok=True)
            spare.touch()
        return folder

    def lock_file(self, path: Path) -> Path:
        """The lock of a path that has no link in it. The file is never deleted."""
        locks = self.area("locks")
        # Workspaces can share areas through links. One name then stands for one real directory.
        return locks / digest(Path(os.path.relpath(path, locks.resolve().parent)))[:24]

    def _mark(self, area: Area, name: str) -> Path:
        return self.lock_file((self.root / area).resolve() / name)

    def path(self, kind: Stored, key: str = "") -> Path:
        """Where a thing is if it is stored. This makes and marks nothing."""
        return self.root / kind.area / kind.pattern.format(key)

    def keep(self, kind: Stored, key: str = "") -> Path:
        """The path to store a thing at, marked as one that `clean` may remove.

        Its mark is its lock file. That lies outside it, so a user's copy of it has none.
        """
        path = self.area(kind.area) / kind.pattern.format(key)
        if not self.has_stored(kind.area, path.name):
            self._mark(kind.area, path.name).touch()
        return path

    def has_stored(self, area: Area, name: str) -> bool:
        """Whether hipwright has ever stored or locked something under that name."""
        return self._mark(area, name).exists()

    @contextmanager
    def scratch(self, area: Area) -> Iterator[Path]:
        """A private temporary directory. `clean` removes one that a killed run has left."""
        folder = self.area(area) / SCRATCH / uuid.uuid4().hex
        folder.mkdir(0o700, parents=True)
        try:
            yield folder
        finally:
            remove(folder)

    def logs(self) -> Path:
        """./logs where there is one, as in a clone, and else the workspace's."""
        here = Path("logs").absolute()
        return here if here.is_dir() and os.access(here, os.W_OK) else self.area("logs")

    def require_room(self, gib: float, purpose: str) -> None:
        free = shutil.disk_usage(self.area("locks")).free / GIB
        if free < gib:
            raise MachineLacks(
                f"{purpose} needs {gib:.1f} GiB, and the disk of {self.root} has {free:.1f} free",
                "Run `hipwright clean`, or set HIPWRIGHT_HOME to a directory on a larger disk.",
            )


def new_log_folder(parent: Path, task: str) -> Path:
    """A directory for one run. It can lie outside the workspace, so it holds its own mark."""
    prefix = f"{time.strftime('%Y%m%d-%H%M%S')}-{task}-"
    folder = Path(tempfile.mkdtemp(prefix=prefix, dir=parent))
    folder.chmod(0o755)
    write_json(folder / MARKER, {"format": FORMAT, "name": folder.name})
    return folder
