"""Count the instructions in wheels' GPU code that the simulated card's interpreter lacks.

    python scripts/instruction_coverage.py --gfx gfx906 torch-*.whl hipwright_rocm-*.whl

The pin's toolchain disassembles them.
"""

import argparse
import struct
import sys
import tempfile
from collections import Counter
from pathlib import Path

from hipwright import process
from hipwright.cli.progress import PlainObserver
from hipwright.recipe.gfx import Target, parse_target
from hipwright.recipe.pin import load_pin
from hipwright.runner import Runner
from hipwright.simulator.card import make_card
from hipwright.toolchain.base import Mount, View, plain_view
from hipwright.toolchain.kinds import open_toolchain
from hipwright.wheels.kernels import code_objects, section_of
from hipwright.workspace import Workspace

COUNT = "cc -O2 -Wall -Werror count.c -Wl,--no-as-needed -lamd_comgr -o count && ./count < code"


def survey(runner: Runner, view: View, target: Target, wheel: Path) -> None:
    with tempfile.TemporaryDirectory(dir=runner.workspace.area("trees")) as name:
        folder = Path(name)
        (folder / "count.c").write_bytes(Path(__file__).with_suffix(".c").read_bytes())
        with (folder / "code").open("wb") as stream:
            for _, code in code_objects(wheel, target):
                text = section_of(code, ".text")
                stream.write(struct.pack("<Q", len(text)) + text)
        inside = view.adding(Mount(folder, "src")).within(folder)
        inside = make_card(runner, target, view).in_view(inside)
        output = process.capture(inside.command("sh", "-c", COUNT))
    if output.status:
        sys.exit(output.errors)
    (_, total), *rows = (line.split(" ", 1) for line in output.text.splitlines())
    lacking: Counter[str] = Counter()
    examples = {}
    for count, text in rows:
        lacking[text.split()[0]] += int(count)
        examples[text.split()[0]] = text
    share = 1 - lacking.total() / int(total)
    print(f"{wheel.name}: {int(total):,} instructions, {lacking.total():,} lacking: {share:.4%}")
    for mnemonic, count in lacking.most_common():
        print(f"{count:10,}  {examples[mnemonic]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pin", default="2.6.0-debian")
    parser.add_argument("--gfx", default="gfx906")
    parser.add_argument("wheels", nargs="+", type=Path)
    given = parser.parse_args()
    runner = Runner(Workspace.from_environment(), PlainObserver(), "coverage")
    toolchain = open_toolchain(runner, load_pin(given.pin).toolchain)
    toolchain.check()
    toolchain.create()
    for wheel in given.wheels:
        survey(runner, plain_view(toolchain), parse_target(given.gfx), wheel)


if __name__ == "__main__":
    main()
