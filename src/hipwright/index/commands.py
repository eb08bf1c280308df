"""Install commands that PyPI's torch cannot win.

pip gives no index priority over another: it takes the highest version that it finds anywhere.
So each wheel is asked for by its whole version, whose local part PyPI does not accept in uploads.
A wheel with no local part is asked for by its address.
"""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from hipwright.index.listing import Listing, Published


@dataclass(frozen=True)
class Install:
    python: str
    """A wheel tag, such as cp313."""
    pip: str
    uv: str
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


def _selections(wheels: Sequence[Listing]) -> Iterator[list[Listing]]:
    """The newest that agree, and then an older torch for each companion that was left out."""
    others = [each for each in wheels if each.project != "torch"]
    torches = [each for each in wheels if each.project == "torch"]
    covered: set[str] = set()
    for torch in [[each] for each in sorted(torches, key=lambda each: each.version)[::-1]] or [[]]:
        chosen = _newest_that_agree(torch + others)
        if new := {each.project for each in chosen} - covered:
            covered |= new
            yield chosen


def run_command(published: Sequence[Published]) -> str | None:
    """Only a torch that hipwright built says which environment it needs."""
    ours = [each for each in published if each.listing.project == "torch" and each.listing.build]
    words = ["hipwright", "run", "--index", published[0].index_url, "--", "python"]
    return shlex.join(words) if ours else None


def install_commands(published: Sequence[Published]) -> list[Install]:
    """For wheels of one index, pairs of commands for each Python that they are for."""
    wheels, index_url = [each.listing for each in published], published[0].index_url
    addresses = {each.listing.name: each.url for each in published}

    def requirement(wheel: Listing) -> str:
        if wheel.version.local:
            return f"{wheel.project}=={wheel.version}"
        return f"{wheel.project} @ {addresses[wheel.name]}#sha256={wheel.sha256}"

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
        for chosen in _selections(fitting):
            words = list(map(requirement, chosen))
            if chosen[0].project != "torch" and any(map(_on_torch, chosen)):
                words.insert(0, "--no-deps")
            pip = shlex.join(["pip", "install", "--extra-index-url", index_url, *words])
            uv = shlex.join(["uv", "pip", "install", "--index", index_url, *words])
            commands.append(Install(python, pip, uv, [each.project for each in chosen]))
    return commands
