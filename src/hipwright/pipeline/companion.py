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
from hipwright.pipeline import backend, ninja
from hipwright.pipeline.card_gates import card_key
from hipwright.pipeline.check import clean_python, count_code_objects, try_companion
from hipwright.pipeline.launcher import write_tools
from hipwright.pipeline.package import finish, provenance
from hipwright.pipeline.site import Site
from hipwright.pipeline.source_stages import SourceStages
from hipwright.pipeline.stages import Done, StageReport, Stages
from hipwright.recipe.companion import Companion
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
    def __init__(self, torch: Site, torch_wheel: Path, companion: Companion) -> None:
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

    def _view(self, site: Site) -> View:
        view = replace(ninja.compiling_view(site), cwd=site.view.cwd)
        view = self._with_python_packages(view, list(self._companion.requirements))
        view = with_debian_packages(self._runner, view, self._companion.debian_packages)
        tools = view.path(site.folders.tools)
        view = view.adding(
            BUILD_VERSION=site.version,
            PYTORCH_VERSION=self._torch.version,
            HCC_AMDGPU_TARGET=",".join(map(str, site.plan.targets)),
            ROCM_HOME=view.environment["ROCM_PATH"],
            CMAKE_BUILD_PARALLEL_LEVEL=str(site.plan.jobs.count),
            HIPWRIGHT_CC=view.environment.get("CC", "cc"),
            HIPWRIGHT_CXX=view.environment.get("CXX", "c++"),
            HIPWRIGHT_HIPCC=site.tools.facts.hipcc,
            CC=f"{tools}/gcc",
            CXX=f"{tools}/g++",
            PYTORCH_NVCC=f"{tools}/hipcc",
            # Some put ccache in front of the compiler themselves. The launcher has its own.
            CCACHE_DISABLE="1",
        )
        own = self._companion.environment.items()
        return view.adding(**{k: Template(v).safe_substitute(view.environment) for k, v in own})

    def compile(self, site: Site) -> Done:
        # setuptools goes by times alone, and would not see another torch or another flag.
        self._runner.discard(site.folders.build)
        raw = fresh_folder(site.folders.top / "raw")
        view = self._view(site).adding(Mount(raw, "raw"))
        # Without the shim, a CMake that setup.py runs does its own configuring.
        (site.folders.tools / "bin/cmake").unlink()
        with site.sources.tree.being_built(PACKAGE), ninja.supervised(site, {}, None):
            wheel = backend.make_wheel(site, view, raw, partial(count_steps, self._runner.observer))
        ninja.warn_if_cache_is_down(site)
        return Done([wheel], {"wheel": wheel.name})

    def manifest(self, site: Site) -> dict[str, Any]:
        companion = self._companion
        return provenance(site, {}) | {
            "pin": self._torch.plan.pin.name,
            "recipe": None,
            "companion": companion.name,
            "package": companion.package,
            "torch": self._torch.version,
            "features_off": list(companion.features_off),
            "no_gpu_code": companion.no_gpu_code,
        }

    def _stamp(self, site: Site, info: Path) -> Path:
        """Give it the version and the exact torch, which not every setup.py can be told."""
        head, gap, description = (info / "METADATA").read_text("utf-8").partition("\n\n")
        head = re.sub(r"(?m)^Version: .*", f"Version: {site.version}", head)
        if self._companion.torch:
            head = re.sub(r"\nRequires-Dist: torch(?![\w.-]).*", "", head).rstrip("\n")
            head += f"\nRequires-Dist: torch=={self._torch.version}"
        (info / "METADATA").write_text(head + (gap or "\n") + description, "utf-8")
        return info.rename(
            info.with_name(f"{info.name.partition('-')[0]}-{site.version}.dist-info")
        )

    def package(self, site: Site, raw: str, content: dict[str, Any]) -> Done:
        libraries = self._torch.folders.top.glob("installed-*/torch/lib/*")
        view = self._view(site)
        return finish(
            site,
            view,
            site.folders.top / "raw" / raw,
            content,
            self._torch_wheel.parent,
            provided={each.name for each in libraries if self._companion.torch},
            stamp=lambda info: self._stamp(site, info),
        )

    def check(self, site: Site, wheel: Path) -> Done:
        code_objects = count_code_objects(site, wheel, wheel.name)
        python = clean_python(site)
        view = self._with_python_packages(python, requirements_of(wheel))
        scratch = fresh_folder(site.folders.scratch)
        try:
            install_wheel(self._runner, python, wheel, scratch, "--no-compile")
            view = view.adding(Mount(scratch, "companion"))
            path = f"{view.path(scratch)}:{view.environment['PYTHONPATH']}"
            view = view.adding(PYTHONPATH=path, HOME=view.path(scratch), USER="hipwright")
            checked = try_companion(site, view, wheel, self._companion)
        finally:
            self._runner.discard(scratch)
        return Done(facts=checked | {"code_objects": code_objects})


def build_companion(
    torch: Site, companion: Companion, torch_wheel: Path, reports: list[StageReport]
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
        site = Site(plan, runner, folders, torch.tools, sources)
        write_tools(site, companion.environment)
        key = digest(
            site.settings_key,
            site.version,
            sources.tree.content,
            companion.model_dump(exclude={"check"}),
            companion.torch and content_id(torch_wheel),
        )
        raw = stages.run("compile", key, lambda: build.compile(site))["wheel"]
        content = build.manifest(site)
        key = digest(key, content)
        name = stages.run("package", key, lambda: build.package(site, raw, content))["wheel"]
        about: dict[str, Any] = {"name": companion.name, "wheel": torch_wheel.with_name(name)}
        if torch.plan.reaches("verify"):
            key = digest(key, stamp_of(about["wheel"]), companion.check, card_key(site))
            about["checked"] = stages.run("verify", key, lambda: build.check(site, about["wheel"]))
    return about
