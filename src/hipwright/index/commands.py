"""Install commands that PyPI's torch cannot win.

pip gives no index priority over another: it takes the highest version that it finds anywhere.
So each wheel is asked for by its whole version, whose local part PyPI does not accept in uploads.
A wheel with no local part is asked for by its address.
"""

import json
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from hipwright.index.listing import RUNTIME, Listing, Published

_UV_INDEX = "hipwright"


@dataclass(frozen=True)
class Install:
    python: str
    """A wheel tag, such as cp313."""
    pip: str
    uv: str
    uv_project: str
    """The lines for a project's pyproject.toml."""
    projects: list[str]


def _on_torch(wheel: Listing) -> list[Requirement]:
    wanted = map(Requirement, wheel.requires)
    return [each for each in wanted if canonicalize_name(each.name) == "torch"]


def _newest_that_agree(wheels: Sequence[Listing]) -> list[Listing]:
    """The newest torch, and the newest of each other project that accepts it."""
    chosen: dict[str, Listing] = {}
    for wheel in sorted(wheels, key=lambda each: (each.project == "torch", each.version))[::-1]:
        torch = chosen.get("torch")
        if not torch or all(
            each.specifier.contains(torch.version, prereleases=True) for each in _on_torch(wheel)
        ):
            chosen.setdefault(wheel.project, wheel)
    return list(chosen.values())


def _requirements(chosen: Sequence[Listing]) -> dict[str, str]:
    """The version of each project that has to come from the index."""
    versions = {str(each.project): str(each.version) for each in chosen}
    return versions | {name: each for name, each in chosen[0].pinned.items() if name == RUNTIME}


def _label(wheel: Listing) -> str | None:
    found = re.search(r"\.by\.(.+?)\.gfx", wheel.version.local or "")
    return found[1] if found else None


def _selections(wheels: Sequence[Listing]) -> Iterator[list[Listing]]:
    """The newest that agree, and then an older torch for each companion that was left out."""
    torches = [each for each in wheels if each.project == "torch"]
    # The runtime is no companion: a torch says itself which one it needs, if any.
    others = [each for each in wheels if each.project not in ("torch", RUNTIME)]
    if not (torches or others):
        others = list(wheels)
    covered: set[str] = set()
    # Of two builds of a version, pip takes the manylinux one, which brings its runtime.
    torches.sort(key=lambda each: (each.version, RUNTIME in each.pinned), reverse=True)
    for torch in [[each] for each in torches] or [[]]:
        chosen = _newest_that_agree(torch + others)
        if new := _requirements(chosen).keys() - covered:
            covered |= new
            yield chosen


def run_command(published: Sequence[Published]) -> str | None:
    """Only a torch that hipwright built says which environment it needs."""
    ours = [each for each in published if each.listing.project == "torch" and each.listing.build]
    words = ["hipwright", "run", "--index", published[0].index_url, "--", "python"]
    return shlex.join(words) if ours else None


def _uv_project(requirements: dict[str, str], index_url: str) -> str:
    """`explicit` keeps uv from asking this index for any other package."""
    return "\n".join(
        [
            "[project]",
            f"dependencies = {json.dumps(list(requirements.values()))}",
            "",
            "[tool.uv.sources]",
            *(
                f'{name} = {{ index = "{_UV_INDEX}" }}'
                for name, requirement in requirements.items()
                if " @ " not in requirement
            ),
            "",
            "[[tool.uv.index]]",
            f'name = "{_UV_INDEX}"',
            f"url = {json.dumps(index_url, ensure_ascii=False)}",
            "explicit = true",
        ]
    )


def _install(python: str, chosen: Sequence[Listing], published: Sequence[Published]) -> Install:
    index_url, addresses = published[0].index_url, {e.listing.name: e.url for e in published}
    wanted = {name: f"{name}=={version}" for name, version in _requirements(chosen).items()}
    for wheel in chosen:
        if not wheel.version.local:
            address = f"{addresses[wheel.name]}#sha256={wheel.sha256}"
            wanted[wheel.project] = f"{wheel.project} @ {address}"
    words = list(wanted.values())
    if chosen[0].project != "torch" and any(map(_on_torch, chosen)):
        words.insert(0, "--no-deps")
    pip = shlex.join(["pip", "install", "--extra-index-url", index_url, *words])
    uv = shlex.join(["uv", "pip", "install", "--index", index_url, *words])
    return Install(python, pip, uv, _uv_project(wanted, index_url), list(wanted))


def by_command(commands: Iterable[Install]) -> list[tuple[list[str], Install]]:
    """Each command once, with the Pythons that it is for. The installer picks the file."""
    same: dict[str, list[Install]] = {}
    for each in commands:
        same.setdefault(each.pip, []).append(each)
    return [([each.python for each in group], group[0]) for group in same.values()]


def install_commands(published: Sequence[Published]) -> list[Install]:
    """For wheels of one index, the commands for each Python that they are for."""
    wheels = [each.listing for each in published]
    leading = [each for each in wheels if each.project == "torch"] or wheels
    commands = []
    for python in sorted({tag.interpreter for each in leading for tag in each.tags}):
        fitting = [
            each
            for each in wheels
            if any(
                tag.interpreter == python or (each not in leading and tag.abi in ("none", "abi3"))
                for tag in each.tags
            )
        ]
        # A fork shares an index with stock torch, and neither is the other's upgrade.
        for label in sorted(set(map(_label, fitting)), key=lambda each: each or ""):
            own = [each for each in fitting if _label(each) == label]
            commands += [_install(python, each, published) for each in _selections(own)]
    return commands
