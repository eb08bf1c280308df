"""Regular expressions from rule files. They are RE2's, so no log can make one take long."""

import re
from functools import cache
from typing import Annotated, Any

import re2  # type: ignore[import-untyped]
from pydantic import AfterValidator

# Compilers colour what they quote and what precedes a colon, which breaks up a longer phrase.
_COLOUR_BOUNDARY = re.compile(r"[‘’'`\"\[\]]|(?<=:) ")  # noqa: RUF001
_SHORTEST_WORD = 4


@cache
def compiled(pattern: str) -> Any:
    options = re2.Options()
    options.log_errors = False
    return re2.compile(pattern, options)


def groups(pattern: str, text: str) -> dict[str, str] | None:
    """The named groups that took part in a match, or None if there is no match."""
    found = compiled(pattern).search(text)
    return found and {name: value for name, value in found.groupdict().items() if value}


def word_of(text: str) -> str:
    """The part of a fixed text that the scanner looks for."""
    return max(_COLOUR_BOUNDARY.split(text), key=len)


def _linear(pattern: str) -> str:
    try:
        compiled(pattern)
    except re2.error as error:
        problem = error.args[0].decode(errors="replace")
        raise ValueError(f"not an RE2 pattern: {problem}") from error
    return pattern


def _searchable(text: str) -> str:
    if len(word_of(text).encode()) < _SHORTEST_WORD or "\n" in text or len(text) > 200:
        raise ValueError(f"must be one short line, with {_SHORTEST_WORD} plain letters in a row")
    return text


Pattern = Annotated[str, AfterValidator(_linear)]
FixedText = Annotated[str, AfterValidator(_searchable)]
