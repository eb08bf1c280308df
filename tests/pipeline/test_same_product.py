"""What the benchmark counts as another product."""

import subprocess

import pytest
from same_product import differences, lost

STRONG = "int strong() { return 1; }\n"
WEAK = "__attribute__((weak)) int weak() { return 2; }\n"


@pytest.mark.parametrize(
    ("ours", "found"),
    [
        (STRONG, []),
        (STRONG + WEAK + "int more;", []),
        (WEAK, ["lost export strong"]),
        (f'__attribute__((visibility("hidden"))) {STRONG}', ["lost export strong"]),
    ],
)
def test_only_a_lost_strong_export_counts(tmp_path, ours, found):
    for name, source in (("ours", ours), ("baseline", STRONG + WEAK)):
        argv = ["cc", "-xc", "-shared", "-fPIC", "-", "-o", tmp_path / name]
        subprocess.run(argv, input=source, text=True, check=True)
    assert differences(tmp_path / "ours", tmp_path / "baseline") == found


def test_a_constructor_for_whole_objects_may_go_where_that_for_base_objects_stays():
    whole, base = "_ZN4NodeC1Ei", "_ZN4NodeC2Ei"
    assert lost({whole, base}, {base}) == []
    assert lost({whole, base}, {whole}) == [base]
    assert lost({whole, base}, set()) == [whole, base]
