"""All that the stages of one build share."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from hipwright.files import digest
from hipwright.pipeline.host_compiler import HostCompiler, choose_host_compiler
from hipwright.pipeline.journal import keeping_journal
from hipwright.pipeline.plan import Plan, version_variables
from hipwright.runner import Runner
from hipwright.source import era
from hipwright.source.folders import Folders
from hipwright.source.tree import Tree
from hipwright.toolchain.base import Mount, View
from hipwright.toolchain.facts import Facts

OBJECT_FORMAT = 2
"""Objects and cache entries of format 1 may be stale, so they are never used."""


@dataclass(frozen=True)
class Sources:
    """What checkout, patch and hipify leave."""

    tree: Tree
    origin: dict[str, Any]
    patches: dict[str, str] = field(default_factory=dict)
    """Whether each was applied, or in place already."""


@dataclass(frozen=True)
class Tools:
    """What the toolchain stage leaves."""

    bare: View
    """The toolchain as a wheel's user gets it."""
    view: View
    """The same with the build requirements."""
    facts: Facts


@dataclass(frozen=True)
class BuildContext:
    plan: Plan
    runner: Runner
    folders: Folders
    tools: Tools
    sources: Sources
    is_users: bool = False
    """What a user's shell writes into the tree is no output."""
    variant: str = ""
    """Names the Python of `tools`, where that is not the toolchain's own."""

    @cached_property
    def version(self) -> str:
        public = self.plan.pin.version or era.version_of(self.folders.tree)
        return self.plan.version(public, self.tools.facts.rocm)

    @cached_property
    def host_compiler(self) -> HostCompiler:
        return choose_host_compiler(self.plan, self.tools.facts)

    @cached_property
    def environment(self) -> dict[str, str]:
        """The variables that decide what is compiled."""
        facts = self.tools.facts
        found = {"ROCM_PATH": facts.rocm_path, "HIPWRIGHT_ROCM_VERSION": facts.rocm}
        planned = self.plan.environment([era.target_variable(self.folders.tree)])
        merged = {**self.tools.bare.environment, **found, **planned}
        merged |= self.host_compiler.variables
        return {name: value for name, value in merged.items() if name not in ("PATH", "HOME")}

    @property
    def records(self) -> Path:
        folder = self.runner.workspace.area("records") / self.plan.name
        folder.mkdir(exist_ok=True)
        return folder

    def _onto_shadow(self, view: View) -> View:
        """Point every variable that names a place in ROCm at the patched stand-in."""
        view = view.adding(Mount(self.folders.shadow, "rocm", writable=False))
        real, shadow = self.tools.facts.rocm_path, view.path(self.folders.shadow)
        moved = {
            name: shadow + value.removeprefix(real)
            for name, value in self.environment.items()
            if Path(value).is_relative_to(real)
        }
        others = view.environment.get("CMAKE_PREFIX_PATH")
        return view.adding(
            **moved | {"CMAKE_PREFIX_PATH": f"{shadow}:{others}" if others else shadow}
        )

    @cached_property
    def view(self) -> View:
        """What every command of the build runs in."""
        self.folders.tools.mkdir(exist_ok=True)
        view = self.tools.view.adding(
            Mount(self.folders.tree, "src"),
            Mount(self.folders.tools, "tools"),
            Mount(self.runner.workspace.area("cache"), "cache"),
            Mount(self.records, "records"),
            Mount(self.runner.folder, "run"),
            **self.environment,
            **version_variables(self.version),
            MAX_JOBS=str(self.plan.jobs.count),
            CMAKE_GENERATOR="Ninja",
        )
        if self.plan.patches_on("rocm"):
            view = self._onto_shadow(view)
        if not self.is_users:
            view = keeping_journal(
                self.runner, view, self.folders.tree, self.tools.facts.host_digest
            )
        # The workspace may lie inside someone's repository, whose commit is not this tree's.
        above = os.path.dirname(view.path(self.folders.tree))
        view = view.adding(HOME=view.path(self.folders.tools), GIT_CEILING_DIRECTORIES=above)
        return view.with_path(self.folders.tools / "bin").within(self.folders.tree)

    def host_path(self, inside: str) -> Path:
        """The reverse of `view.path`, for the tree. A relative path starts in the build folder."""
        top = self._tree_inside
        path = os.path.normpath(os.path.join(top, "build", inside))
        is_in_tree = f"{path}/".startswith(f"{top}/")
        return Path(f"{self.folders.tree}{path.removeprefix(top)}" if is_in_tree else path)

    @cached_property
    def _tree_inside(self) -> str:
        return self.view.path(self.folders.tree)

    def in_tree(self, paths: Iterable[str]) -> list[str]:
        """Those of the build's paths that lie in the tree, relative to it."""
        top = f"{self._tree_inside}/"
        found = {os.path.normpath(os.path.join(top, "build", each)) for each in paths}
        return sorted(each.removeprefix(top) for each in found if each.startswith(top))

    @cached_property
    def settings_key(self) -> str:
        """When this changes, nothing in the build folder can be trusted."""
        return digest(
            OBJECT_FORMAT,
            self.view.toolchain.identity(),
            self.view.path(self.folders.tree),
            self.tools.facts.model_dump(
                exclude={"environment", "ccache", "programs", "host_family", "libraries_digest"}
            ),
            [mount.host.name for mount in self.tools.view.mounts],
            self.environment,
            self.plan.pin.cmake,
            self.plan.profile,
            [patch.sha256 for patch in self.plan.patches_on("rocm")],
            *["no speedups"] * (not self.plan.speedups),
        )
