"""Verify asks no other pin's wheel for what only the patches of 2.6 give."""

import subprocess
import sys

import pytest

from hipwright.checks.operators import why_not
from hipwright.recipe.pin import load_pin

SKIPPED = """
import sys
from unittest import mock
torch = mock.MagicMock(__version__=sys.argv[1])
torch.arange.return_value.__lt__.return_value = True
sys.modules.update(torch=torch, numpy=mock.MagicMock())
sys.modules["torch.utils._python_dispatch"] = mock.Mock(TorchDispatchMode=object)
from hipwright.checks.scripts.operators import case, compiling, judge

for unit in (compiling.with_triton() | compiling.extensions()).values():
    for claim in unit(case.Scope("cuda:0", False)):
        try:
            claim.test()
            print("compared")
        except judge.NotComparable as reason:
            print(reason)
"""


@pytest.mark.parametrize("name", ["2.7.1", "2.9.1", "2.16.0"])
def test_compile_and_extensions_are_skipped_for_a_later_release(name):
    command = [sys.executable, "-c", SKIPPED, load_pin(name).version]
    reasons = subprocess.check_output(command, text=True).splitlines()
    assert set(reasons) == {"it is for torch 2.6"}


def test_no_check_of_operators_runs_for_the_2019_pin():
    assert why_not(load_pin("1.1.0a").version, "3.5")
