"""Companions: packages that are built against a torch wheel, for the same targets."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from packaging.specifiers import SpecifierSet

from hipwright.errors import BadInput, HipwrightError, unknown
from hipwright.files import user_path
from hipwright.recipe.catalog import COMPANIONS, PATCHES
from hipwright.recipe.fields import (
    PublicVersion,
    Reason,
    Releases,
    Requirement,
    Text,
    Variables,
    matching,
)
from hipwright.recipe.patch import Patch, load_patch
from hipwright.recipe.pin import Pin
from hipwright.recipe.source import Source, is_local
from hipwright.recipe.yamlfile import Versioned, read_mapping, validate

_Name = Annotated[str, matching(r"[a-z0-9][a-z0-9_.+-]*", "a name in lower case")]
_LONGEST_CHAIN = 16


class PackageRecipe(Versioned):
    name: _Name
    """As --with takes it."""
    package: _Name
    version: PublicVersion
    torch: Releases | None = None
    """The releases of torch that it fits. None if it does not use torch."""
    source: Source
    patches: tuple[Patch, ...] = ()
    debian_packages: tuple[_Name, ...] = ()
    requirements: tuple[Requirement, ...] = ()
    environment: Variables = {}
    features_off: tuple[str, ...] = ()
    no_gpu_code: Reason | None = None
    """Why its wheel holds none."""
    check: Text
    """Python that has to run with the wheel installed, on the CPU."""

    def require_fit(self, torch_version: str) -> None:
        if self.torch and not SpecifierSet(self.torch).contains(torch_version, prereleases=True):
            raise BadInput(
                f"{self.package} {self.version} needs torch {self.torch}, "
                f"and this pin builds {torch_version}",
                "Name a recipe that fits under the pin's 'companions'.",
            )


def _inherited(reference: str, chain: tuple[Path, ...]) -> dict[str, Any]:
    parent = COMPANIONS.find(reference, chain[-1])
    if parent in chain or len(chain) > _LONGEST_CHAIN:
        names = " -> ".join(each.stem for each in (*chain, parent))
        raise BadInput(f"recipes extend each other in a circle, or too deep: {names}")
    return dict(load_package(parent, chain))


def load_package(path: Path, children: tuple[Path, ...] = ()) -> PackageRecipe:
    content = read_mapping(path)
    source = content.get("source")
    for key in ("git", "archive") if isinstance(source, dict) else ():
        if isinstance(place := content["source"].get(key), str) and place and is_local(place):
            content["source"][key] = str(user_path(place, path.parent))
    if isinstance(content.get("patches"), list):
        try:
            content["patches"] = [
                load_patch(PATCHES.find(str(each), path)) for each in content["patches"]
            ]
        except HipwrightError as error:
            raise BadInput(f"{path}: {error.message}", error.hint) from error
        for each in content["patches"]:
            if each.applies_to == "hipified":
                raise BadInput(
                    f"{path}: patch {each.name} cannot apply after hipify",
                    "A companion hipifies itself while it builds. Patch its CUDA source.",
                )
    if "extends" in content:
        content = _inherited(str(content.pop("extends")), (*children, path)) | content
    return validate(PackageRecipe, content, path)


def choose_companions(pin: Pin, values: Iterable[str]) -> tuple[PackageRecipe, ...]:
    """From the values of --with: names that the pin lists, or recipes by name or path."""
    chosen = {}
    for word in (each.strip() for value in values for each in re.split("[,;]", value)):
        name = word.lower().removeprefix("torch")
        if name in pin.companions:
            companion = load_package(pin.companions[name])
        elif word in COMPANIONS.entries() or word.lower().endswith(COMPANIONS.suffixes):
            companion = load_package(COMPANIONS.find(word))
        elif pin.companions:
            raise unknown(f"companion of pin {pin.name}", word, pin.companions)
        else:
            raise BadInput(
                f"pin {pin.name} lists no companion '{word}'",
                "Give the path of a recipe, or add it to the pin's 'companions'.",
            )
        if pin.version:
            companion.require_fit(pin.version)
        chosen[companion.name] = companion
    return tuple(chosen.values())
