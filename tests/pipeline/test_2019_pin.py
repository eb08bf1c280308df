"""The steps of pin 1.1.0a, on a tree and a ROCm of that time's shape. No hcc runs here."""

import json
from pathlib import Path

import pytest
from support import commit, write

LIBRARIES = ("rocsparse", "rocfft", "miopen", "rocblas")
CONFIGS = [f"{name}/lib/cmake/{name}/{name}-config.cmake" for name in LIBRARIES]
HIPIFY = """
import os, subprocess
for name in os.listdir("tools/amd_build/patches"):
    subprocess.Popen(["git", "apply", "tools/amd_build/patches/" + name])
os.makedirs("aten/src/THH")
with open("aten/src/THH/THHTensor.hip", "w") as file:
    file.write(open("aten/src/THC/THCTensor.cu").read() + os.environ["HCC_AMDGPU_TARGET"])
"""
DIFF = """--- a/torch/cuda/__init__.py
+++ b/torch/cuda/__init__.py
@@ -1 +1 @@
-_check_driver()
+pass
"""


@pytest.fixture
def rocm(tmp_path):
    files = dict.fromkeys(CONFIGS, "find_dependency(hip)\n") | {
        CONFIGS[1]: "find_dependency(HIP)\n"
    }
    files |= {".info/version": "2.1.96\n", "rocblas/include/rocblas.h": "header"}
    programs = dict.fromkeys(
        ("bin/hipcc", "hcc/bin/hcc"), "#!/bin/sh\necho 'HCC clang version 8.0.0'\n"
    )
    folder = write(tmp_path / "rocm", files | programs)
    for name in programs:
        (folder / name).chmod(0o755)
    return folder


@pytest.fixture
def hipify(cli, rocm, tmp_path):
    def run(init="_check_driver()\n"):
        files = {
            "tools/amd_build/build_amd.py": HIPIFY,
            "tools/amd_build/patches/a_torch_cuda___init__.py.patch": DIFF,
            "torch/cuda/__init__.py": init,
            "aten/src/THC/THCTensor.cu": "// Grüße\n",
        }
        source = {"git": str(tmp_path / "old"), "commit": commit(tmp_path / "old", files)}
        pin = {"extends": "1.1.0a", "source": source, "environment": {"ROCM_PATH": str(rocm)}}
        write(".", {"old.yaml": json.dumps(pin)})
        return cli(
            "hipify", "--pin", "old.yaml", "--gfx", "gfx803", "--toolchain", "host", "--json"
        )

    return run


def test_rocm_is_patched_for_the_build_alone_and_hipifys_own_patch_is_applied(hipify, rocm):
    tree = hipify().ok().tree
    shadow = tree.with_name("rocm")
    assert {(shadow / name).read_text() for name in CONFIGS} == {"find_dependency(HIP)\n"}
    assert (shadow / "rocblas/include/rocblas.h").read_text() == "header"
    assert (rocm / CONFIGS[0]).read_text() == "find_dependency(hip)\n"
    assert (tree / "torch/cuda/__init__.py").read_text() == "pass\n"
    assert Path(tree, "aten/src/THH/THHTensor.hip").read_text() == "// Grüße\ngfx803"


def test_a_config_file_with_neither_spelling_is_an_error(hipify, rocm):
    write(rocm, {CONFIGS[2]: "find_dependency(hcc)\n"})
    result = hipify()
    assert (result.status, "line 1: find_dependency(hcc)" in result.err) == (1, True)


def test_the_patch_that_old_hipify_would_ignore_is_an_error(hipify):
    result = hipify(init="_check_drivers()\n")
    assert (result.status, "line 1: _check_drivers()" in result.err) == (1, True)
