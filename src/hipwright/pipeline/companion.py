"""Building a companion against the torch wheel just made, through the same stages."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from string import Template
from typing import Any

from packaging.requirements import Requirement

from hipwright.compiler.progress import count_steps
from hipwright.files import digest, fresh_folder
from hipwright.pipeline import ninja
from hipwright.pipeline.backends.pytorch import commands
from hipwright.pipeline.card_gates import card_key
from hipwright.pipeline.context import BuildContext
from hipwright.pipeline.launcher import write_tools
from hipwright.pipeline.stages.package import finish, provenance
from hipwright.pipeline.stages.record import Done, StageReport, Stages
from hipwright.pipeline.stages.sources import SourceStages
from hipwright.pipeline.stages.verify import clean_python, count_code_objects, try_companion
from hipwright.recipe.package import PackageRecipe
from hipwright.source.checkout import open_checkout
from hipwright.source.folders import Folders
from hipwright.source.outputs import PACKAGE
from hipwright.source.snapshot import stamp_of
from hipwright.toolchain.base import Mount, View
from hipwright.toolchain.debian_layer import with_debian_packages
from hipwright.toolchain.installing import dependencies, install_wheel
from hipwright.toolchain.layers import layer
from hipwright.wheels.manifest import content_id, requirements_of


class _Build:
    def __init__(self, torch: BuildContext, torch_wheel: Path, companion: PackageRecipe) -> None:
        self._torch, self._torch_wheel, self._companion = torch, torch_wheel, companion
        self._runner = torch.runner
        pin = torch.plan.pin
        name = "-".join(filter(None, (pin.name, companion.name, torch.variant)))
        own = {"name": name, "source": companion.source}
        own |= {"version": companion.version, "features": {}, "generate": (), "cmake": {}}
        own |= {"host_compiler": "default"}
        self.plan = replace(
            torch.plan,
            pin=pin.model_copy(update=own),
            patches=(*torch.plan.patches_on("rocm"), *companion.patches),
            source=None,
            commit=None,
            until="patch",
        )
        self.folders = Folders(self._runner.workspace.area("trees") / self.plan.folder_name)

    def _with_python_packages(self, view: View, requirements: list[str]) -> View:
        """The torch wheel, if the companion uses it, and all that the two need."""
        torch, runner, folders = self._torch, self._runner, []
        python = clean_python(torch)
        if self._companion.torch:
            installed = torch.folders.top / f"installed-{content_id(self._torch_wheel)}"
            for other in set(torch.folders.top.glob("installed-*")) - {installed}:
                runner.discard(other)
            layer(
                runner,
                installed,
                lambda: install_wheel(runner, python, self._torch_wheel, installed, "--no-compile"),
            )
            folders.append(Mount(installed, "torch"))
            requirements += [*requirements_of(self._torch_wheel), *torch.plan.pin.run_requirements]
        others = [each for each in requirements if Requirement(each).name != "torch"]
        folders.append(dependencies(runner, python, torch.tools.facts.python, others))
        view = view.adding(*folders)
        return view.adding(PYTHONPATH=":".join(view.path(each.host) for each in folders))

    def _view(self, context: BuildContext) -> View:
        view = replace(ninja.compiling_view(context), cwd=context.view.cwd)
        view = self._with_python_packages(view, list(self._companion.requirements))
        view = with_debian_packages(self._runner, view, self._companion.debian_packages)
        tools = view.path(context.folders.tools)
        view = view.adding(
            BUILD_VERSION=context.version,
            PYTORCH_VERSION=self._torch.version,
            HCC_AMDGPU_TARGET=",".join(map(str, context.plan.targets)),
            ROCM_HOME=view.environment["ROCM_PATH"],
            CMAKE_BUILD_PARALLEL_LEVEL=str(context.plan.jobs.count),
            HIPWRIGHT_CC=view.environment.get("CC", "cc"),
            HIPWRIGHT_CXX=view.environment.get("CXX", "c++"),
            HIPWRIGHT_HIPCC=context.tools.facts.hipcc,
            CC=f"{tools}/gcc",
            CXX=f"{tools}/g++",
            PYTORCH_NVCC=f"{tools}/hipcc",
            # Some put ccache in front of the compiler themselves. The launcher has its own.
            CCACHE_DISABLE="1",
        )
        own = self._companion.environment.items()
        return view.adding(**{k: Template(v).safe_substitute(view.environment) for k, v in own})

    def compile(self, context: BuildContext) -> Done:
        # setuptools goes by times alone, and would not see another torch or another flag.
        self._runner.discard(context.folders.build)
        raw = fresh_folder(context.folders.top / "raw")
        view = self._view(context).adding(Mount(raw, "raw"))
        # Without the shim, a CMake that setup.py runs does its own configuring.
        (context.folders.tools / "bin/cmake").unlink()
        with context.sources.tree.being_built(PACKAGE), ninja.supervised(context, {}, None):
            wheel = commands.make_wheel(
                context, view, raw, partial(count_steps, self._runner.observer)
            )
        ninja.warn_if_cache_is_down(context)
        return Done([wheel], {"wheel": wheel.name})

    def manifest(self, context: BuildContext) -> dict[str, Any]:
        companion = self._companion
        return provenance(context, {}) | {
            "pin": self._torch.plan.pin.name,
            "recipe": None,
            "companion": companion.name,
            "package": companion.package,
            "torch": self._torch.version,
            "features_off": list(companion.features_off),
            "no_gpu_code": companion.no_gpu_code,
        }

    def _stamp(self, context: BuildContext, info: Path) -> Path:
        """Give it the version and the exact torch, which not every setup.py can be told."""
        head, gap, description = (info / "METADATA").read_text("utf-8").partition("\n\n")
        head = re.sub(r"(?m)^Version: .*", f"Version: {context.version}", head)
        if self._companion.torch:
            head = re.sub(r"\nRequires-Dist: torch(?![\w.-]).*", "", head).rstrip("\n")
            head += f"\nRequires-Dist: torch=={self._torch.version}"
        (info / "METADATA").write_text(head + (gap or "\n") + description, "utf-8")
        return info.rename(
            info.with_name(f"{info.name.partition('-')[0]}-{context.version}.dist-info")
        )

    def package(self, context: BuildContext, raw: str, content: dict[str, Any]) -> Done:
        libraries = self._torch.folders.top.glob("installed-*/torch/lib/*")
        view = self._view(context)
        return finish(
            context,
            view,
            context.folders.top / "raw" / raw,
            content,
            self._torch_wheel.parent,
            provided={each.name for each in libraries if self._companion.torch},
            stamp=lambda info: self._stamp(context, info),
        )

    def check(self, context: BuildContext, wheel: Path) -> Done:
        code_objects = count_code_objects(context, wheel, wheel.name)
        python = clean_python(context)
        view = self._with_python_packages(python, requirements_of(wheel))
        scratch = fresh_folder(context.folders.scratch)
        try:
            install_wheel(self._runner, python, wheel, scratch, "--no-compile")
            view = view.adding(Mount(scratch, "companion"))
            path = f"{view.path(scratch)}:{view.environment['PYTHONPATH']}"
            view = view.adding(PYTHONPATH=path, HOME=view.path(scratch), USER="hipwright")
            checked = try_companion(context, view, wheel, self._companion)
        finally:
            self._runner.discard(scratch)
        return Done(facts=checked | {"code_objects": code_objects})


def build_companion(
    torch: BuildContext, companion: PackageRecipe, torch_wheel: Path, reports: list[StageReport]
) -> dict[str, Any]:
    companion.require_fit(torch.version.partition("+")[0])
    build, runner = _Build(torch, torch_wheel, companion), torch.runner
    plan, folders = build.plan, build.folders
    runner.note(f"companion {companion.package} {companion.version}")
    with runner.lock(folders.top):
        folders.top.mkdir(exist_ok=True)
        targets = list(map(str, plan.targets))
        stages = Stages(runner, folders.stages, targets, reports, companion.name)
        checkout = open_checkout(runner, companion.source)
        sources = SourceStages(runner, plan, folders, stages, checkout, torch.tools).run()
        context = BuildContext(plan, runner, folders, torch.tools, sources)
        write_tools(context, companion.environment)
        key = digest(
            context.settings_key,
            context.version,
            sources.tree.content,
            companion.model_dump(exclude={"check"}),
            companion.torch and content_id(torch_wheel),
        )
        raw = stages.run("compile", key, lambda: build.compile(context))["wheel"]
        content = build.manifest(context)
        key = digest(key, content)
        name = stages.run("package", key, lambda: build.package(context, raw, content))["wheel"]
        about: dict[str, Any] = {"name": companion.name, "wheel": torch_wheel.with_name(name)}
        if torch.plan.reaches("verify"):
            key = digest(key, stamp_of(about["wheel"]), companion.check, card_key(context))
            about["checked"] = stages.run(
                "verify", key, lambda: build.check(context, about["wheel"])
            )
    return about
