"""Which headers a source is certain to include before its own code, read without a preprocessor.

Only those can be precompiled for it without changing what it means. Wherever this reader cannot
tell, it leaves a header out.
"""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

_COMMENT = re.compile(r'//[^\n]*|/\*.*?\*/|("(?:\\.|[^"\\\n])*")', re.S)
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w+)[ \t]*(.*)", re.M)
_NAMED = re.compile(r'<[^<>]+>|"[^"]+"')
_WORD = re.compile(r"[A-Za-z_]\w*")
_DEFINED = re.compile(r"(!?) *defined *\(? *(\w+) *\)?")
_CODE = ("code", "")

Statement = tuple[str, str]
"""A directive and its argument, or a stretch of code."""


@dataclass(frozen=True)
class Text:
    statements: tuple[Statement, ...]
    """Without the include guard."""
    is_guarded: bool
    size: int


@dataclass(eq=False)
class Header:
    name: str
    """As an include directive can name it from anywhere."""
    size: int | None = None
    """None for a header from outside the tree, which is not read."""
    leading: list["Header"] = field(default_factory=list)
    included: list["Header"] = field(default_factory=list)
    """All that it may include, also after its own code."""
    sets: frozenset[str] = frozenset()
    """The macros that it defines or undefines."""
    tests: frozenset[str] = frozenset()
    configures: frozenset[str] = frozenset()
    """What it includes after it has set a macro."""
    is_guarded: bool = True


@dataclass(frozen=True)
class Opening:
    """How a source begins."""

    preamble: tuple[str, ...]
    """Its lines up to the last #define that comes before any header of the tree."""
    headers: tuple[Header, ...]


def parse(source: str) -> Text:
    bare = _COMMENT.sub(lambda found: found[1] or " ", source.replace("\\\n", ""))
    statements: list[Statement] = []
    end = 0
    for found in _DIRECTIVE.finditer(bare):
        if bare[end : found.start()].strip():
            statements.append(_CODE)
        statements.append((found[1], found[2].strip()))
        end = found.end()
    if bare[end:].strip():
        statements.append(_CODE)
    is_guarded = ("pragma", "once") in statements
    statements = [each for each in statements if each != ("pragma", "once")]
    match statements:
        case [("ifndef", guard), ("define", defined), *inner, ("endif", _)] if defined.split()[
            :1
        ] == [guard] and _is_balanced(inner):
            return Text(tuple(inner), True, len(bare))
    return Text(tuple(statements), is_guarded, len(bare))


def _is_balanced(statements: Sequence[Statement]) -> bool:
    depth = 0
    for kind, _ in statements:
        if depth == 0 and kind.startswith(("el", "endif")):
            return False
        depth += kind.startswith("if") - (kind == "endif")
    return depth == 0


def _holds(kind: str, argument: str, switches: Mapping[str, bool]) -> bool | None:
    if kind == "else":
        return True
    if kind in ("ifdef", "ifndef"):
        name, negated = argument, kind == "ifndef"
    elif found := _DEFINED.fullmatch(argument):
        name, negated = found[2], bool(found[1])
    else:
        return None
    return switches[name] != negated if name in switches else None


def _reached(text: Text, switches: Mapping[str, bool]) -> Iterator[tuple[str, str, bool]]:
    """The statements that may be reached, and whether each certainly is."""
    # For each open conditional: whether this branch is taken, and whether an earlier one was.
    branches: list[tuple[bool | None, bool | None]] = []
    for kind, argument in text.statements:
        if kind.startswith("if"):
            branches.append((_holds(kind, argument, switches), False))
        elif kind.startswith("el") and branches:
            before = branches.pop()
            if True in before:
                branches.append((False, True))
            elif None in before:
                branches.append((None, None))
            else:
                branches.append((_holds(kind, argument, switches), False))
        elif kind == "endif":
            del branches[-1:]
        elif False not in (taken := [each for each, _ in branches]):
            yield kind, argument, None not in taken


class Tree:
    """The files below one folder, as a build sees them under another."""

    def __init__(self, folder: Path, inside: str) -> None:
        self._folder, self._inside = str(folder), inside + "/"
        self.find = cache(self._find)
        self.text = cache(self._text)

    def _find(self, folder: str, name: str) -> str | None:
        path = os.path.normpath(os.path.join(folder, name))
        is_there = path.startswith(self._inside) and os.path.isfile(self._on_host(path))
        return path if is_there else None

    def _on_host(self, path: str) -> str:
        return os.path.join(self._folder, path.removeprefix(self._inside))

    def _text(self, path: str) -> Text:
        return parse(Path(self._on_host(path)).read_text("utf-8-sig", "surrogateescape"))


class Reader:
    """Reads sources that share one command line.

    `switches` says which macros that command line defines, and which it is known not to.
    """

    def __init__(self, tree: Tree, folders: Sequence[str], switches: Mapping[str, bool]) -> None:
        self._tree, self._folders, self._switches = tree, folders, switches
        self._headers: dict[str, Header] = {}

    def _locate(self, named: str, includer: str) -> str | None:
        beside = [os.path.dirname(includer)] if named.startswith('"') else []
        places = (self._tree.find(each, named[1:-1]) for each in (*beside, *self._folders))
        return next(filter(None, places), None)

    def _header(self, named: str, includer: str) -> Header:
        path = self._locate(named, includer)
        name = f'"{path}"' if path else f"<{named[1:-1]}>"
        if name not in self._headers:
            header = self._headers[name] = Header(name)
            if path:
                self._read(header, path)
        return self._headers[name]

    def _read(self, header: Header, path: str) -> None:
        text = self._tree.text(path)
        sets, tests, configures = set(), set(), set()
        for kind, argument in text.statements:
            if kind in ("define", "undef"):
                sets.update(_WORD.findall(argument)[:1])
            elif kind.startswith(("if", "elif")):
                tests.update(_WORD.findall(argument))
            elif kind == "include" and sets:
                configures.add(f"<{argument[1:-1]}>")
        header.size, header.is_guarded = text.size, text.is_guarded
        header.sets, header.tests, header.configures = map(frozenset, (sets, tests, configures))
        reached = list(_reached(text, self._switches))
        header.leading = self._leading(reached, path)
        header.included = [
            self._header(argument, path)
            for kind, argument, _ in reached
            if kind == "include" and _NAMED.fullmatch(argument)
        ]

    def _leading(self, statements: Sequence[tuple[str, str, bool]], path: str) -> list[Header]:
        headers = []
        for kind, argument, is_certain in statements:
            if kind in ("error", "warning"):
                continue
            if kind != "include" or not _NAMED.fullmatch(argument):
                break
            if is_certain:
                headers.append(self._header(argument, path))
        return headers

    def opening(self, source: str) -> Opening:
        path = self._tree.find("/", source)
        if path is None:
            return Opening((), ())
        statements = list(_reached(self._tree.text(path), self._switches))
        match statements:
            # PyTorch compiles a CPU kernel once for each instruction set, through such a file.
            case [("include", named, True)] if named.endswith('.cpp"'):
                path = self._locate(named, path) or path
                statements = list(_reached(self._tree.text(path), self._switches))
        end = 0
        for number, (kind, argument, is_certain) in enumerate(statements, 1):
            # Hipify puts hip_runtime.h above a file's own macros.
            is_outside = kind == "include" and not self._locate(argument, path)
            if not (is_certain and (kind == "define" or is_outside)):
                break
            end = number if kind == "define" else end
        preamble = (f"#{kind} {argument}" for kind, argument, _ in statements[:end])
        return Opening(tuple(preamble), tuple(self._leading(statements[end:], path)))
