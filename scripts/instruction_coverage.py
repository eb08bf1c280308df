"""Count the instructions in wheels' GPU code that the simulated card's interpreter lacks.

    python scripts/instruction_coverage.py --gfx gfx906 torch-*.whl hipwright_rocm-*.whl

The pin's toolchain disassembles them. With --executed FILE it also says which of their opcodes
have run, by the list that HIPWRIGHT_INSTRUCTIONS=FILE made on a card of that target.
"""

import argparse
import re
import struct
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from hipwright import process
from hipwright.cli.progress import PlainObserver
from hipwright.gpu.gfx import Target, parse_target
from hipwright.recipe.pin import load_pin
from hipwright.runner import Runner
from hipwright.simulator.card import make_card
from hipwright.toolchain.base import Mount, View, plain_view
from hipwright.toolchain.kinds import open_toolchain
from hipwright.wheels.kernels import code_objects, section_of
from hipwright.workspace import Workspace

COUNT = "cc -O2 -Wall -Werror count.c -Wl,--no-as-needed -lamd_comgr -o count && ./count $0 <code"


@dataclass(frozen=True)
class Instruction:
    count: int
    is_lacking: bool
    text: str

    @property
    def opcode(self) -> str:
        return re.sub(r"_(e32|e64|sdwa|dpp)$", "", self.text.split()[0])


def read(
    runner: Runner, view: View, target: Target, texts: Iterable[bytes], which: str = "all"
) -> list[Instruction]:
    """Return the different instructions in sections of code: `all`, or the `first` of each."""
    with tempfile.TemporaryDirectory(dir=runner.workspace.area("trees")) as name:
        folder = Path(name)
        (folder / "count.c").write_bytes(Path(__file__).with_suffix(".c").read_bytes())
        with (folder / "code").open("wb") as stream:
            for text in texts:
                stream.write(struct.pack("<Q", len(text)) + text)
        inside = view.adding(Mount(folder, "src")).within(folder)
        inside = make_card(runner, target, view).in_view(inside)
        output = process.capture(inside.command("sh", "-c", COUNT, which))
    if output.status:
        sys.exit(output.errors)
    rows = (line.split(" ", 2) for line in output.text.splitlines())
    return [Instruction(int(count), verb == "lacks", text) for count, verb, text in rows]


def say_what_lacks(name: str, instructions: list[Instruction]) -> None:
    lacking: Counter[str] = Counter()
    examples = {}
    for instruction in instructions:
        if instruction.is_lacking:
            lacking[instruction.opcode] += instruction.count
            examples[instruction.opcode] = instruction.text
    total = sum(instruction.count for instruction in instructions)
    print(f"{name}: {total:,} instructions, {lacking.total():,} lacking")
    for opcode, count in lacking.most_common():
        print(f"{count:10,}  {examples[opcode]}")


def listed_code(listing: Path) -> Iterable[bytes]:
    """Return the 8 bytes at each instruction that has run."""
    words = {line.split()[1] for line in listing.read_text().splitlines()}
    return (bytes.fromhex(word)[::-1] for word in words)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pin", default="2.6.0-debian")
    parser.add_argument("--gfx", default="gfx906")
    parser.add_argument("--executed", type=Path)
    parser.add_argument("wheels", nargs="+", type=Path)
    given = parser.parse_args()
    runner = Runner(Workspace.from_environment(), PlainObserver(), "coverage")
    toolchain = open_toolchain(runner, load_pin(given.pin).toolchain)
    toolchain.check()
    toolchain.create()
    view, target, held = plain_view(toolchain), parse_target(given.gfx), set()
    for wheel in given.wheels:
        texts = (section_of(code, ".text") for _, code in code_objects(wheel, target))
        instructions = read(runner, view, target, texts)
        say_what_lacks(wheel.name, instructions)
        held |= {instruction.opcode for instruction in instructions}
    if given.executed:
        listed = read(runner, view, target, listed_code(given.executed), "first")
        ran = {instruction.opcode for instruction in listed}
        print(f"{len(held & ran)} of their {len(held)} opcodes have run. The others are:")
        print(*sorted(held - ran))


if __name__ == "__main__":
    main()
