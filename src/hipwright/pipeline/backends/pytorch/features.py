"""Whether CMake did what the pin asks. It drops a feature or ignores a typo, and exits 0."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from hipwright.compile.cmake_cache import read_cache, read_entries
from hipwright.compile.directory import BuildDirectory
from hipwright.errors import BuildFailed, nearest
from hipwright.files import remove, write_text
from hipwright.pipeline.switches import (
    OFF,
    SWITCH,
    refuse_for_pin,
    switches_in,
    switches_of,
    words_in_build_files,
)
from hipwright.recipe.pin import Pin
from hipwright.runner import Runner
from hipwright.source.folders import Folders

# A variable can hide the cache's entry, so the values are taken once the top directory is done.
_REPORTER = """if(NOT CMAKE_VERSION VERSION_LESS 3.19 AND NOT COMMAND hipwright_report)
  function(hipwright_report)
    get_cmake_property(switches VARIABLES)
    list(FILTER switches INCLUDE REGEX "^(USE|BUILD)_")
    foreach(name {names} ${{switches}})
      if(DEFINED ${{name}})
        file(APPEND "{report}" "${{name}}:FINAL=${{${{name}}}}\\n")
      endif()
    endforeach()
  endfunction()
  cmake_language(DEFER DIRECTORY "${{CMAKE_SOURCE_DIR}}" CALL hipwright_report)
endif()
"""


@dataclass(frozen=True)
class Mismatch:
    name: str
    found: Literal["off", "on", "unknown"]
    meant: str | None = None

    def __str__(self) -> str:
        if self.found == "unknown":
            guess = f" (did you mean {self.meant}?)" if self.meant else ""
            return f"the pin sets {self.name}, which this source does not know{guess}"
        asked = "on" if self.found == "off" else "off"
        return f"the pin turns {self.name} {asked}, but CMake turned it {self.found}"


def _report(folders: Folders) -> Path:
    return folders.tools / "features.txt"


def reporting_flags(directory: BuildDirectory, pin: Pin) -> list[str]:
    """The flags with which CMake reports each switch's final value."""
    report, script = _report(directory.folders), directory.folders.tools / "features.cmake"
    remove(report)
    inside = directory.view.path
    write_text(script, _REPORTER.format(names=" ".join(switches_of(pin)), report=inside(report)))
    is_taken = "CMAKE_PROJECT_INCLUDE" in pin.cmake
    return [] if is_taken else [f"-DCMAKE_PROJECT_INCLUDE={inside(script)}"]


def _final_values(folders: Folders) -> dict[str, bool]:
    entries = read_cache(folders) | read_entries(_report(folders))
    return {name: not OFF.fullmatch(value) for name, (_, value) in entries.items()}


def find_mismatches(folders: Folders, pin: Pin, files: Iterable[str]) -> list[Mismatch]:
    """The pin's switches that did not come out as it asks. `files` are the tree's."""
    asked, cache, final = switches_of(pin), read_cache(folders), _final_values(folders)
    # option() makes an entry a BOOL. A switch that has none may still be read, by setup.py too.
    undeclared = {name for name in asked if name not in cache or cache[name].kind != "BOOL"}
    known = words_in_build_files(folders.tree, files) if undeclared else set()
    found = []
    for name, is_on in sorted(asked.items()):
        if name in undeclared - known:
            found.append(Mismatch(name, "unknown", nearest(name, filter(SWITCH.fullmatch, known))))
        elif final.get(name, is_on) != is_on:
            found.append(Mismatch(name, "off" if is_on else "on"))
    return found


def check_features(runner: Runner, mismatches: Sequence[Mismatch], allow: bool) -> list[str]:
    """Stop if CMake did not do what the pin asks. Where that is allowed, return the warnings."""
    problems = list(map(str, mismatches))
    if problems and not allow:
        raise BuildFailed(
            "; ".join(problems),
            "CMake's reasons are in the log of the run that configured. Add what it lacks to the "
            "toolchain, or correct the pin. --allow-other-features builds it as it is.",
        )
    for problem in problems:
        runner.warn(problem)
    return problems


def check_shell(
    folders: Folders, pin: Pin, environment: Mapping[str, str], files: Iterable[str]
) -> None:
    """Stop if the shell has a switch that this source knows, and the build comes out otherwise."""
    shell = switches_in(os.environ)
    if unstated := shell.keys() - switches_of(pin).keys():
        built = switches_in(environment) | _final_values(folders)
        differing = {name for name in unstated if built.get(name) != shell[name]}
        if differing:
            refuse_for_pin(pin, differing & words_in_build_files(folders.tree, files))


def features_off(planned: Iterable[str], mismatches: Iterable[Mismatch]) -> list[str]:
    """The features that are really off."""
    really = {mismatch.name: mismatch.found for mismatch in mismatches}
    dropped = {name for name, found in really.items() if found == "off"}
    return sorted(dropped.union(name for name in planned if really.get(name) != "on"))
