"""Mending the known faults of a root file system's packages, whichever version made it."""

import re
import shutil
from functools import cache
from pathlib import Path

from hipwright.errors import MachineLacks
from hipwright.files import digest, replacing, text_of, write_text
from hipwright.recipe.yamlfile import Model, Versioned, load
from hipwright.runner import Runner

DONE = "var/lib/hipwright/mends"


class Edit(Model):
    """Each character stands for one byte."""

    find: str
    replace: str

    @property
    def before(self) -> bytes:
        return self.find.encode("latin-1")

    @property
    def after(self) -> bytes:
        return self.replace.encode("latin-1").ljust(len(self.before))


class Mend(Model):
    name: str
    package: str
    version: str
    """How the package's version begins."""
    file: str
    reason: str
    edits: tuple[Edit, ...]
    environment: dict[str, str] = {}
    """What programs that use the package have to run with."""

    def concerns(self, dpkg_status: str) -> bool:
        package, version = re.escape(self.package), re.escape(self.version)
        return bool(re.search(rf"(?m)^Package: {package}\n(.+\n)*Version: {version}", dpkg_status))


class _Mends(Versioned):
    mends: tuple[Mend, ...]


@cache
def known_mends() -> tuple[Mend, ...]:
    return load(_Mends, Path(__file__).with_suffix(".yaml")).mends


def _apply(each: Mend, file: Path) -> None:
    data = file.read_bytes()
    for edit in each.edits:
        if (found := data.count(edit.before) + data.count(edit.after)) != 1:
            raise MachineLacks(
                f"mend {each.name} expects '{edit.find}' once in {file}, not {found} times",
                "This build of the package is new to hipwright. Upgrade hipwright.",
            )
        data = data.replace(edit.before, edit.after)
    # A new file, since other toolchains may share the old one. With its size and time the same,
    # nothing is compiled again.
    with replacing(file) as partial:
        partial.write_bytes(data)
        shutil.copystat(file, partial)


def _record(root: Path, each: Mend) -> Path:
    """It holds the mend's name, or nothing if the mend does not concern this toolchain."""
    return root / DONE / f"{each.name}-{digest(each.model_dump())[:8]}"


def mend(runner: Runner, root: Path) -> None:
    for each in known_mends():
        if _record(root, each).exists():
            continue
        with runner.lock(root):
            if is_needed := each.concerns(text_of((root / "var/lib/dpkg/status").read_bytes())):
                _apply(each, root / each.file)
                runner.note(f"mended the toolchain: {each.reason}")
            write_text(_record(root, each), each.name * is_needed)


def mended_environment(root: Path) -> dict[str, str]:
    applied = [each for each in known_mends() if _record(root, each).read_text()]
    return {name: value for each in applied for name, value in each.environment.items()}
