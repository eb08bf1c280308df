"""The precompiled headers of one run. Each is planned and made only when jobs miss the cache."""

import shutil
from collections import Counter
from collections.abc import Collection
from functools import cached_property

from hipwright.compiler.graph import Compilation, Graph
from hipwright.compiler.includes import Tree
from hipwright.compiler.precompile import Precompiled, choose_headers, switches_of
from hipwright.files import digest, text_of, write_text
from hipwright.pipeline.context import BuildContext
from hipwright.pipeline.launcher import compilations
from hipwright.workspace import GIB

_COST_IN_PARSES = {"gcc": 4.0, "clang": 1.5}
"""What making a header costs. Writing gcc's takes three times as long as parsing it."""
_ROOM_TO_LEAVE_GIB = 2


class Headers:
    def __init__(self, context: BuildContext, pending: Collection[str], share: float = 1) -> None:
        """`share` is the part of the pending objects that this machine will compile."""
        self._context, self._pending, self._share = context, set(pending), share
        self._tree = Tree(context.folders.tree, context.view.path(context.folders.tree))
        self._planned: dict[str, dict[str, Precompiled]] = {}
        self._misses: Counter[tuple[str, str]] = Counter()
        self._made: set[str] = set()

    @cached_property
    def _compilations(self) -> dict[str, Compilation]:
        graph = Graph(text_of((self._context.folders.build / "build.ninja").read_bytes()))
        return {each.object: each for each in compilations(self._context, graph)}

    def _plan(self, flags: str, cost: float) -> dict[str, Precompiled]:
        """The choice goes by all files of the build, so that it is the same in every run."""
        if flags not in self._planned:
            every = self._compilations.values()
            sharing = [each for each in every if each.flags == flags]
            chosen = choose_headers(self._tree, sharing, switches_of(every), cost)
            self._planned[flags] = {name: each for each in chosen for name in each.objects}
        return self._planned[flags]

    def _has_room(self) -> bool:
        free = shutil.disk_usage(self._context.folders.top).free / GIB
        return free > self._context.plan.pin.disk_gib + _ROOM_TO_LEAVE_GIB

    def _cost(self, part: str) -> float:
        """0 where no header can be made. clang makes one for a single target only."""
        if part == "device" and self._context.plan.targets[1:]:
            return 0
        family = self._context.host_compiler.family if part == "whole" else "clang"
        return _COST_IN_PARSES.get(family, 0)

    def chosen(self, name: str, part: str) -> Precompiled | None:
        own, cost = self._compilations.get(name), self._cost(part)
        if not (own and cost) or own.is_hip == (part == "whole"):
            return None
        return self._plan(own.flags, cost).get(name)

    def is_worth_a_plan(self, name: str, part: str) -> bool:
        """The one or two files that a new target or version changes are not."""
        if not self._made and len(self._pending) <= self._cost(part):
            return False
        own = self._compilations.get(name)
        self._misses[key := (own.flags if own else "", part)] += 1
        return self._misses[key] > 1

    def assign(self, name: str, part: str) -> tuple[str | None, bool]:
        """The header for a pass over one file, as the job sees it, and whether to make it first."""
        if not (self.is_worth_a_plan(name, part) and (chosen := self.chosen(name, part))):
            return None, False
        key = digest(self._compilations[name].flags, chosen.text)[:12]
        file = self._context.folders.headers / f"{key}-{part}.h"
        left = len(self._pending.intersection(chosen.objects)) * self._share
        is_new = file.name not in self._made and left > self._cost(part) and self._has_room()
        if is_new:
            self._made.add(file.name)
            write_text(file, chosen.text)
        return self._context.view.path(file), is_new

    def finished(self, name: str) -> None:
        self._pending.discard(name)
