"""Checking, with no GPU, that a wheel is whole and holds code for its targets."""

import base64
import csv
import hashlib
import io
import os
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from hipwright.errors import BadInput
from hipwright.recipe.gfx import Target
from hipwright.recipe.gfx_siblings import OVERRIDE, as_sibling
from hipwright.wheels import split
from hipwright.wheels.bundles import ELF_MAGIC, DamagedCode, read_bundles
from hipwright.wheels.manifest import Manifest, read_manifest
from hipwright.wheels.tensile import tensile_problems

MAX_FILE_BYTES = 16 * 1024**3
MAX_RECORD_BYTES = 64 * 1024**2
_HASHES = ("sha256", "sha384", "sha512")
_SIGNATURES = ("RECORD", "RECORD.jws", "RECORD.p7s")
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError, csv.Error)


@dataclass
class Verdict:
    problems: list[str] = field(default_factory=list)
    code_objects: Counter[str] = field(default_factory=Counter)
    """How many there are for each target found."""
    bundles: int = 0
    no_gpu_code: str | None = None
    """Why a companion rightly holds none."""
    packs: list[str] = field(default_factory=list)
    """The files of other wheels in which a split wheel's libraries look for their code."""

    @property
    def ok(self) -> bool:
        return not self.problems

    @property
    def targets(self) -> list[str]:
        return sorted(self.code_objects)


def _about_sibling(target: Target, found: set[str]) -> str:
    sibling = str(as_sibling(target))
    if sibling == str(target) or sibling not in found:
        return ""
    return f". It can run code for {sibling} under {OVERRIDE}: check that with --gfx {sibling}"


def check_code(name: str, stream: IO[bytes], wanted: Sequence[Target], verdict: Verdict) -> None:
    """Count an ELF file's code objects, and note each target that a bundle lacks."""
    lacking: Counter[Target] = Counter()
    found: set[str] = set()
    total = 0
    try:
        for bundle in read_bundles(stream):
            total += 1
            held = [each.target for each in bundle]
            found.update(map(str, held))
            verdict.code_objects.update(map(str, held))
            lacking.update(target for target in wanted if not target.is_served_by(held))
        verdict.packs += [
            each for each in split.packs_of(name, stream) if each not in verdict.packs
        ]
    except DamagedCode as error:
        verdict.problems.append(f"{name}: {error.message}")
    verdict.bundles += total
    verdict.problems += [
        f"{name}: {count} of {total} bundles have no code for {target} "
        f"(found {', '.join(sorted(found)) or 'none'})" + _about_sibling(target, found)
        for target, count in lacking.items()
    ]


def _read_record(wheel: zipfile.ZipFile) -> tuple[str, dict[str, list[str]]]:
    records = [
        each
        for each in wheel.infolist()
        if each.filename.endswith(".dist-info/RECORD") and each.filename.count("/") == 1
    ]
    if len(records) != 1 or records[0].file_size > MAX_RECORD_BYTES:
        raise zipfile.BadZipFile("it needs exactly one .dist-info/RECORD, of at most 64 MiB")
    with io.TextIOWrapper(wheel.open(records[0]), "utf-8", newline="") as text:
        rows = {row[0]: [*row[1:], "", ""] for row in csv.reader(text) if row}
    return records[0].filename.removesuffix("RECORD"), rows


def _check_member(
    wheel: zipfile.ZipFile,
    member: zipfile.ZipInfo,
    row: list[str],
    wanted: Sequence[Target],
    verdict: Verdict,
) -> None:
    algorithm, _, recorded = row[0].partition("=")
    digest = hashlib.new(algorithm if algorithm in _HASHES else "sha256")
    with wheel.open(member) as stream:
        block = stream.read(1024 * 1024)
        is_elf = block.startswith(ELF_MAGIC)
        # An ELF file is read out of order, which a compressed stream is bad at. /tmp can be in
        # memory, and /var/tmp is not.
        with tempfile.SpooledTemporaryFile(
            8 * 1024**2, dir=os.environ.get("TMPDIR", "/var/tmp")
        ) as copy:
            while block:
                digest.update(block)
                if is_elf:
                    copy.write(block)
                block = stream.read(1024 * 1024)
            if is_elf:
                check_code(member.filename, copy, wanted, verdict)
    actual = base64.urlsafe_b64encode(digest.digest()).decode().rstrip("=")
    if actual != recorded.rstrip("=") or row[1] not in ("", str(member.file_size)):
        verdict.problems.append(f"{member.filename}: its hash or size is not the one in RECORD")


def _check_members(wheel: zipfile.ZipFile, wanted: Sequence[Target], verdict: Verdict) -> None:
    info, record = _read_record(wheel)
    members = [each for each in wheel.infolist() if not each.is_dir()]
    names = Counter(each.filename for each in members)
    verdict.problems += [
        f"{name}: RECORD lists it, but it is missing" for name in record.keys() - names
    ]
    verdict.problems += [f"{name}: it is in the wheel twice" for name, n in names.items() if n > 1]
    for member in members:
        name = member.filename
        if name.startswith("/") or ".." in name.split("/"):
            verdict.problems.append(f"{name}: it would be installed outside the environment")
        elif member.file_size > MAX_FILE_BYTES:
            verdict.problems.append(f"{name}: it is larger than the limit of 16 GiB")
        elif name.removeprefix(info) in _SIGNATURES:
            continue
        elif name in record:
            _check_member(wheel, member, record[name], wanted, verdict)
        else:
            verdict.problems.append(f"{name}: RECORD does not list it")


def _check_without_code(path: Path, wanted: Sequence[Target], verdict: Verdict) -> None:
    """Only a companion whose recipe gave a reason may have none. Its targets are its torch's."""
    about = Manifest()
    with suppress(BadInput):
        about = read_manifest(path)
    if path.name.startswith("torch-") or not (about.companion and about.no_gpu_code):
        verdict.problems.append(
            f"{path.name} holds no AMD GPU code: it is a CPU-only or CUDA build"
        )
        return
    verdict.no_gpu_code = about.no_gpu_code
    built_for = list(map(Target.from_id, about.targets))
    verdict.problems += [
        f"{path.name} is built against a torch for {', '.join(about.targets)}, not {target}"
        for target in wanted
        if not target.is_served_by(built_for)
    ]


def verify_wheel(path: Path, wanted: Sequence[Target]) -> Verdict:
    verdict, own_packs = Verdict(), []
    try:
        with zipfile.ZipFile(path) as wheel:
            _check_members(wheel, wanted, verdict)
            verdict.problems += tensile_problems(wheel, wanted)
            own_packs = [each for each in wheel.namelist() if each.endswith(split.SUFFIX)]
    except _ZIP_FAULTS as error:
        verdict.problems.append(f"{path.name} is cut short, damaged or no wheel: {error}")
    if own_packs:
        verdict.problems.append(split.explain_packs(path.name, own_packs))
    elif verdict.packs:
        verdict.problems.append(split.explain_host_wheel(path.name, verdict.packs, wanted))
    elif verdict.ok and not verdict.bundles:
        _check_without_code(path, wanted, verdict)
    return verdict
