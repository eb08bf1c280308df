"""run --python: the user's own environment, with no sandbox."""

import subprocess
import venv

import pytest
from support import HIPWRIGHT

from hipwright.portable.python import get_python

SHOW = """
import os, sys
print(sys.prefix, os.environ["VIRTUAL_ENV"], os.environ["MINE"], sep="\\n")
print(open("/sys/class/kfd/kfd/topology/nodes/1/properties").read())
"""


@pytest.mark.rocm
def test_own_environment_is_put_on_the_simulated_card(rocm_home, tmp_path):
    venv.create(folder := tmp_path / "my env", symlinks=True)
    flags = ["--simulate", "gfx906", "--python", folder, "--env", "MINE=1"]
    command = [*HIPWRIGHT, "run", *flags, "--", "sh", "-c", 'python -c "$0"', SHOW]
    lines = subprocess.check_output(command, text=True).splitlines()
    assert lines[:3] == [str(folder), str(folder), "1"]
    assert "gfx_target_version 90006" in lines


@pytest.mark.rocm
def test_a_python_made_for_an_old_glibc_finds_the_card(rocm_home, runner):
    python = get_python(runner, "3.12").prefix
    code = "import os; print(os.path.exists('/dev/kfd'), os.path.exists('/dev/kfd0'))"
    flags = ["--simulate", "gfx906", "--python", python, "--", "python", "-c", code]
    assert subprocess.check_output([*HIPWRIGHT, "run", *flags]) == b"True False\n"


def test_own_environment_takes_no_wheel(cli):
    result = cli("run", "--python", "env", "--wheel", "a.whl", "--", "true")
    assert result.status == 2
    assert "do not go together" in result.err
