"""Changing the graph that CMake wrote, so that all its objects go through the launcher."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path

from packaging.version import Version

from hipwright.compile.cmake_cache import Entries, read_cache
from hipwright.compile.compilers import Compilers
from hipwright.compile.directory import BuildDirectory
from hipwright.compile.graph import Compilation, Edge, Graph, escape, unescape
from hipwright.compile.objects import ObjectFile
from hipwright.compile.protocol import Variable
from hipwright.errors import BuildFailed
from hipwright.files import text_of, write_text

OBJECTS = "hipwright-objects"
"""A ninja target: all objects."""
GENERATED = "hipwright-generated"
"""A ninja target: all files that objects wait for."""
_FIRST_COMPILER_WITH_MOLD = Version("12.1")
_HIPCONFIG_CALL = re.compile(
    r"^execute_process\(COMMAND \$\{HIP_HIPCONFIG_EXECUTABLE\} \S+ OUTPUT_VARIABLE (\w+) .*", re.M
)
_STEP = "execute_process(COMMAND ${ARGN} RESULT_VARIABLE HIP_result)"
_LISTS_HEADERS = '"${status}" MATCHES "[.]depend"'
# The check of the targets runs one script before the generated headers exist.
_LISTS_THEM_EARLY = f"({_LISTS_HEADERS} AND DEFINED ENV{{{Variable.SHOW_DRIVER.value}}})"
_HIP_FLAGS = re.compile(r"^set\(HIP_(?:HIPCC|CLANG)_(?:FLAGS\w*|INCLUDE_ARGS) (.*)\)", re.M)
_HIPCC_LINE = re.compile(r'^set\(HIP_HIPCC_EXECUTABLE (".*")\)', re.M)


def _cmake_text(text: str) -> str:
    return '"' + re.sub(r'([\\"$])', r"\\\1", text) + '"'


def write_cmake_settings(file: Path, values: Mapping[str, str]) -> Path:
    lines = (
        f'set({name} {_cmake_text(value)} CACHE STRING "")\n' for name, value in values.items()
    )
    write_text(file, "".join(lines))
    return file


def launcher_settings(directory: BuildDirectory) -> dict[str, str]:
    """The CMake variables that put the launcher in front of each compiler."""
    launch = directory.view.path(directory.folders.tools / "launch")
    return {
        "CMAKE_C_COMPILER_LAUNCHER": launch,
        "CMAKE_CXX_COMPILER_LAUNCHER": launch,
        "CMAKE_HIP_COMPILER_LAUNCHER": f"{launch}-hip",
    }


def _skipping_steps(script: str, condition: str) -> str:
    guarded = f"set(HIP_result 0)\n    if(NOT {condition})\n        {_STEP}\n    endif()"
    return script.replace(_STEP, guarded)


def _without_repeated_work(script: str, cached: Entries) -> str:
    """Shorten one of FindHIP's scripts.

    For each file, FindHIP runs the preprocessor once more, and asks hipconfig three things that
    CMake's cache holds under the same names.
    """

    def answered(call: re.Match[str]) -> str:
        name = call[1]
        return f"set({name} {_cmake_text(cached[name].value)})" if name in cached else call[0]

    return _skipping_steps(_HIPCONFIG_CALL.sub(answered, script), _LISTS_HEADERS)


def _launch_find_hip(
    directory: BuildDirectory, edge: Edge, shorten: Callable[[str], str]
) -> tuple[str, str]:
    """Make an edge run a copy of FindHIP's script that calls the launcher.

    CMake's launcher variables miss FindHIP, and ROCm's own files overwrite the variable that
    names hipcc. Returns the source and the copy, as the build sees them.
    """
    original = directory.host_path(f"{edge.output}.cmake")
    text = text_of(original.read_bytes())
    source = re.search(r'^set\(source_file "(.*)"\)', text, re.M)
    launcher = _cmake_text(directory.view.path(directory.folders.tools / "hipcc"))
    text, count = _HIPCC_LINE.subn(
        lambda found: (
            f"set(ENV{{{Variable.HIPCC.value}}} {found[1]})\nset(HIP_HIPCC_EXECUTABLE {launcher})"
        ),
        text,
    )
    if not (source and count):
        raise BuildFailed(
            f"this ROCm's FindHIP writes a script that hipwright cannot read: {original}"
        )
    copy = original.with_suffix(".launched.cmake")
    write_text(copy, shorten(text))
    edge.variables["COMMAND"] = edge.variables["COMMAND"].replace(original.name, copy.name)
    # FindHIP learns a file's headers only when CMake runs again. ninja can do better.
    edge.variables |= {"depfile": escape(f"{edge.output}.d"), "deps": "gcc"}
    edge.inputs[""] = [escape(source[1]), escape(directory.view.path(copy))]
    return source[1], directory.view.path(copy)


def adapt_graph(directory: BuildDirectory, compilers: Compilers, graph: Graph) -> list[ObjectFile]:
    """Change the graph for hipwright's use, and list its objects."""

    @cache
    def generated_behind(targets: tuple[str, ...]) -> list[str]:
        return [edge.outputs[""][0] for edge in graph.generators_behind(list(targets))]

    cached = read_cache(directory.folders)

    def shorten(script: str) -> str:
        if compilers.speedups:
            return _without_repeated_work(script, cached)
        return _skipping_steps(script, _LISTS_THEM_EARLY)

    can_use_mold = (
        compilers.speedups
        and compilers.has_mold
        and Version(compilers.host.version) >= _FIRST_COMPILER_WITH_MOLD
    )
    objects = []
    for edge in graph.edges:
        # Left to itself, ninja would run CMake and lose these changes.
        if edge.rule == "RERUN_CMAKE":
            graph.remove(edge)
        if can_use_mold and edge.is_link and "STATIC_LIBRARY" not in edge.rule:
            # First, so that a linker which the project names still wins.
            edge.variables["LINK_FLAGS"] = f"-fuse-ld=mold {edge.variables.get('LINK_FLAGS', '')}"
        if not edge.is_object:
            continue
        source, script = unescape(edge.inputs[""][0]), ""
        if edge.is_find_hip:
            source, script = _launch_find_hip(directory, edge, shorten)
        # CMake makes HIP objects wait for whole libraries, and the host files beside them for
        # all HIP objects. An object needs only generated files.
        edge.inputs["||"] = generated_behind(tuple(edge.inputs["||"]))
        source = os.path.relpath(directory.host_path(source), directory.folders.tree)
        objects.append(ObjectFile("hip" if edge.is_hip else "host", edge.output, source, script))
    compiled = [edge for edge in graph.edges if edge.is_object]
    graph.add_alias(OBJECTS, [edge.outputs[""][0] for edge in compiled])
    graph.add_alias(GENERATED, sorted({word for edge in compiled for word in edge.inputs["||"]}))
    return objects


def compilations(directory: BuildDirectory, graph: Graph) -> Iterator[Compilation]:
    """The C++ and HIP files of an adapted graph."""
    for edge in graph.edges:
        if edge.is_find_hip:
            script = text_of(directory.host_path(f"{edge.output}.cmake").read_bytes())
            flags = " ".join(_HIP_FLAGS.findall(script)).replace(";", " ")
        elif edge.rule.startswith(("CXX_COMPILER", "HIP_COMPILER")):
            flags = " ".join(
                edge.variables.get(name, "") for name in ("DEFINES", "INCLUDES", "FLAGS")
            )
        else:
            continue
        yield Compilation(edge.output, unescape(edge.inputs[""][0]), flags, edge.is_hip)
