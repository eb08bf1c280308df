"""Where a package's source comes from."""

import re
from typing import Annotated

from pydantic import Field, model_validator

from hipwright.recipe.fields import Address, Commit, InnerPath, Sha256, matching
from hipwright.recipe.yamlfile import Model

KINDS = ("git", "archive", "sdist", "debian")
_FileName = Annotated[str, matching(r"\w[\w.+~-]*", "a file's name, without a folder")]


def is_local(address: str) -> bool:
    """Whether this is a path. git takes a colon before the first slash for a remote address."""
    return not re.match(r"[^/]*:", address)


class Submodule(Model):
    skip: bool = False
    url: Address | None = None


class DebianPackage(Model):
    package: Annotated[str, matching(r"[a-z0-9][a-z0-9.+-]+", "a source package's name")]
    version: str
    files: Annotated[dict[_FileName, Sha256], Field(min_length=1)]
    """From the .dsc: the orig tarballs, and the debian one if its patches are wanted."""
    skip_patches: tuple[str, ...] = ()


class Source(Model):
    git: Address | None = None
    commit: Commit | None = None
    branch: Address | None = None
    """A branch that holds the commit, for servers that refuse a fetch by hash."""
    submodules: dict[InnerPath, Submodule] = {}
    archive: Address | None = None
    sdist: _FileName | None = None
    """A file of the Python package index."""
    sha256: Sha256 | None = None
    debian: DebianPackage | None = None

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> "Source":
        kinds = self._kinds()
        if sum(getattr(self, kind) is not None for kind in kinds) != 1:
            names = f"{', '.join(kinds[:-1])} and {kinds[-1]}"
            raise ValueError(f"needs exactly one of the keys {names}")
        self._check_revision()
        kind = "sdist" if self.sdist else "archive"
        if (getattr(self, kind) is None) != (self.sha256 is None):
            raise ValueError(f"the keys '{kind}' and 'sha256' go together")
        return self

    def _kinds(self) -> tuple[str, ...]:
        return KINDS

    def _check_revision(self) -> None:
        if (self.git is None) != (self.commit is None):
            raise ValueError("the keys 'git' and 'commit' go together")


class PackageSource(Source):
    """Unlike a pin's, it can move. The manifest says what it was at the time of the build."""

    tag: Address | None = None
    folder: Address | None = None

    def _kinds(self) -> tuple[str, ...]:
        return (*KINDS, "folder")

    def _check_revision(self) -> None:
        if self.tag and (self.commit or self.branch):
            raise ValueError("the key 'tag' goes with neither 'commit' nor 'branch'")
        if bool(self.git) != bool(self.commit or self.tag or (self.git and self.branch)):
            raise ValueError("the key 'git' goes together with 'commit', 'tag' or 'branch'")
