"""Whether CMake did what the pin asks. It drops a feature or ignores a typo, and exits 0."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from hipwright.errors import BuildFailed, nearest
from hipwright.files import remove, text_of, write_text
from hipwright.pipeline.context import BuildContext
from hipwright.pipeline.plan import Plan
from hipwright.pipeline.stages.results import Configured

_SWITCH = re.compile(r"\b(?:USE|BUILD)_\w+")
_OFF = re.compile(r"0|off|no|false|n|ignore|(.*-)?notfound|", re.I)
_ON = re.compile(r"1|on|yes|true|y", re.I)
_BUILD_FILE = re.compile(
    r"(.*/)?CMakeLists\.txt|.*\.cmake(\.in)?|setup\.py|pyproject\.toml|tools/.*\.py"
)
# A variable can hide the cache's entry, so the values are taken once the top folder is done.
_REPORTER = """if(NOT CMAKE_VERSION VERSION_LESS 3.19 AND NOT COMMAND hipwright_report)
  function(hipwright_report)
    foreach(name {names})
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


def _asked(plan: Plan) -> dict[str, bool]:
    """A pin can also set a switch under `cmake` or `environment`."""
    pin = plan.pin
    switches = {
        name: bool(_ON.fullmatch(value))
        for name, value in (pin.cmake | pin.environment).items()
        if _SWITCH.fullmatch(name) and value and (_ON.fullmatch(value) or _OFF.fullmatch(value))
    }
    return switches | pin.features | {n: on for n, on in switches.items() if n in pin.environment}


def _report(context: BuildContext) -> Path:
    return context.folders.tools / "features.txt"


def reporting_flags(context: BuildContext) -> list[str]:
    """For CMake's command line."""
    remove(_report(context))
    script = context.folders.tools / "features.cmake"
    names, report = " ".join(_asked(context.plan)), context.view.path(_report(context))
    write_text(script, _REPORTER.format(names=names, report=report))
    is_taken = "CMAKE_PROJECT_INCLUDE" in context.plan.pin.cmake
    return [] if is_taken else [f"-DCMAKE_PROJECT_INCLUDE={context.view.path(script)}"]


def _entries(file: Path) -> dict[str, tuple[str, str]]:
    text = text_of(file.read_bytes()) if file.exists() else ""
    return {n: (kind, value) for n, kind, value in re.findall(r"^(\w+):(\w+)=(.*)", text, re.M)}


def _words_in_build_files(context: BuildContext) -> set[str]:
    paths = (
        context.folders.tree / n for n in context.sources.tree.content if _BUILD_FILE.fullmatch(n)
    )
    texts = (text_of(path.read_bytes()) for path in paths if path.is_file())
    return {word for text in texts for word in re.findall(r"\w+", text)}


def find_mismatches(context: BuildContext) -> list[Mismatch]:
    asked, cache = _asked(context.plan), _entries(context.folders.build / "CMakeCache.txt")
    final = cache | _entries(_report(context))
    # option() makes an entry a BOOL. A switch that has none may still be read, by setup.py too.
    undeclared = {name for name in asked if cache.get(name, ("", ""))[0] != "BOOL"}
    known = _words_in_build_files(context) if undeclared else set()
    found = []
    for name, is_on in sorted(asked.items()):
        if name in undeclared - known:
            found.append(Mismatch(name, "unknown", nearest(name, filter(_SWITCH.fullmatch, known))))
        elif name in final and bool(_OFF.fullmatch(final[name][1])) == is_on:
            found.append(Mismatch(name, "off" if is_on else "on"))
    return found


def _mismatches(configured: Configured) -> list[Mismatch]:
    return [Mismatch(**each) for each in configured.features]


def check_features(context: BuildContext, configured: Configured) -> list[str]:
    """Returns the warnings."""
    problems = list(map(str, _mismatches(configured)))
    if problems and context.plan.strict_features:
        raise BuildFailed(
            "; ".join(problems),
            "CMake's reasons are in the log of the run that configured. Add what it lacks to the "
            "toolchain, or correct the pin.",
        )
    for each in problems:
        context.runner.warn(each)
    return problems


def features_off(plan: Plan, configured: Configured) -> list[str]:
    really = {each.name: each.found for each in _mismatches(configured)}
    dropped = {name for name, found in really.items() if found == "off"}
    return sorted(dropped.union(name for name in plan.features_off if really.get(name) != "on"))
