"""Writing a pin of another commit, as an extension of a pin that is there."""

import re
from pathlib import Path
from typing import Any

import yaml
from packaging.version import Version

from hipwright.errors import BadInput
from hipwright.recipe.catalog import BUNDLED, PINS
from hipwright.recipe.pin import Pin, load_pin
from hipwright.recipe.yamlfile import FORMAT


def _bundled_git_pins() -> dict[Version, Pin]:
    """The pin of an archive or a Debian package has patches that fit that source alone."""
    pins = (load_pin(str(path)) for path in (BUNDLED / PINS.folder).glob("*.yaml"))
    return {Version(pin.version): pin for pin in pins if pin.source.git and pin.version}


def upstream_url() -> str:
    pins = _bundled_git_pins()
    return str(pins[max(pins)].source.git)


def nearest_pin(version: Version) -> Pin:
    """The newest pin of that series or before it, or else the first after it.

    A later pin can count on switches and a back end that the source does not have yet.
    """
    pins = _bundled_git_pins()
    kin = [each for each in pins if each.major == version.major] or list(pins)
    earlier = [each for each in kin if each.release[:2] <= version.release[:2]]
    return pins[max(earlier) if earlier else min(kin)]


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
