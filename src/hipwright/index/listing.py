"""What an index knows about a wheel. These models are stored, so a key never changes meaning."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from packaging.tags import Tag
from packaging.utils import NormalizedName, parse_wheel_filename
from packaging.version import Version
from pydantic import BaseModel, ConfigDict

from hipwright.errors import BadInput


class Stored(BaseModel):
    """Keeps the keys that a later hipwright adds within the same format."""

    model_config = ConfigDict(frozen=True, extra="allow")


class GpuRun(Stored):
    """The outcome of `smoke` on one card."""

    card: str
    target: str
    date: str
    passed: list[str]
    failed: list[str]
    override: str | None = None


class Build(BaseModel):
    """The part of a wheel's manifest that someone who installs it has to know."""

    pin: str = ""
    companion: str | None = None
    torch: str | None = None
    """The version that a companion was built against."""
    modified: bool = False
    needs: dict[str, str | list[str] | None] = {}
    features_off: list[str] = []
    missing_kernels: dict[str, list[str]] = {}


class Listing(Stored):
    name: str
    sha256: str
    bytes: int
    metadata_sha256: str
    summary: str
    requires_python: str
    requires: list[str]
    rocm: str | None
    targets: list[str]
    holds_code: bool = True
    build: Build | None
    runs: list[GpuRun] = []

    @property
    def project(self) -> NormalizedName:
        return parse_wheel_filename(self.name)[0]

    @property
    def version(self) -> Version:
        return parse_wheel_filename(self.name)[1]

    @property
    def tags(self) -> frozenset[Tag]:
        return parse_wheel_filename(self.name)[3]


@dataclass(frozen=True)
class Published:
    listing: Listing
    new: bool
    index_url: str
    url: str


def clash(wheel: Listing, taken: Iterable[str], place: Path | str) -> BadInput:
    """The error for other bytes under a name that is published. `taken` holds file names."""
    stem, _, revision = str(wheel.version).rpartition(".")
    hint = "Give the new wheel a version of its own."
    if "gfx" in stem and revision.isdigit():
        used = (re.search(rf"-{re.escape(stem)}\.(\d+)-", name) for name in taken)
        highest = max([int(revision), *(int(each[1]) for each in used if each)])
        hint = f"The next free revision is {highest + 1}: build with --revision {highest + 1}."
    return BadInput(
        f"{place} already has {wheel.name}, with other bytes",
        f"Caches and lock files hold its hash, so it is never replaced.\n{hint}",
    )
