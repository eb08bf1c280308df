"""What the stages from configure on return. Stored ones keep their field names."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hipwright.wheels.manifest import Checked


@dataclass(frozen=True)
class Configured:
    """Empty for a project whose graph hipwright does not read."""

    objects: list[dict[str, str]] = field(default_factory=list)
    read: dict[str, str] = field(default_factory=dict)
    """The digest of each file of the tree that CMake read."""
    libraries: list[str] = field(default_factory=list)
    missing_kernels: dict[str, list[str]] = field(default_factory=dict)
    features: list[dict[str, Any]] = field(default_factory=list)
    """Those that did not come out as the pin asks."""


@dataclass(frozen=True)
class Compiled:
    key: str
    objects: list[Path] = field(default_factory=list)
    """Those that --only asked for."""
    inputs: list[str] = field(default_factory=list)
    """For bisect, the files of the tree that went into those."""


@dataclass(frozen=True)
class Sealed:
    wheel: str
    """The file's name."""


@dataclass(frozen=True)
class Packaged:
    key: str
    path: Path
    """The wheel, or the folder in which a library is installed."""


class Verification(Checked):
    """For torch it also has all that importing and training showed."""

    code_objects: dict[str, int]
