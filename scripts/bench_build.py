"""Time hipwright beside a build by hand, on one toolchain and source.

docs/internals/compiling.md has the method.

It counts the whole machine's CPU time, so nothing else may run meanwhile.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

import psutil
from bench_sample import Groups, draw
from by_hand import CORES, commands_for, configure_by_hand, runner_in, setup_by_hand, tree_by_hand
from gcc_extension import extension_failures
from same_product import differences
from same_speed import slower_cases

from hipwright.cli.progress import PlainObserver
from hipwright.compile.cmake import GENERATED
from hipwright.compile.engine import Engine
from hipwright.compile.headers import Headers
from hipwright.compile.jobs import Jobs
from hipwright.compile.objects import ObjectFile
from hipwright.compile.progress import Peak, watching_memory
from hipwright.compile.protocol import JOURNAL, read_jobs
from hipwright.files import remove
from hipwright.gpu.gfx import parse_targets
from hipwright.inside.compiling.compiler import made_at
from hipwright.pipeline import driver
from hipwright.pipeline.backends.pytorch.backend import PyTorch
from hipwright.pipeline.plan import Options, Plan, make_plans
from hipwright.process import Command
from hipwright.recipe.pin import load_pin
from hipwright.runner import Runner
from hipwright.toolchain.base import View
from hipwright.workspace import Workspace

BASELINE, COLD, QUICK, FURTHER = "by hand", "cold", "cold, quick", "further target"
WARM, UNCHANGED = "fresh tree, warm cache", "nothing changed"

PARTS = ("whole", "device", "host")


@dataclass
class Spent:
    wall: float = 0
    cpu: float = 0
    peak_bytes: int = 0

    def __add__(self, other: "Spent") -> "Spent":
        peak = max(self.peak_bytes, other.peak_bytes)
        return Spent(self.wall + other.wall, self.cpu + other.cpu, peak)


@contextmanager
def measuring() -> Iterator[Spent]:
    def busy() -> float:
        times = psutil.cpu_times()
        return times.user + times.nice + times.system

    spent, peak, started, before = Spent(), Peak(), time.monotonic(), busy()
    with watching_memory(peak):
        yield spent
    spent.wall, spent.cpu = time.monotonic() - started, busy() - before
    spent.peak_bytes = peak.bytes


def compile_each(engine: Engine, view: View, names: Sequence[str]) -> Spent:
    commands = commands_for(engine, view, names)
    with measuring() as spent, ThreadPoolExecutor(CORES) as pool:
        list(pool.map(lambda command: engine.runner.execute(command, "compiling"), commands))
    return spent


def quick_one(plan: Plan) -> Plan:
    return replace(plan, profile="quick")


class HeadersOfAWholeBuild(Headers):
    def is_worth_a_plan(self, name: str, part: str) -> bool:
        return True


def seconds_to_make(engine: Engine) -> dict[Path, float]:
    return {
        file.with_suffix(""): file.stat().st_ctime - made_at(str(file.with_suffix(""))) / 1e9
        for file in engine.directory.folders.headers.glob("*.read")
    }


class Sampled:
    def __init__(self, folder: Path, stack: ExitStack, plans: Sequence[Plan]) -> None:
        self._folder, self._stack, self._plans = folder, stack, plans
        self.groups: Groups = {}
        self.quick_groups: Groups = {}

    def _configured(self, plan: Plan) -> tuple[Engine, list[ObjectFile], Spent]:
        """The profiles share their device code, so each has a cache of its own."""
        runner = runner_in(self._folder / plan.profile)
        with measuring() as spent:
            torch = self._stack.enter_context(driver.holding(runner, plan))
            engine, objects = torch.engine, torch.run_cmake().objects
            engine.run([], [[GENERATED]])
        return engine, objects, spent

    def _configured_by_hand(self) -> tuple[Engine, View, Spent]:
        with measuring() as spent:
            torch: PyTorch = self._stack.enter_context(
                tree_by_hand(self._folder / "by-hand", self._plans[0])
            )
            view = configure_by_hand(torch)
        return torch.engine, view, spent

    def _add(self, case: str, group: dict[str, Any], spent: Spent, cpu: float) -> Spent:
        group["cpu"][case] = round(cpu)
        print(f"{case}, {group['name']}: {cpu:.0f} s of CPU in a whole build", file=sys.stderr)
        return Spent(cpu / CORES, cpu, spent.peak_bytes)

    def _compile_by_hand(self, engine: Engine, view: View) -> Iterator[Spent]:
        for group in self.groups.values():
            names = [name for singles in group["by_hand"].values() for name in singles]
            spent = compile_each(engine, view, names)
            yield self._add(BASELINE, group, spent, spent.cpu * group["weight"])

    def _compile(
        self, case: str, engine: Engine, objects: Sequence[ObjectFile], groups: Groups
    ) -> Iterator[Spent]:
        journal = engine.runner.folder / JOURNAL
        headers = HeadersOfAWholeBuild(
            engine.directory, engine.compilers, [wanted.name for wanted in objects], engine.disk_gib
        )
        costs, making = engine.costs_of(objects), {}

        def share(name: str) -> float:
            """A header costs each of its files the same."""
            links = (link for part in PARTS for link in headers.chain(name, part).items())
            return sum(making.get(file, 0) / len(header.objects) for file, header in links)

        with engine.supervised(costs, headers):
            for group in groups.values():
                before, planning = len(read_jobs(journal)), time.process_time()
                spent = compile_each(engine, engine.compiling_view(), group["sample"])
                planning = time.process_time() - planning
                jobs = read_jobs(journal)[before:]
                missed = [job.object.removeprefix("build/") for job in jobs if job.passes]
                others = sum(job.other_cpu_seconds for job in jobs)
                new = {k: v for k, v in seconds_to_make(engine).items() if k not in making}
                # The jobs' sum also holds tries that fell back, which are a file's own cost.
                in_headers = min(others, sum(new.values()))
                making |= {k: in_headers * v / sum(new.values()) for k, v in new.items()}
                own = spent.cpu - planning - in_headers
                shares = sum(map(share, missed))
                by_count = group["objects"] / len(group["sample"])
                weight = group["weight"] if missed else by_count
                yield self._add(case, group, spent, own * weight + shares * by_count + planning)

    def run(self, size: int, seed: int, only_cold: bool) -> tuple[dict[str, Spent], list[str]]:
        engine, objects, cold = self._configured(self._plans[0])
        self.groups = draw(engine, objects, size, seed)
        by_hand, view, baseline = self._configured_by_hand()
        cases = {BASELINE: baseline, COLD: cold}
        turns = {
            BASELINE: self._compile_by_hand(by_hand, view),
            COLD: self._compile(COLD, engine, objects, self.groups),
        }
        if not only_cold:
            lean, fewer, cases[QUICK] = self._configured(quick_one(self._plans[0]))
            self.quick_groups = draw(lean, fewer, size, seed)
            turns[QUICK] = self._compile(QUICK, lean, fewer, self.quick_groups)
            other, others, cases[FURTHER] = self._configured(self._plans[1])
            turns[FURTHER] = self._compile(FURTHER, other, others, self.groups)
        # The cases take turns, since a machine's speed drifts.
        for spent in zip_longest(*turns.values(), fillvalue=Spent()):
            cases = {case: cases[case] + more for case, more in zip(turns, spent, strict=True)}
        return cases, [
            f"{Path(name).name}: {line}"
            for group in self.groups.values()
            for name, singles in group["by_hand"].items()
            for line in differences(
                engine.directory.host_path(name), *map(by_hand.directory.host_path, singles)
            )
        ]


def timed_build(runner: Runner, pin: str, plan: Plan) -> tuple[Spent, dict[str, Any]]:
    flags = ["--pin", pin, "--gfx", str(plan.targets[0]), "--until", "package", "--json"]
    flags += ["--profile", plan.profile, *(f"--python={python}" for python in plan.pythons)]
    command = Command(
        [sys.executable, "-m", "hipwright", "build", *flags],
        os.environ | {"HIPWRIGHT_HOME": str(runner.workspace.root)},
    )
    with measuring() as spent:
        answer = runner.answer(command, "hipwright")
    return spent, json.loads(answer)


def with_real_ending(folder: Path, pin: str, plan: Plan, cases: dict[str, Spent]) -> None:
    """With the cache of a finished build, a whole one is quick, and shows what linking costs."""
    runner = runner_in(folder / "warm", "cache")
    cases[WARM], summary = timed_build(runner, pin, plan)
    jobs = read_jobs(Path(summary["log"]).with_name(JOURNAL))
    seconds = sum(stage["seconds"] for stage in summary["stages"] if stage["name"] == "package")
    for stage in summary["stages"]:
        if stage["name"] != "compile":
            continue
        end = stage["started"] + stage["seconds"]
        seconds += end - max(job.started + job.seconds for job in jobs if job.started < end)
    print(f"linking and packaging the {plan.profile} wheel: {seconds:.0f} s", file=sys.stderr)
    for case in cases.keys() - {WARM}:
        cases[case] += Spent(seconds, seconds)
    times = [timed_build(runner, pin, plan)[0] for _ in range(5)]
    cases[UNCHANGED] = sorted(times, key=lambda spent: spent.wall)[len(times) // 2]


def whole(folder: Path, pin: str, plans: Sequence[Plan]) -> tuple[dict[str, Spent], list[str]]:
    cases, runner = {}, runner_in(folder / "hipwright")
    with (
        measuring() as cases[BASELINE],
        tree_by_hand(folder / "by-hand", plans[0]) as by_hand,
    ):
        setup_by_hand(by_hand, "bdist_wheel")
    cases[COLD], summary = timed_build(runner, pin, plans[0])
    cases[QUICK], _ = timed_build(runner_in(folder / "quick"), pin, quick_one(plans[0]))
    cases[FURTHER], _ = timed_build(runner, pin, plans[1])
    tree = Path(summary["builds"][0]["tree"])
    remove(tree.parent)
    cases[WARM], _ = timed_build(runner, pin, plans[0])
    cases[UNCHANGED], _ = timed_build(runner, pin, plans[0])
    libraries = (by_hand.context.folders.tree / "torch/lib").glob("*.so")
    return cases, [
        line
        for library in libraries
        for line in differences(tree / "torch/lib" / library.name, library)
    ]


def wheels_of(plan: Plan) -> list[Path]:
    wheels = Workspace.from_environment().root / "wheels"
    return list(wheels.glob(f"{plan.folder_name}/**/torch-*.whl"))


def tried_beside(baseline: str, plan: Plan) -> list[str]:
    if not (wheels := wheels_of(plan)):
        sys.exit("--baseline: build the release wheel first.")
    runner = Runner(Workspace.from_environment(), PlainObserver(), "benchmark")
    wheel = str(max(wheels, key=os.path.getmtime))
    print(f"comparing {wheel} with {baseline}", file=sys.stderr)
    return [*slower_cases(runner, wheel, baseline), *extension_failures(runner, wheel)]


def show(cases: dict[str, Spent], groups: dict[str, Groups], found: list[str]) -> None:
    rows = {
        case: asdict(spent) | {"ratio": spent.wall / cases[BASELINE].wall}
        for case, spent in cases.items()
    }
    print(json.dumps({"cases": rows, **groups, "differences": found}, indent=2))
    for case, row in rows.items():
        line = "{:24} {ratio:6.3f} {wall:8.1f} s wall {cpu:8.1f} s CPU {:5.1f} GiB"
        print(line.format(case, row["peak_bytes"] / 2**30, **row), file=sys.stderr)
    print("\n".join(found) or "The product is the same.", file=sys.stderr)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pin", default="2.6.0-debian")
    parser.add_argument("--gfx", nargs=2, default=["gfx906", "gfx803"], help="first and further")
    parser.add_argument("--sample", type=int, default=8, help="files from each group")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--python", nargs=1, default=[], help="that of the wheel which was built")
    parser.add_argument(
        "--only-cold", action="store_true", help="sample neither `quick` nor a further target"
    )
    parser.add_argument("--whole", action="store_true", help="whole builds, which take hours")
    parser.add_argument(
        "--baseline",
        help="a wheel or a Python with a torch that g++ built. With it, the release wheel's speed"
        " is compared, and it has to take an extension by g++",
    )
    flags = parser.parse_args()
    pin = load_pin(flags.pin)
    plans = make_plans(
        pin, parse_targets(flags.gfx), False, pin.toolchain, Options(jobs=Jobs(CORES, "cores"))
    )
    groups: dict[str, Groups] = {"groups": {}, "quick_groups": {}}
    built = [candidate for candidate in (plans[0], quick_one(plans[0])) if wheels_of(candidate)]
    found = tried_beside(flags.baseline, plans[0]) if flags.baseline else []
    with (
        tempfile.TemporaryDirectory(dir=Workspace.from_environment().area("trees")) as name,
        ExitStack() as stack,
    ):
        if flags.whole:
            cases, differing = whole(Path(name), flags.pin, plans)
            found += differing
        else:
            sampled = Sampled(Path(name), stack, plans)
            cases, differing = sampled.run(flags.sample, flags.seed, flags.only_cold)
            found += differing
            groups = {"groups": sampled.groups, "quick_groups": sampled.quick_groups}
            if built:
                plan = replace(built[0], pythons=tuple(flags.python))
                try:
                    with_real_ending(Path(name), flags.pin, plan, cases)
                except BaseException:
                    show(cases, groups, found)
                    raise
            else:
                print("Build the wheel first, to have linking and the warm cases.", file=sys.stderr)
    show(cases, groups, found)
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
