"""What is known of a failure's surroundings, from the log's text or from a look at the machine.

A fact is a string, or None where it is not known. docs/internals/analysis.md lists them.
"""

import os
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from hipwright.analysis.tracebacks import STANDARD_LIBRARY, Frame, frames_of
from hipwright.analysis.wordings import complaint_of, phase_of, rocm_for_torch, subject_of
from hipwright.gpu.gfx import Target, capabilities_lacking, cards_to_build_for, table
from hipwright.gpu.siblings import OVERRIDE, override_value
from hipwright.inside.guard.choice import claimed_processor
from hipwright.machine.cards import find_cards, text_or_empty
from hipwright.machine.host import Host
from hipwright.machine.packages import RUNTIME, Extension, series_of
from hipwright.machine.search import Found, Prefixes
from hipwright.recipe.pin_choice import pins_serving

_FINDERS: dict[str, Callable[["Facts"], str | None]] = {}
_SYSTEMS = {"fedora": "fedora", "rhel": "fedora", "arch": "arch"}
_FRAMES_OF_A_PLACE = 2
_CALLED_BY_ALL = {STANDARD_LIBRARY, "torch", "triton", "numpy", "packaging", "pip", "setuptools"}


@dataclass(frozen=True)
class Facts:
    stated: Mapping[str, str]
    """What the log says. It comes first, since the machine may have changed since."""
    host: Host

    def get(self, name: str) -> str | None:
        """A fact, or for `$NAME` a variable, which is empty if it is known to be unset."""
        if name in self.stated:
            return self.stated[name]
        if name.startswith("$"):
            return None if self.host.variables is None else self.host.variables.get(name[1:], "")
        return _FINDERS[name](self) if name in _FINDERS else None

    def adding(self, stated: Mapping[str, str]) -> "Facts":
        return replace(self, stated={**self.stated, **stated})


def fact_names() -> set[str]:
    return set(_FINDERS)


def _fact(finder: Callable[[Facts], str | None]) -> Callable[[Facts], str | None]:
    _FINDERS[finder.__name__.lstrip("_")] = finder
    return finder


def _yes_or_no(condition: object) -> str:
    return "yes" if condition else "no"


def _release(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d{1,9}", version)[:2]))


@_fact
def _phase(facts: Facts) -> str | None:
    if facts.get("stage") == "load":
        return "run"
    return phase_of(facts.get("nearby") or "")


@_fact
def _complaint(facts: Facts) -> str:
    return complaint_of(facts.get("message") or facts.stated["line"])


@_fact
def _subject(facts: Facts) -> str:
    return subject_of(facts.get("message") or facts.stated["line"])


@_fact
def _system(facts: Facts) -> str | None:
    if not facts.host.files:
        return None
    if "microsoft" in text_or_empty(facts.host.files / "proc/sys/kernel/osrelease").lower():
        return "wsl"
    names = re.findall(
        r"^ID(?:_LIKE)?=(.*)", text_or_empty(facts.host.files / "etc/os-release"), re.M
    )
    words = re.findall(r"\w+", " ".join(names))
    return next((_SYSTEMS[word] for word in words if word in _SYSTEMS), "")


@_fact
def _python(facts: Facts) -> str | None:
    if not facts.host.python:
        return None
    prefix = os.path.dirname(os.path.dirname(os.path.realpath(facts.host.python)))
    return "conda" if os.path.isdir(os.path.join(prefix, "conda-meta")) else ""


@_fact
def _isolated(_: Facts) -> None:
    """Whether pip or uv built in an environment of its own, which only a log can show."""


@_fact
def _index(_: Facts) -> None:
    """The address of the package index that pip was given, which only a log can show."""


@_fact
def _launcher(_: Facts) -> None:
    """What started the program's workers, which only a log can show."""


@_fact
def _rocm(facts: Facts) -> str | None:
    packages, installed = facts.host.packages, facts.host.rocm
    if packages and packages.version(RUNTIME):
        return "hipwright"
    if packages and packages.version("rocm-sdk-core"):
        return "pip"
    if installed:
        return "distribution" if installed.prefix.name == "usr" else "amd"
    return None


@_fact
def _rocm_version(facts: Facts) -> str | None:
    return (facts.host.rocm.version or None) if facts.host.rocm else None


@_fact
def _torch(facts: Facts) -> str | None:
    """The installed torch's version, unless the log is of a build of another torch."""
    is_in_use = facts.get("phase") != "build" or "-packages/torch/" in facts.stated["nearby"]
    return facts.host.torch.version if facts.host.torch and is_in_use else None


@_fact
def _torch_build(facts: Facts) -> str | None:
    local = re.search(r"\+(rocm|cpu|cu(?=\d))", facts.stated.get("torch", ""))
    if local:
        return "cuda" if local[1] == "cu" else local[1]
    return facts.host.torch.backend if facts.host.torch else None


@_fact
def _torch_rocm(facts: Facts) -> str | None:
    version = facts.get("torch")
    if not version:
        return None
    if local := re.search(r"\+rocm(\d+\.\d+)", version):
        return local[1]
    if "torch" not in facts.stated and facts.host.torch and facts.host.torch.rocm:
        return facts.host.torch.rocm
    return rocm_for_torch(".".join(map(str, _release(version))))


@_fact
def _age(facts: Facts) -> str | None:
    made_for, installed = facts.get("torch_rocm"), facts.get("rocm_version")
    if not (made_for and installed):
        return None
    if _release(made_for) == _release(installed):
        return "same"
    return "older" if _release(made_for) < _release(installed) else "newer"


@_fact
def _triton(facts: Facts) -> str | None:
    return " and ".join(facts.host.packages.tritons().values()) if facts.host.packages else None


@_fact
def _torch_triton(facts: Facts) -> str | None:
    return facts.host.torch.triton if facts.host.torch else None


@_fact
def _triton_fit(facts: Facts) -> str | None:
    installed, needed = facts.get("triton"), facts.get("torch_triton")
    if not (installed and needed):
        return None
    return _yes_or_no(all(series_of(version) == needed for version in installed.split(" and ")))


@_fact
def _kfd(facts: Facts) -> str | None:
    root = facts.host.devices
    if not root or facts.get("system") == "wsl":
        return None
    if not (root / "dev/kfd").exists():
        return "missing" if (root / "sys/module/amdgpu").exists() else "no-driver"
    return "open" if os.access(root / "dev/kfd", os.R_OK | os.W_OK) else "denied"


@_fact
def _cards(facts: Facts) -> str | None:
    return None if facts.host.cards is None else " ".join(facts.host.cards.values())


@_fact
def _hidden(facts: Facts) -> str | None:
    if not facts.host.devices:
        return None
    is_filtered = any(facts.get(f"${name}_VISIBLE_DEVICES") for name in ("ROCR", "HIP", "CUDA"))
    has_cards = any(card.usable for card in find_cards(facts.host.devices))
    return _yes_or_no(is_filtered and has_cards and not facts.host.cards)


def _has_code(facts: Facts, processor: str | None) -> bool | None:
    held = facts.host.torch.targets if facts.host.torch else None
    return Target(processor).is_served_by(held) if held and processor else None


@_fact
def _card(facts: Facts) -> str | None:
    """The card that the user means: not the CPU's own GPU, and one that torch has code for."""
    wanted = cards_to_build_for((facts.host.cards or {}).values())
    served = [processor for processor in wanted if _has_code(facts, processor)]
    return next(iter(served + wanted), None)


@_fact
def _gfx(facts: Facts) -> str | None:
    return facts.get("card")


@_fact
def _stray(facts: Facts) -> str | None:
    """Visible GPUs of another kind that can be at fault, which they are not if the card is."""
    card = facts.get("card")
    if not (card and facts.host.cards):
        return None
    if facts.stated.get("failed_gfx") == card or facts.get("torch_fit") == "no":
        return ""
    others = dict.fromkeys(name for name in facts.host.cards.values() if name != card)
    return " ".join(name for name in others if not _has_code(facts, name))


@_fact
def _devices(facts: Facts) -> str | None:
    cards = (facts.host.cards or {}).items()
    return ",".join(entry for entry, name in cards if name == facts.get("card")) or None


@_fact
def _torch_fit(facts: Facts) -> str | None:
    card = facts.get("card")
    has_own_code = _has_code(facts, card)
    if not card or has_own_code is None:
        return None
    if has_own_code:
        return "yes"
    return "sibling" if _has_code(facts, table().sibling_of(card)) else "no"


@_fact
def _overridden(facts: Facts) -> str | None:
    value, card = facts.get(f"${OVERRIDE}"), facts.get("card")
    if value == "":
        return "no"
    if not (value and card):
        return None
    claimed = claimed_processor(value)
    return "right" if claimed and claimed in (card, table().sibling_of(card)) else "wrong"


@_fact
def _sibling(facts: Facts) -> str | None:
    gfx = facts.get("gfx")
    return (table().sibling_of(gfx) or "") if gfx else None


@_fact
def _override(facts: Facts) -> str | None:
    sibling = facts.get("sibling")
    return sibling and override_value(sibling)


@_fact
def _siblings(_: Facts) -> str:
    return "; ".join(
        f"{OVERRIDE}={override_value(group.code)} for {', '.join(group.runs_on)}"
        for group in table().siblings
    )


@_fact
def _pin(facts: Facts) -> str | None:
    gfx = facts.get("gfx")
    return next((pin.name for pin in pins_serving([gfx])), "") if gfx else None


@_fact
def _integrated(facts: Facts) -> str | None:
    known = table().processors.get(facts.get("gfx") or "")
    return _yes_or_no(known.integrated) if known else None


@_fact
def _first_rocm(facts: Facts) -> str | None:
    known = table().processors.get(facts.get("gfx") or "")
    return known.rocm.first if known and known.rocm else None


@_fact
def _lacks(facts: Facts) -> str | None:
    gfx = facts.get("gfx")
    if not gfx:
        return None
    return ", ".join(capability.name for capability, _ in capabilities_lacking([Target(gfx)]))


def _in_the_log(facts: Facts) -> Found | None:
    """The library that a bare -l does not find, if the link command also has its whole path."""
    name = facts.get("name") or ""
    if facts.get("thing") != "library" or facts.get("stage") != "link" or "/" in name:
        return None
    pattern = rf"(?<!\S)(/\S{{1,300}})/lib{re.escape(name)}\.so(?!\S)"
    path = re.search(pattern, facts.stated["nearby"])
    return Found(path[0], path[1]) if path else None


def _prefixes(facts: Facts) -> Prefixes | None:
    """The prefixes to search for what is missing, or None if a search would prove nothing."""
    name, thing = facts.get("name") or "", facts.get("thing")
    if not (facts.host.files and Prefixes.can_search(name)) or ("/" in name and thing != "header"):
        return None
    if facts.get("component") and facts.get("rocm") in ("pip", "hipwright"):
        return None
    if thing not in ("header", "library", "cmake-package", "program"):
        return None
    return Prefixes(facts.host.files, facts.host.variables or {})


def _missing_thing(facts: Facts) -> Found | None:
    name, thing, prefixes = facts.get("name") or "", facts.get("thing"), _prefixes(facts)
    if thing == "module":
        packages = facts.host.packages
        file = packages.module(name) if packages and name.isidentifier() else None
        return Found(str(file), "") if file else None
    if found := _in_the_log(facts):
        return found
    if not prefixes:
        return None
    if thing == "header":
        return prefixes.header(name, facts.get("component") or "")
    if thing == "library":
        return prefixes.library(name if ".so" in name else f"lib{name}.so")
    return prefixes.cmake_package(name) if thing == "cmake-package" else prefixes.program(name)


@_fact
def _found(facts: Facts) -> str | None:
    found = _missing_thing(facts)
    return found.path if found else None


@_fact
def _found_in(facts: Facts) -> str | None:
    found = _missing_thing(facts)
    return found.folder if found else None


@_fact
def _installed(facts: Facts) -> str | None:
    if _missing_thing(facts):
        return "yes"
    if facts.get("thing") == "module":
        return "no" if facts.host.packages and facts.stated["name"].isidentifier() else None
    # CMake finds other packages with modules, which need no file of the package's own.
    if facts.get("thing") == "cmake-package" and not facts.get("component"):
        return None
    return "no" if _prefixes(facts) else None


@_fact
def _other_version(facts: Facts) -> str | None:
    stem, has_version, _ = (facts.get("name") or "").partition(".so.")
    prefixes = _prefixes(facts)
    if not (has_version and prefixes) or facts.get("installed") != "no":
        return None
    found = prefixes.library(f"{stem}.so.*")
    return found.path if found else ""


def _frames(facts: Facts) -> list[Frame]:
    return frames_of(facts.stated.get("traceback", ""))


@_fact
def _importer(facts: Facts) -> str | None:
    """The package of the traceback's innermost frame, apart from Python's own library."""
    packages = (frame.package for frame in _frames(facts))
    return next((package for package in packages if package != STANDARD_LIBRARY), None)


@_fact
def _caller(facts: Facts) -> str | None:
    """The innermost package that does more than pass on or refuse what it was given."""
    packages = (frame.package for frame in _frames(facts))
    return next((package for package in packages if package not in _CALLED_BY_ALL), None)


@_fact
def _place(facts: Facts) -> str:
    """The innermost frames and then the error, for rules that go by where it happened."""
    frames = [frame for frame in _frames(facts) if frame.package != STANDARD_LIBRARY]
    parts = [f"{frame.path} {frame.function} {frame.statement}" for frame in frames]
    return " ".join([*parts[:_FRAMES_OF_A_PLACE], facts.stated["line"]])


@_fact
def _own_import(facts: Facts) -> str | None:
    importer = facts.get("importer")
    return _yes_or_no(importer == facts.get("module")) if importer else None


@_fact
def _standard(facts: Facts) -> str | None:
    """Whether the module in question is a part of Python itself."""
    module = facts.get("module") or facts.get("name")
    return _yes_or_no(module in sys.stdlib_module_names) if module else None


def _extension_at_fault(facts: Facts) -> Extension | None:
    """The installed extension that the line names, or else the last one named nearby."""
    words = re.findall(r"\w+", f"{facts.stated['nearby']} {facts.stated['line']}".lower())
    by_name = {found.name.lower().replace("-", "_"): found for found in facts.host.extensions}
    return next((by_name[word] for word in reversed(words) if word in by_name), None)


@_fact
def _extension(facts: Facts) -> str | None:
    extension = _extension_at_fault(facts)
    return extension.name if extension else None


@_fact
def _extension_needs(facts: Facts) -> str | None:
    extension = _extension_at_fault(facts)
    return f"torch{extension.requires.specifier}" if extension else None


@_fact
def _extension_fit(facts: Facts) -> str | None:
    extension, torch = _extension_at_fault(facts), facts.host.torch
    if not (extension and torch and torch.backend == "rocm"):
        return None
    if extension.is_for_cuda():
        return "cuda"
    return "yes" if extension.accepts(torch) else "other-torch"
