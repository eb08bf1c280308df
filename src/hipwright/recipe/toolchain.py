"""The recipe of a ROCm environment."""

import shlex
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field, model_validator

from hipwright.recipe.fields import (
    Address,
    Gibibytes,
    MinorVersion,
    Requirement,
    Text,
    Variables,
    matching,
)
from hipwright.recipe.yamlfile import Model, Versioned

Kind = Literal["rootfs", "container", "host"]
_Suite = Annotated[str, matching(r"[a-z][a-z-]*", "a Debian suite, such as trixie")]
DebianName = Annotated[str, matching(r"[a-z0-9][\w.+:~=/-]*", "a Debian package's name")]


class Debian(Model):
    """What a root file system is made from."""

    suite: _Suite
    extra_suites: tuple[_Suite, ...] = ()
    """Suites at pin priority 100: only the packages asked for as NAME/SUITE come from them."""
    install: tuple[tuple[DebianName, ...], ...] = ()
    """One list for each run of apt-get install."""
    apt_flags: tuple[Text, ...] = ()
    disk_gib: Gibibytes = 2
    snapshot: str | None = None
    """The time of a Debian snapshot that has the versions that the pins lock."""


class Addition(Model):
    """What a root file system gets on top of another, whose files it shares."""

    install: tuple[tuple[DebianName, ...], ...] = ()
    setup: tuple[Text, ...] = ()


class Has(Model):
    """What --plan says that a wheel will need. A build goes by the toolchain itself."""

    python: MinorVersion | None = None
    glibc: MinorVersion | None = None


class ToolchainRecipe(Versioned):
    name: Annotated[str, matching(r"\w[\w.+-]*", "letters, digits, '.', '+' and '-'")]
    kind: Kind
    description: str = ""
    debian: Debian | None = None
    image: Address | None = None
    setup: tuple[Text, ...] = ()
    """Shell commands, run once as root, that finish a root file system or an image."""
    additions: tuple[Addition, ...] = ()
    python: Text = "python3"
    has: Has = Field(Has(), exclude=True)
    requirements: tuple[Requirement, ...] = ()
    environment: Variables = {}

    @model_validator(mode="after")
    def _fits_its_kind(self) -> "ToolchainRecipe":
        if (self.kind == "rootfs") != (self.debian is not None):
            raise ValueError("a toolchain has the key 'debian' if and only if its kind is rootfs")
        if (self.kind == "container") != (self.image is not None):
            raise ValueError("a toolchain has the key 'image' if and only if its kind is container")
        if self.additions and self.kind != "rootfs":
            raise ValueError("only a toolchain of kind rootfs takes 'additions'")
        if self.kind == "host" and self.setup:
            raise ValueError("a host toolchain takes no 'setup': hipwright never changes the host")
        return self

    def with_packages(self, packages: Sequence[str]) -> "ToolchainRecipe":
        """With further Debian packages. A host's own are not hipwright's to install."""
        addition = Addition(install=(tuple(packages),))
        install = shlex.join(["apt-get", "install", "--yes", "--no-install-recommends", *packages])
        step = f"apt-get update && {install}"
        if not packages or self.kind == "host" or addition in self.additions or step in self.setup:
            return self
        if self.kind == "rootfs":
            return self.model_copy(update={"additions": (*self.additions, addition)})
        return self.model_copy(update={"setup": (*self.setup, step)})
