"""Putting a wheel where another may have its name."""

from collections.abc import Callable
from pathlib import Path

from hipwright.files import sha256_of

REPLACED = "replaced"


def make_way(place: Path, new: Path, warn: Callable[[str], None]) -> None:
    """Move a different wheel, and the manifest beside it, from the place that a new one wants."""
    if not place.is_file() or (earlier := sha256_of(place)) == sha256_of(new):
        return
    folder = place.parent / REPLACED / earlier[:12]
    folder.mkdir(parents=True, exist_ok=True)
    for file in filter(Path.exists, (place.with_suffix(".json"), place)):
        file.replace(folder / file.name)
    warn(
        f"{place} replaces a different wheel of the same name, which is kept in {folder}. "
        "--revision auto gives each a name of its own"
    )
