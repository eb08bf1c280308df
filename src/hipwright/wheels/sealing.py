"""The last step of every wheel: its manifest, its bill of materials, and packing."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from hipwright.files import remove, sha256_of, write_json
from hipwright.wheels import manifest
from hipwright.wheels.libraries import elf_files
from hipwright.wheels.replacing import make_way


def seal(
    unpacked: Path,
    content: dict[str, Any],
    wheel: Path,
    threads: int,
    warn: Callable[[str], None] | None = None,
) -> list[Path]:
    """Returns the wheel, and the copy of its manifest beside it.

    With `warn`, a different wheel of the same name is kept.
    """
    from hipwright.wheels.packing import pack
    from hipwright.wheels.sbom import write_sbom

    (info,) = unpacked.glob("*.dist-info")
    hashes = {str(each.relative_to(unpacked)): sha256_of(each) for each in elf_files(unpacked)}
    content = content | {"libraries": hashes}
    write_json(info / manifest.NAME, content)
    write_sbom(info, content)
    pack(unpacked, packed := unpacked.with_name(wheel.name), threads)
    about = {"name": wheel.name, "sha256": sha256_of(packed), "bytes": packed.stat().st_size}
    if warn:
        make_way(wheel, packed, warn)
    write_json(wheel.with_suffix(".json"), content | {"wheel": about})
    packed.replace(wheel)
    remove(wheel.with_suffix(".rejected"))
    return [wheel, wheel.with_suffix(".json")]
