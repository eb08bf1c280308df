"""The tree that is built in.

Sources are checked out, patched and hipified in a scratch folder. Only files that differ then
move into the tree, so it is never half patched, and ninja rebuilds no more than it must.
"""

import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from hipwright.errors import BadInput
from hipwright.files import Record, remove
from hipwright.source.snapshot import Seen, copy_file, files_in, look, stamp_of

FORMAT = 1
# An sdist comes with these, and setuptools writes them again in each build.
_REWRITTEN = re.compile(r"[^/]\.egg-info/")


class _File(NamedTuple):
    content: str
    stamp: str
    clean: str | None
    """The content as hipwright made it. Anything else is a hand edit."""
    base: str | None
    """The content before hipify. A hand edit stays valid while this stays the same."""


class Tree:
    def __init__(
        self, folder: Path, state_file: Path, generated: Collection[str] | None = None
    ) -> None:
        """Look at a tree. `generated` names files that a later step writes, so it ignores them."""
        self.folder = folder
        self._record = Record(state_file, FORMAT)
        state = self._record.content
        self._generated = list(state.get("generated", []) if generated is None else generated)
        self._ignored = {"build", *self._generated}
        for name in set(state.get("generated", [])) - self._ignored:
            remove(folder / name)
        self._files = {name: _File(*each) for name, each in state.get("files", {}).items()}
        self._outputs: list[str] | None = state.get("outputs")
        self.is_whole = bool(self._files) and "incoming" not in state
        folder.mkdir(parents=True, exist_ok=True)
        self._saved = (
            None if "incoming" in state else self._state({}) | {"generated": state.get("generated")}
        )
        self._scan(state.get("incoming", {}))

    def _scan(self, incoming: dict[str, list[str]]) -> None:
        present = set(files_in(self.folder, self._ignored))
        for name in set(self._files) - present:
            was_added_by_hand = self._files.pop(name).clean is None
            self.is_whole = self.is_whole and was_added_by_hand
        # After a build that was killed, there is no telling its outputs from added files.
        added = set() if self._outputs is None else present - set(self._outputs)
        for name in added | (present & {*self._files, *incoming}):
            known = self._files.get(name, _File("", "", None, None))
            is_same = known.stamp == stamp_of(f"{self.folder}/{name}") or _REWRITTEN.search(name)
            if is_same and name not in incoming:
                continue
            seen = look(self.folder / name, Seen(known.content, known.stamp))
            if name in incoming and seen.content == incoming[name][0]:
                known = known._replace(clean=seen.content, base=incoming[name][1])
            elif seen.content != known.content:
                seen = self._touched(name, seen.content)
            self._files[name] = known._replace(content=seen.content, stamp=seen.stamp)
        if self._outputs is None:
            self._outputs = sorted(present - set(self._files))

    def _touched(self, name: str, content: str) -> Seen:
        """Give a changed file a new time, which is all that ninja goes by."""
        os.utime(self.folder / name, follow_symlinks=False)
        return Seen(content, stamp_of(self.folder / name))

    def _state(self, further: Mapping[str, object]) -> dict[str, object]:
        state = {"format": FORMAT, "files": dict(self._files), "outputs": self._outputs}
        return {**state, "generated": self._generated, **further}

    def save(self, **further: object) -> None:
        state = self._state(further)
        self._record.save(state, state != self._saved)
        self._saved = state

    @property
    def edits(self) -> dict[str, str]:
        """The files that were edited or added by hand, with their digests."""
        files = sorted(self._files.items())
        return {name: each.content for name, each in files if each.content != each.clean}

    @property
    def content(self) -> dict[str, str]:
        return {name: each.content for name, each in self._files.items()}

    def lay_edits_over(self, scratch: Path, before: Mapping[str, Seen]) -> None:
        """Copy hand edits into the scratch folder, so that hipify sees them."""
        for name in self.edits:
            if name in before or self._files[name].base is None:
                copy_file(self.folder / name, scratch / name)

    def update(self, scratch: Path, before: Mapping[str, Seen], after: Mapping[str, Seen]) -> None:
        """Take over the scratch folder's files. `before` is from before hand edits and hipify."""
        edits = self.edits
        wanted = {name: seen.content for name, seen in after.items() if name not in self._ignored}
        bases = wanted | {name: before[name].content for name in wanted if name in before}
        kept = set()
        for name in edits:
            base = self._files[name].base
            if bases.get(name) != base and (base or name in before):
                raise BadInput(
                    f"{self.folder / name} was edited by hand, and its source has changed since",
                    "Nothing was overwritten. Move your edit into a patch or a --source clone, "
                    "delete that file, and run again.",
                )
            if base and name not in before:
                kept.add(name)
        current = self.content
        changed = [
            name for name in wanted if wanted[name] != current.get(name) and name not in kept
        ]
        self.save(
            incoming={name: [wanted[name], bases[name]] for name in changed if name not in edits}
        )
        for name in set(self._files) - set(wanted) - set(edits):
            remove(self.folder / name)
            del self._files[name]
        for name in changed:
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.is_dir() and not path.is_symlink():
                remove(path)
            (scratch / name).replace(path)
            known = self._files.get(name, _File("", "", None, None))
            self._files[name] = _File(*self._touched(name, wanted[name]), known.clean, known.base)
        for name in set(wanted) - set(edits):
            self._files[name] = self._files[name]._replace(clean=wanted[name], base=bases[name])
        self.is_whole = True
        self.save()

    @contextmanager
    def being_built(self) -> Iterator[Callable[[], None]]:
        """Files that appear once the yielded function is called are outputs, and not hand edits."""
        has_begun = False

        def begin() -> None:
            nonlocal has_begun
            has_begun = True
            self.save(outputs=None)

        try:
            yield begin
        finally:
            if has_begun:
                present = set(files_in(self.folder, self._ignored))
                self._outputs = sorted(present - set(self._files))
                self.save()

    def remove_built_libraries(self) -> None:
        """PyTorch installs into its own tree, and packages whatever it finds there."""
        for name in self._outputs or ():
            if re.search(r"\.(a|so[\d.]*)$", name):
                remove(self.folder / name)
