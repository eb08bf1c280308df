"""What rules need not repeat: how each tool says that a thing is missing, and who provides it."""

import re
from functools import cache
from pathlib import Path
from typing import Literal

import cxxfilt  # type: ignore[import-untyped]
from pydantic import Field

from hipwright.analysis.patterns import Pattern, compiled, groups, word_of
from hipwright.workspace.yamlfile import Model, Versioned, load_bundled

Thing = Literal[
    "symbol",
    "declaration",
    "header",
    "library",
    "cmake-package",
    "program",
    "module",
    "requirement",
]
_AFFIXES = re.compile(r"^lib|\..*")
_HIP_STATUS = re.compile(
    r"\b(?:HIP|CUDA|hip[A-Z]\w{1,40}(?:\(\))?)\W{1,3}"
    r"(?:(?i:error|code|failed|failure|returned|status|with)\W{1,3}){1,4}(\d{2,3})\b"
)


class Wording(Model):
    """A kind of line, and the values that it gives."""

    text: str
    any_language: bool = False
    """Its text is only the punctuation that translations share, which many other lines have."""
    pattern: Pattern = ""
    unless: Pattern | None = None
    values: dict[str, str] = Field(default_factory=dict)
    example: str

    @property
    def word(self) -> str:
        """What the scanner looks for."""
        return self.text if self.any_language else word_of(self.text)

    def read(self, line: str) -> dict[str, str] | None:
        if self.text not in line or (self.unless and compiled(self.unless).search(line)):
            return None
        found = groups(self.pattern, line)
        return None if found is None else self.values | found


class _Phase(Model):
    phase: Literal["build", "run"]
    pattern: Pattern


class _Wordings(Versioned):
    phases: list[_Phase]
    complaints: dict[str, Pattern]
    subjects: dict[str, Pattern]
    hip_statuses: dict[int, str]
    missing: dict[Thing, list[Wording]]
    circumstances: list[Wording]


class _Component(Model):
    stems: list[str] = Field(default_factory=list)
    amd: str
    debian: str = ""


class _Providers(Versioned):
    rocm: dict[str, _Component]
    debian: dict[str, list[str]]
    programs: dict[str, list[str]]
    pypi: dict[str, list[str]]
    std: dict[str, list[str]]
    projects: list[str]
    rocm_for_torch: dict[str, str]


@cache
def wordings() -> _Wordings:
    return load_bundled(_Wordings, Path(__file__).with_name("wordings.yaml"))


@cache
def _providers() -> _Providers:
    return load_bundled(_Providers, Path(__file__).with_name("providers.yaml"))


def phase_of(passage: str) -> str | None:
    fitting = (entry for entry in wordings().phases if compiled(entry.pattern).search(passage))
    return next((entry.phase for entry in fitting), None)


def _first_fitting(table: dict[str, str], message: str) -> str:
    """The first name whose pattern fits the message without its paths, or an empty string."""
    words = (word for word in message.split() if word.count("/") + word.count("\\") < 2)
    prose = " ".join(words)
    return next((name for name, pattern in table.items() if compiled(pattern).search(prose)), "")


def complaint_of(message: str) -> str:
    """What a message complains of, such as a version or an absence."""
    return _first_fitting(wordings().complaints, message)


def subject_of(message: str) -> str:
    """What a message is about, such as the target or the driver."""
    return _first_fitting(wordings().subjects, message)


def hip_status_in(message: str) -> str | None:
    """HIP's words for the status that a message gives as a number."""
    found = _HIP_STATUS.search(message)
    return wordings().hip_statuses.get(int(found[1])) if found else None


def projects() -> list[str]:
    """The names by which a directory in a traceback is known as a project's checkout."""
    return _providers().projects


def rocm_for_torch(release: str) -> str | None:
    return _providers().rocm_for_torch.get(release)


def demangled(symbol: str) -> str:
    try:
        return str(cxxfilt.demangle(symbol))
    except cxxfilt.Error:
        return symbol


def about(thing: Thing, name: str) -> dict[str, str]:
    """The values for a missing thing, which are the same whichever tool has named it."""
    if thing == "symbol":
        symbol, at, version = name.replace(", version ", "@").partition("@")
        return {"name": f"{demangled(symbol)}{at}{version}"}
    if thing == "requirement":
        return {}
    if thing == "declaration":
        headers = (header for header, names in _providers().std.items() if name in names)
        return {"header": next(headers, "")}
    steps = re.split(r"[/\\]", name)
    step = steps[0] if thing == "header" else steps[-1]
    stem = _AFFIXES.sub("", step).lower()
    providers = _providers()
    table = {"module": providers.pypi, "program": providers.programs}.get(thing, providers.debian)
    values = {"stem": stem, "package": next((e for e, stems in table.items() if stem in stems), "")}
    if thing == "module":
        return values
    for component, names in providers.rocm.items():
        if stem in (component, *names.stems):
            return values | {"component": component, "amd": names.amd, "debian": names.debian}
    return values
