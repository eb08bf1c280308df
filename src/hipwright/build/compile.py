"""The compile stage."""

import fnmatch
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from hipwright.build.costs import Cost, expected_costs
from hipwright.build.graph import Graph
from hipwright.build.headers import Headers
from hipwright.build.launcher import OBJECTS
from hipwright.build.plan import Plan
from hipwright.build.progress import Estimate, object_in
from hipwright.build.schedule import best_order
from hipwright.build.site import Site
from hipwright.build.stages import Done
from hipwright.build.supervisor import Supervisor, supervising
from hipwright.errors import BadInput, BuildFailed, nearest
from hipwright.files import text_of, write_text
from hipwright.source.hipify import cuda_origin
from hipwright.wheels.verify import Verdict, check_code
from hipwright.workspace import GIB

Object = dict[str, str]


def _matches(source: str, glob: str) -> bool:
    """A glob can name the whole path or its end, and the CUDA file that a source was made from."""
    patterns = (glob.removeprefix("./"), f"*/{glob}")
    names = (source, cuda_origin(source))
    return any(fnmatch.fnmatchcase(name, pattern) for name in names for pattern in patterns)


def select(plan: Plan, objects: Sequence[Object]) -> list[Object]:
    if not plan.only:
        return list(objects)
    for glob in plan.only:
        if not (plan.is_probe or any(_matches(each["source"], glob) for each in objects)):
            stems = {PurePosixPath(each["source"]).name.partition(".")[0] for each in objects}
            meant = nearest(PurePosixPath(glob).name.strip("*").partition(".")[0], stems)
            raise BadInput(
                f"--only '{glob}' matches no source of this build", f"Did you mean '*{meant}*'?"
            )
    return [each for each in objects if any(_matches(each["source"], glob) for glob in plan.only)]


def require_room(site: Site, objects: Sequence[Object], wanted: Sequence[Object]) -> None:
    """The pin states the room for a whole build, so scale it by what is still to be compiled."""
    missing = sum(not site.host_path(each["object"]).exists() for each in wanted)
    site.runner.workspace.require_room(
        site.plan.pin.disk_gib * missing / len(objects), "this build"
    )


def _put_in_order(site: Site, costs: Mapping[str, Cost]) -> None:
    jobs, file = site.plan.jobs, site.folders.build / "build.ninja"
    if len(costs) > jobs.count:
        graph = Graph(text_of(file.read_bytes()))
        graph.reorder(best_order(costs, jobs.count, jobs.room()))
        write_text(file, str(graph))


def _ninja(site: Site, objects: Sequence[Object], rounds: Sequence[Sequence[str]]) -> None:
    plan, runner = site.plan, site.runner
    view = site.view.adding(NINJA_STATUS="[%f/%t] ").within(site.folders.build)
    start = ["ninja", "-j", str(plan.jobs.count)]
    steps = runner.answer(view.command(*start, "-n", "--", *rounds[-1]), "ninja")
    pending = set(map(object_in, steps.splitlines()))
    to_do = [each for each in objects if each["object"] in pending]
    costs = expected_costs(to_do, site.records, int(plan.pin.job_memory_gib * GIB)) if to_do else {}
    _put_in_order(site, costs)
    estimate = Estimate(runner.observer, {name: each.seconds for name, each in costs.items()})
    headers = Headers(site, costs) if plan.speedups else None
    runner.note(f"{len(to_do)} files to compile, {plan.jobs.count} at a time: {plan.jobs.reason}")

    def follow(line: str) -> None:
        if name := object_in(line):
            estimate.finished(name)
            if headers:
                headers.finished(name)

    # After a failure ninja waits for its other jobs, which can take minutes. Only a build that
    # will be resumed has a use for them.
    end_at = "FAILED: " if plan.is_probe else None
    runner.discard(site.folders.headers)
    try:
        with supervising(Supervisor(runner, plan.jobs, costs, headers), site.folders.admission):
            for targets in rounds:
                runner.execute(view.command(*start, "--", *targets), "compiling", follow, end_at)
    finally:
        runner.discard(site.folders.headers)


def _check_code(site: Site, objects: Sequence[Object]) -> None:
    verdict = Verdict()
    for each in objects:
        if each["kind"] == "hip":
            with site.host_path(each["object"]).open("rb") as stream:
                check_code(each["source"], stream, site.plan.targets, verdict)
    if verdict.problems:
        raise BuildFailed(f"the compiler exited 0, but {verdict.problems[0]}")


def compile_only(site: Site, objects: Sequence[Object]) -> list[Path]:
    # With no target, ninja would build them all.
    if objects:
        _ninja(site, objects, [[each["object"] for each in objects]])
    _check_code(site, objects)
    return [site.host_path(each["object"]) for each in objects]


def files_read(site: Site, objects: Sequence[Object]) -> list[str]:
    """The files of the tree that went into some objects."""
    if not objects:
        return []
    query = ["ninja", "-t", "deps", *(each["object"] for each in objects)]
    listing = site.runner.answer(site.view.within(site.folders.build).command(*query), "ninja")
    return site.in_tree(line.strip() for line in listing.splitlines() if line.startswith(" "))


def compile_all(site: Site, configured: dict[str, Any]) -> Done:
    # With links in the same round, ninja would order the objects by their library's depth.
    _ninja(site, configured["objects"], [[OBJECTS], []])
    paths = [each["object"] for each in configured["objects"]] + configured["libraries"]
    # CMake also describes targets that are not part of the default build.
    return Done([path for path in map(site.host_path, paths) if path.exists()])


def write_messages(site: Site, objects: Sequence[Object], log: Path) -> None:
    """Add every object's messages to a log, whichever run or cache they came from."""
    with log.open("a", encoding="utf-8", errors="replace") as stream:
        for number, each in enumerate(objects, 1):
            file = site.host_path(each["object"] + ".messages")
            if file.exists() and (messages := text_of(file.read_bytes()).rstrip("\n")):
                language = "HIPCC" if each["kind"] == "hip" else "CXX"
                stream.write(
                    f"[{number}/{len(objects)}] Building {language} object {each['object']}\n"
                )
                stream.write(site.runner.redact(messages) + "\n")
