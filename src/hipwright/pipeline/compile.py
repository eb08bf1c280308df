"""The compile stage."""

import fnmatch
from collections.abc import Callable, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from hipwright.errors import BadInput, BuildFailed, nearest
from hipwright.files import text_of
from hipwright.pipeline import ninja
from hipwright.pipeline.launcher import OBJECTS
from hipwright.pipeline.leftovers import remove_misled_objects
from hipwright.pipeline.ninja import Object
from hipwright.pipeline.plan import Plan
from hipwright.pipeline.site import Site
from hipwright.pipeline.stages import Done
from hipwright.source.hipify import cuda_origin
from hipwright.source.outputs import COMPILE
from hipwright.wheels.verify import Verdict, check_code

Farm = Callable[[Site, Sequence[Object], Sequence[str]], None]
"""Has other machines compile some objects, which some ninja targets name, into the cache."""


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


def _run_ninja(
    site: Site, objects: Sequence[Object], rounds: Sequence[Sequence[str]], farm: Farm | None
) -> list[Object]:
    """Returns the objects that were due."""
    due = to_do = ninja.pending(site, objects, rounds[-1])
    jobs = site.plan.jobs
    with site.sources.tree.being_built(COMPILE):
        if farm and to_do:
            farm(site, to_do, rounds[0])
            to_do = ninja.pending(site, objects, rounds[-1])
        site.runner.note(f"{len(to_do)} files to compile, {jobs.count} at a time: {jobs.reason}")
        ninja.run(site, to_do, rounds)
    return due


def _make(
    site: Site, objects: Sequence[Object], rounds: Sequence[Sequence[str]], farm: Farm | None
) -> None:
    """`objects` are all of the build's."""
    made = {each["object"] for each in _run_ninja(site, objects, rounds, farm)}
    # Only now is it known which files the generators write without declaring them.
    if remove_misled_objects(site, [each for each in objects if each["object"] not in made]):
        _run_ninja(site, objects, rounds, farm)
    # After a failure it stays, for the run that resumes.
    site.runner.discard(site.folders.box)


def _check_code(site: Site, objects: Sequence[Object]) -> None:
    verdict = Verdict()
    for each in objects:
        if each["kind"] == "hip":
            with site.host_path(each["object"]).open("rb") as stream:
                check_code(each["source"], stream, site.plan.targets, verdict)
    if verdict.problems:
        raise BuildFailed(f"the compiler exited 0, but {verdict.problems[0]}")


def compile_only(
    site: Site, objects: Sequence[Object], wanted: Sequence[Object], farm: Farm | None
) -> list[Path]:
    # With no target, ninja would build them all.
    if wanted:
        _make(site, objects, [[each["object"] for each in wanted]], farm)
    _check_code(site, wanted)
    return [site.host_path(each["object"]) for each in wanted]


def files_read(site: Site, objects: Sequence[Object]) -> list[str]:
    """The files of the tree that went into some objects."""
    if not objects:
        return []
    query = ["ninja", "-t", "deps", *(each["object"] for each in objects)]
    listing = site.runner.answer(site.view.within(site.folders.build).command(*query), "ninja")
    return site.in_tree(line.strip() for line in listing.splitlines() if line.startswith(" "))


def compile_all(site: Site, configured: dict[str, Any], farm: Farm | None) -> Done:
    # With links in the same round, ninja would order the objects by their library's depth.
    _make(site, configured["objects"], [[OBJECTS], []], farm)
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
