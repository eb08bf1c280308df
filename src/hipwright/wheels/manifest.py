"""The record, inside each wheel, of what went into it and what it needs."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from email import message_from_bytes
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from hipwright.errors import BadInput
from hipwright.files import digest, sha256_of, write_json
from hipwright.recipe.fields import matching

FORMAT = 1
NAME = "hipwright.json"
_MAX_BYTES = 64 * 1024**2
_TargetId = Annotated[str, matching(r"gfx[0-9a-f]{3,4}(:(sramecc|xnack)[+-])*", "a gfx target")]


class Targets(BaseModel):
    """What a manifest says that its wheel was built for."""

    targets: Annotated[list[_TargetId], Field(min_length=1)]


@contextmanager
def _reading(wheel: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(wheel) as archive:
            yield archive
    except (zipfile.BadZipFile, TypeError, ValueError) as error:
        raise BadInput(f"{wheel} is cut short, damaged or no wheel: {error}") from error


def _info_file(archive: zipfile.ZipFile, name: str) -> bytes:
    for each in archive.infolist():
        folder, _, rest = each.filename.partition("/")
        if folder.endswith(".dist-info") and rest == name and each.file_size <= _MAX_BYTES:
            return archive.read(each)
    hint = "Only a wheel that hipwright built says which environment it needs." * (name == NAME)
    raise BadInput(f"{archive.filename} has no {name}", hint)


def read_manifest(wheel: Path) -> dict[str, Any]:
    with _reading(wheel) as archive:
        manifest = dict(json.loads(_info_file(archive, NAME)))
    if manifest.get("format") != FORMAT:
        raise BadInput(
            f"the manifest of {wheel.name} has format {manifest.get('format')}, "
            f"and this hipwright reads {FORMAT}",
            "Upgrade hipwright.",
        )
    return manifest


def note_check(wheel: Path, checked: dict[str, Any]) -> None:
    """Say in the copy beside a wheel what its verify stage showed. The wheel stays as it is."""
    about = {"name": wheel.name, "sha256": sha256_of(wheel), "bytes": wheel.stat().st_size}
    content = read_manifest(wheel) | {"wheel": about, "checked": checked}
    write_json(wheel.with_suffix(".json"), content)


def requirements_of(wheel: Path) -> list[str]:
    """What pip would install with the wheel, markers included and extras left out."""
    with _reading(wheel) as archive:
        listed = message_from_bytes(_info_file(archive, "METADATA")).get_all("Requires-Dist", [])
    return [each for each in listed if "extra" not in each.partition(";")[2]]


def content_id(wheel: Path) -> str:
    """Tells wheels apart without reading gigabytes, since RECORD has every file's hash."""
    with _reading(wheel) as archive:
        return digest(_info_file(archive, "RECORD").decode())[:16]
