"""Compiling once more, for another Python, the few files of a build that include Python.h.

They get further edges in the configured graph, with outputs in a folder of their own. So the build
for the toolchain's Python stays as it is.
"""

import re
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from hipwright.compiler.graph import Edge, Graph, escape, unescape
from hipwright.files import text_of, write_text
from hipwright.pipeline import ninja
from hipwright.pipeline.context import BuildContext
from hipwright.pipeline.stages.record import Done
from hipwright.portable.python import Python
from hipwright.source.outputs import COMPILE
from hipwright.wheels.bundles import elf_file
from hipwright.wheels.libraries import elf_files

_HEADERS = re.compile(r"(-I|-isystem )/\S*/include/python3\.\d+\w*")


def _moved(edge: Edge, names: dict[str, str], headers: str) -> Edge:
    def renamed(words: Sequence[str]) -> list[str]:
        return [names.get(each, each) for each in words]

    def changed(value: str) -> str:
        value = _HEADERS.sub(lambda found: found[1] + headers, " ".join(renamed(value.split(" "))))
        return value.replace(depfile, f"{output}.d") if depfile else value

    output, depfile = names[edge.outputs[""][0]], edge.variables.get("DEP_FILE")
    inputs = {mark: renamed(words) for mark, words in edge.inputs.items()}
    variables = {name: changed(value) for name, value in edge.variables.items()}
    return Edge({"": [output]}, edge.rule, inputs, variables)


def edges_for(graph: Graph, folder: str, headers: str) -> dict[str, Edge]:
    """A new edge for each object that sees Python's headers, and for each link that takes one."""
    compiles = [e for e in graph.edges if _HEADERS.search(e.variables.get("INCLUDES", ""))]
    objects = {each.outputs[""][0] for each in compiles}
    links = [each for each in graph.edges if each.is_link and objects & set(each.inputs[""])]
    old = {each.outputs[""][0]: each for each in compiles + links}
    names = {word: f"{folder}/{word}" for word in old}
    return {unescape(word): _moved(each, names, escape(headers)) for word, each in old.items()}


def compile_bindings(
    context: BuildContext, objects: Sequence[ninja.Object], python: Python
) -> Done[dict[str, str]]:
    """Its facts give the new library for each old one."""
    context = replace(
        context, tools=replace(context.tools, view=context.tools.view.adding(python.mount))
    )
    file, folder = context.folders.build / "build.ninja", f"python{python.minor}"
    text = text_of(file.read_bytes())
    edges = edges_for(Graph(text), folder, context.view.path(python.headers))
    to_do = [e | {"object": edges[e["object"]].output} for e in objects if e["object"] in edges]
    libraries = {old: each.output for old, each in edges.items() if each.is_link}
    context.runner.note(f"{len(to_do)} files to compile again for Python {python.minor}")
    # ccache knows better than ninja which of these are current.
    context.runner.discard(context.folders.build / folder)
    if libraries:
        write_text(file, "\n".join([text, *map(str, edges.values()), ""]))
        try:
            with context.sources.tree.being_built(COMPILE):
                ninja.run(context, to_do, [list(libraries.values())])
        finally:
            write_text(file, text)
    return Done(list(map(context.host_path, libraries.values())), libraries)


def _code(path: Path) -> bytes:
    with path.open("rb") as stream, elf_file(stream) as elf:
        section = elf.get_section_by_name(".text")
        return bytes(section.data()) if section else b""


def put_in_bindings(context: BuildContext, libraries: dict[str, str], unpacked: Path) -> None:
    """The back end renames and edits the old libraries, so they are told by their code."""
    new = {
        _code(context.host_path(old)): context.host_path(each) for old, each in libraries.items()
    }
    for path in elf_files(unpacked) if new else ():
        if replacement := new.get(_code(path)):
            shutil.copyfile(replacement, path)
