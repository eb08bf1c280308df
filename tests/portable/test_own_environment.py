"""run --python: the user's own environment, with no sandbox."""

import subprocess
import venv

from support import HIPWRIGHT

SHOW = """
import os, sys
print(sys.prefix, os.environ["VIRTUAL_ENV"], os.environ["MINE"], sep="\\n")
print(open("/sys/class/kfd/kfd/topology/nodes/1/properties").read())
"""


def test_own_environment_is_put_on_the_simulated_card(tmp_path):
    venv.create(folder := tmp_path / "my env", symlinks=True)
    flags = ["--simulate", "gfx906", "--python", folder, "--env", "MINE=1"]
    command = [*HIPWRIGHT, "run", *flags, "--", "sh", "-c", 'python -c "$0"', SHOW]
    lines = subprocess.check_output(command, text=True).splitlines()
    assert lines[:3] == [str(folder), str(folder), "1"]
    assert "gfx_target_version 90006" in lines


def test_own_environment_takes_no_wheel(cli):
    result = cli("run", "--python", "env", "--wheel", "a.whl", "--", "true")
    assert (result.status, "do not go together" in result.err) == (2, True)
