"""Print a table of what attention, convolutions and batch norm cost on simulated cards.

    python scripts/card_counts.py gfx803=ENV gfx900=ENV gfx906=ENV

Each environment has that card's torch and torchvision. These are counts and not times: millions of
wave instructions / MiB that lanes load from the card's memory and store to it, before any cache.
The figures in brackets are without the patch. Each group of cases runs in a new process, in which
MIOpen has compiled nothing.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

COUNTS = Path(__file__).with_name("in_torch") / "counts.py"
GROUPS = ("attention_memory", "attention", "first_calls", "later_calls", "first_step", "batch_norm")
ONLY_LAUNCHED = ("attention_memory", "first_step")


@dataclass(frozen=True)
class Count:
    case: str
    cost: str
    kernels: dict[str, str]
    """The cost of the costliest ones."""


def count(gfx: str, environment: str, group: str, variant: str) -> Iterator[Count]:
    with tempfile.TemporaryDirectory() as folder:
        variables = {
            "HIPWRIGHT_PROFILE": f"{folder}/profile",
            "MIOPEN_USER_DB_PATH": folder,
            "MIOPEN_CUSTOM_CACHE_DIR": folder,
        }
        if group in ONLY_LAUNCHED:
            variables["HIPWRIGHT_LAUNCH_ONLY"] = "1"
        run = [sys.executable, "-m", "hipwright", "run", "--simulate", gfx, "--python", environment]
        # With --env, the card's own directory for MIOpen would win.
        run += ["--", "env", *(f"{name}={value}" for name, value in variables.items())]
        run += ["python", str(COUNTS), group, variant]
        lines = subprocess.check_output(run, encoding="utf-8").splitlines()
    return (Count(**json.loads(line)) for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cards", nargs="+", metavar="GFX=ENV")
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=GROUPS)
    parser.add_argument("--kernels", action="store_true", help="list each case's costliest kernels")
    given = parser.parse_args()
    if not all("=" in card for card in given.cards):
        parser.error("give each card with its environment, as gfx906=ENV")
    environments = dict(card.split("=", 1) for card in given.cards)
    cells: dict[str, list[str]] = defaultdict(list)
    profile = []
    for group in given.only:
        for gfx, environment in environments.items():
            both = (count(gfx, environment, group, variant) for variant in ("patched", "unpatched"))
            for patched, unpatched in zip(*both, strict=True):
                cells[patched.case].append(f"{patched.cost} ({unpatched.cost})")
                profile.append(f"\n{gfx}: {patched.case}")
                profile += (f"{cost:>16}  {name[:100]}" for name, cost in patched.kernels.items())
    rows = {"Case": list(environments), "---": ["---"] * len(environments), **cells}
    for first, others in rows.items():
        print("|", " | ".join([first, *others]), "|")
    if given.kernels:
        print(*profile, sep="\n")


if __name__ == "__main__":
    main()
