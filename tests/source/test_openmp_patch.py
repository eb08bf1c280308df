"""How long the bundled patch lets OpenMP's threads spin."""

import subprocess

import pytest
from support import write

from hipwright.recipe.catalog import PATCHES
from hipwright.recipe.patch import load_patch
from hipwright.source.patching import apply_patch

FILE = "aten/src/ATen/ParallelOpenMP.cpp"
SOURCE = """#include <cstdlib>
int milliseconds = 200;
#ifdef KMP_VERSION_MAJOR
void kmp_set_blocktime(int given) { milliseconds = given; }
#endif
void init_num_threads() {
  auto nthreads = 1;
  (void)nthreads;
}
int main() { init_num_threads(); return milliseconds; }
"""
LLVM = ["-DKMP_VERSION_MAJOR=5"]


@pytest.mark.parametrize(
    ("flags", "environment", "milliseconds"),
    [
        (LLVM, {}, 5),
        (LLVM, {"KMP_BLOCKTIME": "50"}, 200),
        (LLVM, {"OMP_WAIT_POLICY": "active"}, 200),
        ([], {}, 200),
    ],
    ids=["llvm", "own-time", "own-policy", "gcc"],
)
def test_only_the_default_of_llvm_is_shortened(tmp_path, flags, environment, milliseconds):
    write(tmp_path, {FILE: SOURCE})
    apply_patch(tmp_path, load_patch(PATCHES.find("let-openmp-threads-sleep")))
    subprocess.run(["g++", "-Wall", "-Werror", *flags, FILE], cwd=tmp_path, check=True)
    ended = subprocess.run([tmp_path / "a.out"], env=environment, check=False)
    assert ended.returncode == milliseconds
