"""GPU targets: the table of processors, and the ways in which a user names one."""

import itertools
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator

from hipwright.errors import BadInput, MachineLacks, nearest, unknown
from hipwright.recipe.yamlfile import Model, Versioned, load

KFD_NODES = Path("/sys/class/kfd/kfd/topology/nodes")
_Hex = Annotated[int, BeforeValidator(lambda text: int(text, 16))]


class RocmRange(Model):
    first: str | None = None
    last: str | None = None
    rejected_from: str | None = None

    def __str__(self) -> str:
        ends = [f"from {self.first}"] * bool(self.first) + [f"up to {self.last}"] * bool(self.last)
        return " ".join(ends) or "5.6 to 7.1"


class Processor(Model):
    machine: _Hex
    features: tuple[str, ...] = ()
    generic: str | None = None
    cards: tuple[str, ...] = ()
    pci_ids: tuple[_Hex, ...] = ()
    rocm: RocmRange | None = None


class Capability(Model):
    """A library that serves only some processors, and how PyTorch is kept from using it."""

    name: str
    only_on: tuple[str, ...]
    reason: str
    build_switches: tuple[str, ...] = ()
    run_environment: dict[str, str] = {}


class GfxTable(Versioned):
    typos: dict[str, str]
    capabilities: tuple[Capability, ...]
    processors: dict[str, Processor]
    generics: dict[str, _Hex]

    def name_of(self, machine: int) -> str | None:
        machines = {name: each.machine for name, each in self.processors.items()} | self.generics
        return next((name for name, number in machines.items() if number == machine), None)

    def with_pci_id(self, device: int) -> str | None:
        return next(
            (name for name, each in self.processors.items() if device in each.pci_ids), None
        )


@cache
def table() -> GfxTable:
    return load(GfxTable, Path(__file__).with_suffix(".yaml"))


@dataclass(frozen=True)
class Target:
    """A target ID as clang writes it. A feature of None means either setting."""

    processor: str
    sramecc: bool | None = None
    xnack: bool | None = None

    @classmethod
    def from_id(cls, text: str) -> "Target":
        """Read an ID that a tool wrote. A user's text goes through `parse_targets`."""
        processor, *features = text.split(":")
        settings = {each[:-1]: each.endswith("+") for each in features}
        return cls(processor, settings.get("sramecc"), settings.get("xnack"))

    @property
    def features(self) -> dict[str, bool]:
        settings = {"sramecc": self.sramecc, "xnack": self.xnack}
        return {name: value for name, value in settings.items() if value is not None}

    def __str__(self) -> str:
        features = (name + ("+" if on else "-") for name, on in self.features.items())
        return ":".join([self.processor, *features])

    @property
    def slug(self) -> str:
        """The spelling for versions and folder names, such as gfx906.xnackoff."""
        features = (name + ("on" if on else "off") for name, on in self.features.items())
        return ".".join([self.processor, *features])

    def is_served_by(self, code: Collection["Target"]) -> bool:
        """Whether every card that this target stands for can load one of these code objects.

        XNACK is off unless a user turns it on. SRAM ECC is a property of the card, so a target
        that leaves it open needs code for both settings.
        """
        known = table().processors.get(self.processor)
        names = (self.processor, known.generic if known else None)
        return all(
            any(
                each.processor in names
                and each.sramecc in (None, sramecc)
                and each.xnack in (None, bool(self.xnack))
                for each in code
            )
            for sramecc in ((True, False) if self.sramecc is None else (self.sramecc,))
        )


def capabilities_lacking(targets: Sequence[Target]) -> list[tuple[Capability, str]]:
    """Each capability that some of the targets lack, with a sentence that says which and why."""
    processors = dict.fromkeys(each.processor for each in targets)
    return [
        (each, f"No {each.name} for {', '.join(without)}: {each.reason}.")
        for each in table().capabilities
        if (without := [name for name in processors if name not in each.only_on])
    ]


def features_off(targets: Sequence[Target]) -> dict[str, str]:
    """The build's switches that one wheel for all of the targets has off, with the reasons."""
    lacking = capabilities_lacking(targets)
    return {switch: reason for each, reason in lacking for switch in each.build_switches}


def run_environment(targets: Sequence[Target]) -> dict[str, str]:
    """The variables that keep a running torch away from what the targets lack."""
    lacking = capabilities_lacking(targets)
    return {name: value for each, _ in lacking for name, value in each.run_environment.items()}


def _card_key(name: str) -> str:
    return re.sub(r"amd|radeon|instinct|pro|[^a-z0-9]", "", name.lower())


def _processor_named(name: str) -> str:
    processors = table().processors
    cards = {card: gfx for gfx, each in processors.items() for card in each.cards}
    if name in processors:
        return name
    if found := {_card_key(card): gfx for card, gfx in cards.items()}.get(_card_key(name)):
        return found
    if name.startswith("gfx") or name[:1].isdigit():
        meant = table().typos.get(name) or str(nearest(name, processors))
    else:
        by_lower_name = {card.lower(): gfx for card, gfx in cards.items()}
        meant = by_lower_name[str(nearest(name, by_lower_name))]
    examples = ", ".join(processors[meant].cards[:5])
    hint = f"{examples} cards are {meant}. " if examples else ""
    raise BadInput(f"unknown target '{name}'", f"{hint}Run again with --gfx {meant}.")


def parse_target(text: str) -> Target:
    name, *features = (part.strip() for part in text.lower().split(":"))
    processor = _processor_named(name)
    valid = [each + sign for each in table().processors[processor].features for sign in "+-"]
    for feature in features:
        if not valid:
            raise BadInput(f"{processor} has no target features", f"Use --gfx {processor}.")
        if feature not in valid:
            raise unknown(f"feature of {processor}", feature, valid)
    if len({feature[:-1] for feature in features}) < len(set(features)):
        raise BadInput(f"target '{text}' turns a feature both on and off")
    return Target.from_id(":".join([processor, *features]))


def processor_numbered(major: int, minor: int, stepping: int) -> str:
    return f"gfx{major}{minor:x}{stepping:x}"


def kfd_properties(path: Path) -> dict[str, int] | None:
    """A `properties` file of the KFD topology, or None if a cgroup keeps us from that card."""
    try:
        lines = re.findall(r"^(\w+) (\d+)$", path.read_text(), re.M)
    except PermissionError:
        return None
    return {name: int(value) for name, value in lines}


def kfd_processor(properties: Mapping[str, int]) -> str | None:
    """None for a CPU's node. Older kernels give only the PCI id."""
    if number := properties.get("gfx_target_version"):
        return processor_numbered(number // 10000, number // 100 % 100, number % 100)
    return table().with_pci_id(properties.get("device_id", 0))


def detect_targets(nodes: Path = KFD_NODES) -> list[Target]:
    """The cards that the kernel's KFD driver lists."""
    listed = (kfd_properties(each) or {} for each in sorted(nodes.glob("*/properties")))
    found = [parse_target(name) for name in map(kfd_processor, listed) if name]
    if not found:
        raise MachineLacks(
            f"--gfx auto found no AMD GPU in {nodes}",
            "Load the amdgpu driver, or name the card: --gfx gfx906, or --gfx 'Radeon VII'.",
        )
    return found


def parse_targets(values: Iterable[str]) -> tuple[Target, ...]:
    """Every target in the values of --gfx, once each and in the order given."""
    names = [name.strip() for value in values for name in re.split("[,;]", value) if name.strip()]
    if not names:
        raise BadInput("--gfx is missing", "Name a target or a card, such as --gfx gfx906.")
    found = (detect_targets() if each.lower() == "auto" else [parse_target(each)] for each in names)
    return tuple(dict.fromkeys(itertools.chain.from_iterable(found)))
