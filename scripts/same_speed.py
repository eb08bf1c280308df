"""Compare a torch's speed on the CPU with a baseline's, on all cores. Nothing else may run.

    python scripts/same_speed.py ENVIRONMENT BASELINE

Each is a Python or its folder. The exit status is 1 if a case is more than 5% slower.
"""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace

from hipwright.cli.progress import PlainObserver
from hipwright.runner import Runner
from hipwright.trials.bench import NETWORKS, bench, side_by_side
from hipwright.trials.torch_under_test import TorchUnderTest, opened
from hipwright.workspace import Workspace

MOST_RATIO = 1.05
_SECONDS = 600
_LOOP_ROUNDS = 10
# These go through ATen's own parallel loops, where a convolution goes through oneDNN's.
_LOOP = """
import timeit, torch
x = torch.rand(2**22)
y = torch.empty_like(x)
print(min(timeit.repeat(lambda: torch.sigmoid(x, out=y).mul_(x), number=50, repeat=5)) / 50 * 1000)
"""


def loop_ms(runner: Runner, torches: Sequence[TorchUnderTest]) -> list[float]:
    """The best of each, since a neighbour's use of the memory can slow a whole process."""
    commands = [each.environment.command for each in torches]
    commands = [replace(each, argv=[*each.argv, "-c", _LOOP]) for each in commands]
    rounds = [[float(runner.answer(e, "the loop")) for e in commands] for _ in range(_LOOP_ROUNDS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment")
    parser.add_argument("baseline")
    parser.add_argument("--network", action="append", choices=NETWORKS)
    parser.add_argument("--runs", type=int, default=10)
    given = parser.parse_args()
    runner = Runner(Workspace.from_environment(), PlainObserver(), "same-speed")
    with (
        opened(runner, given.environment, [], True, _SECONDS) as ours,
        opened(runner, given.baseline, [], True, _SECONDS) as theirs,
    ):
        cases = {"an element-wise loop": loop_ms(runner, [ours, theirs])}
        series = bench([ours, theirs], given.network or NETWORKS, given.runs, lambda *_: None)
    for case, timings in side_by_side(series).items():
        cases[case] = [each.mean_ms for each in timings if each and each.mean_ms]
        if len(cases[case]) < len(series):
            sys.exit(f"{case} failed. The log is {runner.log}")
    for case, (own, baseline) in cases.items():
        print(f"{case:24} {own:9.2f} ms {baseline:9.2f} ms {own / baseline:5.2f}")
    return int(any(own > baseline * MOST_RATIO for own, baseline in cases.values()))


if __name__ == "__main__":
    sys.exit(main())
