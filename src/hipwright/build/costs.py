"""What each object is expected to cost: by this workspace's records, or else by a real build's."""

import csv
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import mean

MIB = 1024**2
SHIPPED = Path(__file__).with_name("costs.csv")
_TYPICAL_SECONDS = {"hip": 15.0, "host": 6.0}


@dataclass(frozen=True)
class Cost:
    kind: str
    seconds: float
    peak_bytes: int
    is_measured: bool = True


@cache
def shipped_costs() -> dict[str, Cost]:
    """By source, for pin 2.6.0-debian on gfx906. Most names last from release to release."""
    with SHIPPED.open(encoding="utf-8") as stream:
        return {
            row["source"]: Cost(row["kind"], float(row["seconds"]), int(row["peak_mib"]) * MIB)
            for row in csv.DictReader(stream)
        }


def recorded_costs(records: Path) -> dict[str, Cost]:
    """By source."""
    jobs = (json.loads(each.read_bytes()) for each in sorted(records.glob("*.json")))
    return {job["source"]: Cost(job["kind"], job["cpu_seconds"], job["peak_bytes"]) for job in jobs}


def expected_costs(
    objects: Iterable[Mapping[str, str]], records: Path, unknown_bytes: int
) -> dict[str, Cost]:
    """By object."""
    recorded = recorded_costs(records)
    known = shipped_costs() | recorded
    unknown = {
        kind: Cost(
            kind,
            mean([each.seconds for each in recorded.values() if each.kind == kind] or [guess]),
            unknown_bytes,
            is_measured=False,
        )
        for kind, guess in _TYPICAL_SECONDS.items()
    }
    return {each["object"]: known.get(each["source"], unknown[each["kind"]]) for each in objects}
