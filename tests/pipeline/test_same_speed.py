"""Taking turns with a baseline."""

import sys

import pytest
from same_speed import pairs

from hipwright.process import Command


def answering(text):
    return Command([sys.executable, "-uc", f"import sys\nfor _ in sys.stdin: print({text})"])


def test_each_pair_has_our_time_first_whoever_went_first():
    assert list(pairs(answering(1.5), answering(2), turns=2)) == [(1.5, 2)] * 6


def test_a_torch_that_fails_gives_no_time():
    with pytest.raises(SystemExit, match="failed"):
        list(pairs(answering(1), answering("1 / 0"), turns=2))
