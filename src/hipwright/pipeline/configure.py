"""The configure stage."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from hipwright import process
from hipwright.compiler.graph import Graph, unescape
from hipwright.errors import BuildFailed, CommandFailed
from hipwright.files import digest, remove, text_of, write_text
from hipwright.pipeline import backend, gate
from hipwright.pipeline.launcher import adapt_graph, initial_cache
from hipwright.pipeline.site import Site
from hipwright.pipeline.stages import Done, Stages
from hipwright.source.snapshot import fingerprint

# CMake has to run again when such a file comes or goes. What is in one matters to it only if it
# says so itself. Python under tools/ and torchgen/ is not among them: configure runs it.
_ONLY_COMPILED = re.compile(
    r".*\.(c|cc|cpp|cu|cuh|h|hip|hpp|md|rst)|(benchmarks|docs|test|torch)/.*\.pyi?"
)
_GRAPH = 3
"""Raise this when `adapt_graph` changes, so that older trees are configured again."""


def _empty_if_settings_changed(site: Site) -> None:
    """PyTorch skips configure where there is a CMakeCache.txt, and ignores a changed target."""
    marker = site.folders.build / "hipwright-settings"
    if not (marker.exists() and marker.read_text() == site.settings_key):
        site.runner.discard(site.folders.build)
        site.sources.tree.remove_built_libraries()
        write_text(marker, site.settings_key)
    # What CMake found out at one commit will do for a probe of one file at the next.
    # Bisect confirms its answer in a clean tree.
    if not (site.plan.is_probe and site.plan.only):
        for cache in site.folders.build.glob("CMakeCache.txt*"):
            remove(cache)
    remove(site.folders.build / "build.ninja")


def generate(site: Site) -> None:
    for step in site.plan.pin.generate:
        path = site.folders.tree / step.file
        before = (fingerprint(path), path.stat().st_mtime_ns) if path.exists() else None
        site.runner.execute(site.view.command("sh", "-ec", step.run), f"generating {step.file}")
        if not path.is_file():
            raise BuildFailed(f"the command that generates {step.file} did not write it")
        if before and before[0] == fingerprint(path):
            os.utime(path, ns=(before[1], before[1]))


def _cmake_call(site: Site) -> dict[str, Any]:
    """The command with which the back end would configure."""
    file = site.folders.tools / "cmake-call.json"
    remove(file)
    view = site.view.adding(HIPWRIGHT_CAPTURE=site.view.path(file))
    command = backend.configuring(site, view)
    output = process.capture(command)
    if not file.exists():
        site.runner.record(f"hipwright: $ {command}\n{output.text}{output.errors}")
        raise CommandFailed("the back end ended before it ran CMake on the source")
    call = dict(json.loads(file.read_bytes()))
    remove(file)
    return call


@contextmanager
def _hidden(file: Path) -> Iterator[None]:
    aside = file.with_name(f"{file.name}.aside")
    if file.exists():
        file.replace(aside)
    try:
        yield
    finally:
        if aside.exists():
            aside.replace(file)


def _configure(site: Site) -> Done:
    _empty_if_settings_changed(site)
    generate(site)
    with _hidden(site.folders.build / "CMakeCache.txt"):
        call = _cmake_call(site)
    cmake, *arguments = call["argv"]
    gate.check_version(site, arguments)
    view = replace(site.view.adding(**call["env"]), cwd=call["cwd"])
    cache = site.view.path(initial_cache(site))
    # CMake would have ninja forget the headers of HIP objects, since its own graph asks for none.
    with _hidden(site.folders.build / ".ninja_deps"):
        site.runner.execute(view.command(cmake, "-C", cache, *arguments), "CMake")

    file = site.folders.build / "build.ninja"
    if not file.exists():
        raise BuildFailed(
            f"CMake wrote no {file}", "The back end has to let CMake use Ninja there."
        )
    graph = Graph(text_of(file.read_bytes()))
    gate.check_rocm_is_on(site, graph)
    reruns = (edge for edge in graph.edges if edge.rule == "RERUN_CMAKE")
    read = site.in_tree(unescape(word) for edge in reruns for word in edge.inputs["|"])
    content = site.sources.tree.content
    objects = adapt_graph(site, graph)
    write_text(file, str(graph))
    gate.check_targets(site, objects)
    facts = {
        "objects": objects,
        "read": {name: content[name] for name in read if name in content},
        "libraries": [edge.output for edge in graph.edges if edge.is_link],
        "missing_kernels": gate.check_library_kernels(site, graph),
    }
    generated = [site.folders.tree / each.file for each in site.plan.pin.generate]
    return Done([file, site.folders.build / "CMakeCache.txt", *generated], facts)


def run_configure(site: Site, stages: Stages) -> dict[str, Any]:
    content, plan = site.sources.tree.content, site.plan
    if not stages.facts("configure").get("read", {}).items() <= content.items():
        stages.forget("configure")
    files = {name: None if _ONLY_COMPILED.fullmatch(name) else content[name] for name in content}
    key = digest(
        site.settings_key,
        files,
        site.version,
        plan.pin.generate,
        plan.allow_missing_kernels,
        _GRAPH,
    )
    return stages.run("configure", key, lambda: _configure(site))
