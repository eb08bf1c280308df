"""The later pins have each of the built pin's corrections, in some form, or have no need of it."""

import ast
import subprocess

import pytest
import yaml
from support import write

from hipwright.pipeline.plan import patches_of_pin
from hipwright.recipe.catalog import PATCHES
from hipwright.recipe.patch import load_patch
from hipwright.recipe.pin import load_pin
from hipwright.source.patching import ALREADY_APPLIED, APPLIED, apply_patch, edited

RELEASES = ("2.7.1", "2.9.1", "2.11.0", "2.14.0", "2.16.0")
# The first pin whose release has upstream's own fix. docs/internals/later-pins.md has the evidence.
FIXED_IN = {
    "even-randint-over-large-ranges": "2.7.1",
    "rms-norm-keeps-its-eps": "2.9.1",
    "softmax-on-32-lanes": "2.9.1",
    "trap-on-failed-kernel-assertions": "2.9.1",
    "broadcast-index-put-values": "2.11.0",
    "cat-many-channels-last": "2.11.0",
    "cpu-dot-multiplies-in-float": "2.11.0",
    "embedding-bag-checks-negative-indices": "2.11.0",
    "softmax-of-unaligned-short-rows": "2.11.0",
    "foreach-many-complex-scalars": "2.14.0",
    "batch-norm-gradient-sums-in-float": "2.16.0",
    "scan-many-short-rows": "2.16.0",
}
LATER_FORMS = {
    "factorise-by-lapack": {
        "cholesky-without-magma",
        "eig-without-magma",
        "ldl-by-lapack",
        "lstsq-without-magma",
        "lu-with-right-pivots",
        "redo-underflowed-reflections",
        "scale-before-eigh",
        "svd-by-lapack",
    },
    "index-gradient-sums-in-float-2.7": {"index-gradient-sums-in-float"},
    "max-pool-index-of-minus-infinity-2.7": {"max-pool-index-of-minus-infinity"},
    "no-miopen-rnn-on-rdna-1-2.9": {"no-miopen-rnn-on-rdna-1"},
    "read-any-nonzero-byte-as-true-2.16": {"read-any-nonzero-byte-as-true"},
    "scale-around-eigh": {"scale-before-eigh"},
}


def corrects_an_operator(path):
    if path.suffix != ".yaml":
        return False
    corrects = yaml.safe_load(path.read_text("utf-8")).get("corrects")
    return bool(corrects) and corrects["area"] != "other packages"


@pytest.mark.parametrize("release", RELEASES)
def test_a_later_pin_has_each_correction_that_upstream_had_not_made(release):
    needed = {path.stem for path in load_pin("2.6.0-debian").patches if corrects_an_operator(path)}
    so_far = RELEASES[: RELEASES.index(release) + 1]
    fixed = {name for name, first in FIXED_IN.items() if first in so_far}
    listed = {path.stem for path in load_pin(release).patches}
    covered = listed.union(*(LATER_FORMS.get(name, ()) for name in listed))
    assert needed - fixed - covered == set()


def output_of(source, tmp_path):
    subprocess.run(["c++", "-xc++", source, "-o", tmp_path / "run"], check=True)
    return subprocess.check_output([tmp_path / "run"], text=True)


@pytest.mark.parametrize(
    "index",
    ["out_mask_cached[cached_index]", "static_cast<int64_t>(out_mask_cached[cached_index])"],
)
def test_a_window_of_minus_infinity_gets_its_first_index_in_either_spelling(tmp_path, index):
    patch = load_patch(PATCHES.find("max-pool-index-of-minus-infinity-2.7"))
    program = f"""#include <algorithm>
    #include <cstdint>
    #include <cstdio>
    int main() {{
      int64_t ptr_output_mask[2], out_mask_cached[] = {{0, 25}};
      int hstart = 2, width = 10, wstart = 4;
      for (int c = 0, cached_index = 0; c < 2; ++c, ++cached_index)
        ptr_output_mask[c] = {index};
      printf("%ld %ld", ptr_output_mask[0], ptr_output_mask[1]);
    }}"""
    write(tmp_path, {patch.files[0]: program})
    assert apply_patch(tmp_path, patch) == APPLIED
    assert apply_patch(tmp_path, patch) == ALREADY_APPLIED
    assert output_of(tmp_path / patch.files[0], tmp_path) == "24 25"


IMPORT_BEFORE_2_14 = """try:
    try:
        if hip:
            with hook():
                import amdsmi  # type: ignore[import]
    finally: pass
finally: pass
"""
IMPORT_FROM_2_14 = """try:
    try:
        if hip:
            try:
                with hook():
                    import amdsmi  # type: ignore[import]
            except KeyError: pass
    finally: pass
finally: pass
"""


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("text", [IMPORT_BEFORE_2_14, IMPORT_FROM_2_14], ids=["2.7", "2.14"])
def test_amdsmi_is_imported_quietly_and_within_torchs_hook(release, text):
    for patch in patches_of_pin(load_pin(release)):
        for edit in patch.edits:
            if "import amdsmi" in edit.find:
                text = edited(text, edit)
    hook, quiet = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.With))
    assert quiet in hook.body
    assert ast.unparse(quiet.body) == "import amdsmi"


@pytest.mark.parametrize(
    ("family", "clang", "is_out_of_line"), [(11, 22, True), (11, 23, False), (9, 22, False)]
)
def test_a_failed_label_check_traps_out_of_line_only_where_llvm_needs_that(
    tmp_path, family, clang, is_out_of_line
):
    path = PATCHES.find("trap-out-of-line-on-gfx11")
    assert path in load_pin("2.16.0").patches
    patch = load_patch(path)
    source = """#define CUDA_KERNEL_ASSERT(cond) upstreams
#define CHECK_INDEX_IN_CLASS(INDEX, N_CLASSES) CUDA_KERNEL_ASSERT(INDEX < N_CLASSES)
CHECK_INDEX_IN_CLASS(label, 10)
"""
    write(tmp_path, {patch.files[0]: source})
    assert [apply_patch(tmp_path, patch) for _ in range(2)] == [APPLIED, ALREADY_APPLIED]
    macros = [f"-D__GFX{family}__", f"-D__clang_major__={clang}"]
    text = subprocess.check_output(["cpp", "-P", *macros, tmp_path / patch.files[0]], text=True)
    own = "if (!(label < 10)) { trap_out_of_line(); }"
    assert text.splitlines()[-1] == (own if is_out_of_line else "upstreams")
