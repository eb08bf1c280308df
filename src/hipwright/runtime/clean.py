"""Deleting what hipwright made."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hipwright.files import remove
from hipwright.runner import Runner
from hipwright.source.folders import Folders
from hipwright.source.tree import Tree
from hipwright.workspace import TRASH, Area

# The names that hipwright gives to what it puts in each area. Anything else is somebody's own.
_HASH = "[0-9a-f]"
_MADE: dict[Area, str] = {
    "trees": rf".+-{_HASH}{{6}}",
    "cache": rf"{_HASH}|tmp|lock|CACHEDIR\.TAG",
    "records": r".+-gfx.+",
    "sources": rf"\.?(.*-{_HASH}{{12}}\.git|{_HASH}{{64}})(\.part)?",
    "toolchains": rf"\.?[a-z-]+-{_HASH}{{12,16}}(\.json|\.part)?",
    "wheels": rf".+-{_HASH}{{6}}",
    "runtimes": rf"(user|torch)-{_HASH}+",
    "bisect": rf".+-{_HASH}{{12}}",
    "logs": r"\d{8}-\d{6}-.+",
}
CLEANABLE = tuple(_MADE)


@dataclass
class Cleaned:
    removed: list[Path] = field(default_factory=list)
    bytes: int = 0
    kept: dict[str, list[str]] = field(default_factory=dict)
    """Trees that were left, with the files in them that were edited by hand."""


def _size(path: Path) -> int:
    files = (os.path.join(folder, name) for folder, _, names in os.walk(path) for name in names)
    return path.lstat().st_size + sum(os.lstat(each).st_size for each in files)


def _made(runner: Runner, area: Area) -> Iterator[Path]:
    folders = [runner.workspace.area(area)] if runner.workspace.owns(area) else []
    for folder in folders:
        yield from (
            each
            for each in sorted(folder.iterdir())
            if re.fullmatch(f"{_MADE[area]}|{TRASH}", each.name)
        )
    if area == "logs":
        runs = (each.parent for each in Path("logs").absolute().glob("*/build.log"))
        yield from (each for each in runs if re.fullmatch(_MADE[area], each.name))


def _hand_edits(top: Path) -> list[str]:
    folders = Folders(top)
    return list(Tree(folders.tree, folders.tree_state).edits) if folders.tree.is_dir() else []


def _remove_whole(path: Path) -> None:
    """Rename first: half of a toolchain under its own name would be taken for a whole one."""
    doomed = path.with_name(TRASH)
    if path != doomed:
        remove(doomed)
    remove(path.replace(doomed))


def clean(runner: Runner, areas: Sequence[Area]) -> Cleaned:
    cleaned = Cleaned()
    with runner.using_workspace(alone=True):
        for area in areas:
            for path in _made(runner, area):
                if area == "trees" and (edits := _hand_edits(path)):
                    cleaned.kept[str(Folders(path).tree)] = edits
                    continue
                cleaned.bytes += _size(path)
                _remove_whole(path)
                cleaned.removed.append(path)
    return cleaned
