"""Run a compiler once, with or without a precompiled header, and list all the files that it read.

This is below ccache. So a cache key never holds a precompiled header, whose bytes differ from run
to run, and a build that only hits the cache makes none.
"""

import os

from .commands import (
    Ended,
    make_rule,
    prerequisites,
    read,
    source_of,
    take,
    value_after,
    without,
    write,
)

# gcc otherwise collects its garbage from 128 MiB on, for about a tenth of its time.
_FEWER_COLLECTIONS = ["--param", "ggc-min-heapsize=786432"]
# Has malloc ask for huge pages, from glibc 2.35 on. An older one ignores it.
_HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}


class Compiler:
    def __init__(self, command: "list[str]", kind: str, part: str, family: str) -> None:
        self._command = command
        self._is_hip = kind == "hip"
        self._part = part
        self._family = family

    def _run(
        self, command: "list[str]", output: str, is_frugal: bool = False
    ) -> "tuple[Ended, list[bytes]]":
        """Returns the files that were read, too."""
        rule, listing = output + ".rule", output + ".headers"
        command = command + ["-o", output]
        # clang's -MD leaves out the headers that only device code includes.
        asking = {"CC_PRINT_HEADERS": "1", "CC_PRINT_HEADERS_FILE": listing} if self._is_hip else {}
        if not is_frugal and "GLIBC_TUNABLES" not in os.environ:
            asking.update(_HUGE_PAGES)
        take(listing)
        ended = Ended(command + ["-MD", "-MF", rule] * (self._part != "device"), **asking)
        headers = filter(os.path.isfile, take(listing).splitlines())
        return ended, prerequisites(take(rule)) + list(headers)

    def _bare(self) -> "list[str]":
        return without(self._command, ("-MD",), "-o", "-MT", "-MF")

    def _precompiled(self, header: str) -> str:
        return header + (".gch" if self._family == "gcc" else ".pch")

    def precompile(self, header: str) -> Ended:
        command = without(self._bare(), ("-c", source_of(self._command)))
        if self._family == "gcc":
            command += _FEWER_COLLECTIONS + ["-x", "c++-header", header]
        else:
            command += ["-fpch-instantiate-templates", "-S", "-Xclang", "-emit-pch"]
            command += ["--no-gpu-bundle-output"] * (self._part == "device")
            command += ["-x", "hip" if self._is_hip else "c++", header]
        ended, files = self._run(command, self._precompiled(header))
        if ended.status == 0:
            write(header + ".read", b"\n".join(files))
        return ended

    def compile(self, header: "str | None", is_frugal: bool) -> Ended:
        command, known = self._bare(), [os.fsencode(source_of(self._command))]
        if self._family == "gcc" and not is_frugal:
            command += _FEWER_COLLECTIONS
        if header:
            known += read(header + ".read").splitlines()
            if self._family == "gcc":
                command += ["-Werror=invalid-pch", "-include", header]
            else:
                command += ["-Xclang", "-include-pch", "-Xclang", self._precompiled(header)]
        ended, files = self._run(command, value_after("-o", self._command), is_frugal)
        if ended.status == 0:
            names = set(known + files)
            if header:
                names -= {os.fsencode(header), os.fsencode(self._precompiled(header))}
            target = value_after("-MT", self._command) or value_after("-o", self._command)
            write(value_after("-MF", self._command), make_rule(os.fsencode(target), sorted(names)))
        return ended


def is_ready(header: str) -> bool:
    return os.path.exists(header + ".read")
