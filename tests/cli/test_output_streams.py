import os
import subprocess

import pytest
from support import HIPWRIGHT

from hipwright.bisect.report import _fenced


@pytest.mark.parametrize("words", [["pins", "--json"], ["pins"], ["--help"]], ids=" ".join)
def test_a_closed_or_full_standard_output(words):
    def run(stream):
        done = subprocess.run(
            [*HIPWRIGHT, *words], stdout=stream, stderr=subprocess.PIPE, text=True
        )
        return done.returncode, done.stderr

    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "w") as closed, open("/dev/full", "w") as full:
        assert run(closed) == (0, "")
        assert run(full) == (3, "error: cannot write to standard output: No space left on device\n")


def test_the_report_of_a_bisect_holds_no_escape_byte():
    assert _fenced("a\x1b[2J\tb\nc") == "```text\na\\x1b[2J\tb\nc\n```"
