"""The checks of every operator, against a real torch on the CPU."""

import subprocess
from pathlib import Path

import pytest
from cpu_torch import cpu_torch, with_faults

from hipwright.checks.coverage import Coverage, coverage_of
from hipwright.checks.environment import SCRIPTS

FAULTS = {
    ("sizes", "batch_norm"): "[2, 4, 33, 33], float32: gradient",
    ("sizes", "group_norm"): "[129, 6, 3, 3], float32: gradient",
    ("sizes", "avg_pool"): "channels last: gradient",
    ("sizes", "argmin"): "with NaN",
    ("sizes", "instances of indexing"): "index_add, torch.int64 [2, 11, 3] [19]",
    ("statistics", "LSTM"): "dropout=0.5: the values have",
    ("statistics", "poisson, few"): "the gaps between two calls",
    ("numpy", "dot"): "0j where",
    ("operators", "dot"): "0j where",
    ("operators", "tanh"): "shifted by 1: result 1 has nan",
    ("operators", "fmod with a number"): "4099 values before it, float32: result 1",
    ("operators", "sinh"): "RuntimeError: HIP error",
    ("operators", "cummin"): "SIGABRT",
}
# Their results are random, or not unique, or they come from the other tables.
SOUND = ["linalg.svd", "topk", "nn.functional.dropout", "nn.Linear", "AdamW", "_foreach_lerp"]
ONLY = [word for name in [name for _, name in FAULTS] + SOUND for word in ("--only", name)]
# This Python has no packaging but the one in setuptools, which was private before setuptools 71.
WITHOUT_PACKAGING = """
import setuptools
sys.path[:] = [folder for folder in sys.path if not folder.endswith("_vendor")]
for name in [name for name in sys.modules if name.partition(".")[0] == "packaging"]:
    del sys.modules[name]
"""


def failures_of(result):
    found = {}
    for check in result.json["checks"]:
        for failure in check["failures"]:
            name, _, text = failure.partition(": ")
            found.setdefault((check["name"], name), []).append(text)
    return found


def test_a_sound_torch_passes(cli):
    result = cli("smoke", "--cpu", "--python", cpu_torch(), *ONLY, "--json").ok()
    compared = {check["name"]: check["compared"] for check in result.json["checks"]}
    assert set(compared) == {
        *("sizes", "modules", "operators", "optimizers", "foreach", "statistics", "numpy")
    }
    assert all(compared.values())


def test_the_general_checks_name_each_planted_fault(cli, tmp_path):
    code = Path(__file__).with_name("planted_faults.py").read_text()
    result = cli("smoke", "--cpu", "--python", with_faults(tmp_path / "env", code), *ONLY, "--json")
    assert result.status == 1
    found = failures_of(result)
    assert found.keys() - {("numpy", "tanh"), ("numpy", "sinh")} == FAULTS.keys()
    for unit, words in FAULTS.items():
        assert any(words in text for text in found[unit]), found[unit]
    assert "batch_norm: BatchNorm2d" in result.err


def test_checks_that_cannot_start_are_failures(cli, tmp_path):
    python = with_faults(tmp_path / "env", "sys.modules['numpy'] = None")
    result = cli("smoke", "--cpu", "--python", python, "--only", "add", "--json")
    assert result.status == 1
    assert {check["status"] for check in result.json["checks"]} == {"error"}
    assert "numpy" in result.err


def test_the_tables_need_no_package_that_torch_does_not_bring(cli, tmp_path):
    python = with_faults(tmp_path / "env", WITHOUT_PACKAGING)
    result = cli("smoke", "--cpu", "--python", python, "--only", "nn.Linear", "--json").ok()
    assert [check["status"] for check in result.json["checks"]] == ["passed"]


def test_a_step_that_the_cpu_lacks_in_16_bits_is_rounded_and_never_lost():
    code = """
import torch
from scripts.operators.narrow import RoundingEachStep
values = torch.tensor([256, 1, 1, 1.0]).view(1, 1, 1, 4).bfloat16()
with RoundingEachStep(torch.bfloat16):
    print(torch.nn.functional.avg_pool3d(values, (1, 1, 4)).flatten())
    torch.ops.aten.avg_pool3d(values, (1, 1, 4), out=values.new_empty(0))
"""
    done = subprocess.run(
        [cpu_torch(), "-c", code], cwd=SCRIPTS.parent, capture_output=True, text=True
    )
    assert done.stdout == "tensor([65.], dtype=torch.bfloat16)\n"
    assert "not implemented for 'BFloat16'" in done.stderr


def test_a_name_that_selects_nothing_is_bad_input(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("hipwright.checks.operators.CHECKS", {"sizes": "sizes.units"})
    result = cli("smoke", "--cpu", "--python", cpu_torch(), "--only", "sofmax")
    assert result.status == 2
    assert "no check or operator named sofmax" in result.err


@pytest.mark.parametrize(
    ("executed", "left"),
    [
        ({"_ZN2at6native12_GLOBAL__N_14fillIfEEvPT_.kd", "another"}, ["at::native::sum", "plain"]),
        ({"_ZN2at6nativeL3sumEPf.kd"}, ["at::native::fill", "plain"]),
        ({"_Z5plain4Pair.kd"}, ["at::native::fill", "at::native::sum"]),
    ],
)
def test_one_executed_instance_covers_its_function(executed, left):
    kernels = {f"_ZN2at6native12_GLOBAL__N_14fillI{kind}EEvPT_.kd" for kind in "fd"}
    kernels |= {"_ZN2at6nativeL3sumEPf.kd", "_Z5plain4Pair.kd"}
    assert coverage_of(kernels, executed) == Coverage(4, 1, 3, left)
