"""From the build task's flags to plans."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from hipwright.cli.arguments import choice, count, existing_file, required
from hipwright.cli.output import tell
from hipwright.compiler.jobs import LIGHT_JOB_GIB, Jobs, choose_jobs, resources
from hipwright.errors import BadInput
from hipwright.files import user_path
from hipwright.pipeline import rebuild
from hipwright.pipeline.plan import (
    HOST_FLAGS,
    STAGES,
    AutomaticRevision,
    Plan,
    choose_toolchain,
    make_plans,
    source_override,
)
from hipwright.pipeline.storage import shared_cache
from hipwright.portable.python import version_named
from hipwright.recipe.catalog import PINS
from hipwright.recipe.gfx import parse_targets
from hipwright.recipe.package import choose_companions
from hipwright.recipe.pin import Pin, load_pin
from hipwright.recipe.pin_choice import sibling_notes
from hipwright.workspace import GIB

_SIZE = re.compile(r"(\d{1,9}(?:\.\d{1,9})?) ?(?:([MGT])(?:i?B)?)?", re.I | re.ASCII)
_LEAST_MEMORY = GIB // 4
_IN_A_MANIFEST = ("gfx", "fat", "profile", "revision", "commit", "until", "only")


def _memory(text: str | None) -> int | None:
    if text is None:
        return None
    found = _SIZE.fullmatch(text.strip())
    size = float(found[1]) * 1024 ** ("MGT".index((found[2] or "G").upper()) + 2) if found else 0
    if size < _LEAST_MEMORY:
        raise BadInput(f"--max-memory must be 256M or more, such as 12G or 1500M, not '{text}'")
    return int(size)


def jobs_from(flags: Mapping[str, Any]) -> Jobs:
    limit = _memory(flags.get("max_memory"))
    for name, value in (("--jobs", flags.get("jobs")), ("MAX_JOBS", os.environ.get("MAX_JOBS"))):
        if number := count(name, value or None):
            return Jobs(number, f"{name} says so", limit)
    return choose_jobs(resources(), LIGHT_JOB_GIB, limit)


def _revision(flags: Mapping[str, Any]) -> dict[str, Any]:
    if (flags.get("revision") or "").lower() != "auto":
        return {"revision": count("--revision", flags.get("revision")) or 1}
    folders = (user_path(flags["out"]),) if flags.get("out") else ()
    return {"automatic_revision": AutomaticRevision(folders)}


def _plans(pin: Pin, flags: Mapping[str, Any], last_stage: str) -> list[Plan]:
    cards = parse_targets(flags.get("gfx") or [], tell)
    toolchain = choose_toolchain(pin, flags.get("toolchain"), flags.get("image"))
    plans = make_plans(
        pin,
        cards,
        bool(flags.get("fat")),
        toolchain.with_packages(pin.system_packages),
        jobs_from(flags),
        profile=choice("profile", flags.get("profile") or "release", list(HOST_FLAGS)),
        **_revision(flags),
        source=source_override(flags.get("source")),
        commit=flags.get("commit"),
        until=choice(
            "stage", flags.get("until") or last_stage, STAGES[: STAGES.index(last_stage) + 1]
        ),
        only=tuple(flags.get("only") or ()),
        allow_other_versions=bool(flags.get("allow_other_versions")),
        allow_missing_kernels=bool(flags.get("allow_missing_kernels")),
        simulate=not flags.get("no_simulate"),
        strict_features=bool(flags.get("strict_features")),
        speedups=not flags.get("no_speedups"),
        cache=shared_cache(flags.get("cache"), bool(flags.get("cache_read_only"))),
        companions=choose_companions(pin, flags.get("with_") or ()),
        pythons=tuple(dict.fromkeys(map(version_named, flags.get("python") or ()))),
    )
    for flag, given in (("--with", plans[0].companions), ("--python", plans[0].pythons)):
        if given and not plans[0].reaches("package"):
            raise BadInput(
                f"{flag} needs a torch wheel", "Leave out --only, and --until before package."
            )
    for note in sibling_notes(pin, cards):
        tell(note)
    if plans[1:] and [each.strip().lower() for each in flags["gfx"]] == ["auto"]:
        targets = " and ".join(str(each.targets[0]) for each in plans)
        tell(f"This machine has {targets} cards. --fat makes one wheel that serves them all.")
    return plans


def _plans_from_manifest(flags: Mapping[str, Any], last_stage: str) -> list[Plan]:
    for name in filter(flags.get, _IN_A_MANIFEST):
        raise BadInput(f"--{name} does not go with --from-manifest, which rebuilds a whole wheel")
    path = existing_file("--from-manifest", flags["from_manifest"])
    content = rebuild.read_any(path)
    kept = None if flags.get("pin") else rebuild.kept_pin(content, path)
    pin = kept[0] if kept else load_pin(flags.get("pin") or content["pin"])
    origin, needs = content["source"], content.get("needs")
    pythons = [str(needs.get("python"))] if isinstance(needs, dict) and "runtime" in needs else []
    moved = origin.get("kind") == "git" and origin.get("url") != pin.source.git
    flags = {
        **flags,
        "gfx": list(map(str, content["targets"])),
        "fat": True,
        "python": flags.get("python") or pythons,
        "profile": content["profile"],
        "revision": content["version"].rpartition(".")[2],
        "commit": origin.get("commit") if origin.get("commit") != pin.source.commit else None,
        "source": flags.get("source") or (origin["url"] if moved and kept else None),
        "no_speedups": flags.get("no_speedups") or content.get("speedups") is False,
    }
    return [
        replace(each, patches=kept[1]) if kept else each for each in _plans(pin, flags, last_stage)
    ]


def plans_from(flags: Mapping[str, Any], last_stage: str) -> list[Plan]:
    if flags.get("from_manifest"):
        return _plans_from_manifest(flags, last_stage)
    hint = f"The pins are {', '.join(PINS.entries())}."
    return _plans(load_pin(required("--pin", flags.get("pin"), hint)), flags, last_stage)
