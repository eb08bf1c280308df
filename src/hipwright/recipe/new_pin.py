"""Writing a pin of another commit, as an extension of a pin that is there."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from hipwright.errors import BadInput
from hipwright.recipe.catalog import BUNDLED, PINS
from hipwright.recipe.pin import Pin, load_pin
from hipwright.recipe.pin_choice import serves
from hipwright.recipe.yamlfile import FORMAT


def _bundled_git_pins() -> dict[Version, Pin]:
    """The pin of an archive or a Debian package has patches that fit that source alone."""
    pins = (load_pin(str(path)) for path in (BUNDLED / PINS.folder).glob("*.yaml"))
    return {Version(pin.version): pin for pin in pins if pin.source.git and pin.version}


def upstream_url() -> str:
    pins = _bundled_git_pins()
    return str(pins[max(pins)].source.git)


def _nearest_first(version: Version) -> list[Pin]:
    """Within the major version: the newest pins of that series or before it, then the later ones.

    A later pin can count on switches and a back end that the source does not have yet.
    """
    pins = _bundled_git_pins()
    earlier = [each for each in pins if each.release[:2] <= version.release[:2]]
    order = sorted(earlier, reverse=True) + sorted(pins.keys() - earlier)
    return [pins[each] for each in sorted(order, key=lambda each: each.major != version.major)]


def _fits(pin: Pin, version: Version) -> bool:
    return pin.releases is not None and version.base_version in SpecifierSet(pin.releases)


def choose_parent(version: Version, processors: Sequence[str]) -> Pin:
    """The nearest pin that fits the release, and of those one that serves the cards."""
    return min(
        _nearest_first(version),
        key=lambda pin: (not _fits(pin, version), not serves(pin, processors)),
    )


def release_doubt(parent: Pin, version: Version) -> str | None:
    if not parent.releases or _fits(parent, version):
        return None
    return (
        f"pin {parent.name} is written for PyTorch {parent.releases}, so its patches and its ROCm "
        f"may not fit {version}"
    )


def alternatives(processors: Sequence[str]) -> str:
    """The parents that would serve some cards, each with the releases that it fits."""
    able = [
        f"{pin.name} (PyTorch {pin.releases})"
        for _, pin in sorted(_bundled_git_pins().items(), reverse=True)
        if serves(pin, processors)
    ]
    if not able:
        return "No bundled pin does."
    return f"These would: {', '.join(able)}. Choose such a release, or name one with --extends."


def path_for(name: str) -> Path:
    """Where a new pin of this name goes. It may hide no other pin."""
    is_plain = re.fullmatch(r"\w[\w.+-]{0,99}", name, re.ASCII)
    if not is_plain or name.lower().endswith(PINS.suffixes):
        raise BadInput(
            f"'{name}' cannot be a pin's name",
            "Use up to 100 letters, digits, '.', '+' and '-', with no folder and no .yaml.",
        )
    if existing := PINS.entries().get(name):
        raise BadInput(
            f"there is a pin {name} already: {existing}", "Use it, or give another with --name."
        )
    return Path.cwd() / PINS.folder / f"{name}.yaml"


def write_pin(
    path: Path, extends: str, description: str, version: Version, source: dict[str, str | None]
) -> Pin:
    """Write a new file, and keep it only if it loads. A None in `source` drops the parent's."""
    parent = load_pin(extends)
    content: dict[str, Any] = {
        "format": FORMAT,
        "extends": extends if extends in PINS.entries() else str(PINS.find(extends)),
        "description": description,
        "version": str(version),
        "source": {
            key: each for key, each in source.items() if each or getattr(parent.source, key)
        },
    }
    path.parent.mkdir(exist_ok=True)
    try:
        path.touch(exist_ok=False)
    except FileExistsError as error:
        raise BadInput(f"{path} is there already", "Give another name with --name.") from error
    try:
        path.write_text(yaml.safe_dump(content, sort_keys=False, width=1000), "utf-8")
        return load_pin(str(path))
    except BaseException:
        path.unlink()
        raise
