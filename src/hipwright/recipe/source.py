"""Where a pin's source comes from."""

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
        if sum(getattr(self, kind) is not None for kind in KINDS) != 1:
            raise ValueError("needs exactly one of the keys git, archive, sdist and debian")
        for kind, key in (("git", "commit"), ("sdist" if self.sdist else "archive", "sha256")):
            if (getattr(self, kind) is None) != (getattr(self, key) is None):
                raise ValueError(f"the keys '{kind}' and '{key}' go together")
        return self
