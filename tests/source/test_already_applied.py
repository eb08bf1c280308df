"""A patch counts as in place only where it is."""

import pytest
from support import write

from hipwright.errors import BuildFailed
from hipwright.recipe.patch import Edit, Patch
from hipwright.source.patching import apply_diff, apply_patch, edited

BODY = "  setup();\n  check();\n  prepare();\n  launch({});\n  sync();\n  finish();\n  cleanup();\n"


def twins(first, second):
    return f"void fwd() {{\n{BODY.format(first)}}}\n\nvoid bwd() {{\n{BODY.format(second)}}}\n"


DIFF = (
    "--- a/k.cu\n+++ b/k.cu\n@@ -2,7 +2,7 @@\n   setup();\n   check();\n   prepare();\n"
    "-  launch(1024);\n+  launch(256);\n   sync();\n   finish();\n   cleanup();\n"
)


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [((1024, 256), True, (256, 256)), ((256, 1024), False, (256, 1024))],
)
@pytest.mark.parametrize("above", ["", "// moved\n" * 2])
def test_a_diff_that_fits_both_ways_goes_by_its_line(tmp_path, above, before, changes, after):
    tree = write(tmp_path / "tree", {"k.cu": above + twins(*before)})
    assert apply_diff(tree, DIFF, "p") is changes
    assert (tree / "k.cu").read_text() == above + twins(*after)


def test_a_diff_whose_context_has_changed_is_not_found_applied_in_a_twin(tmp_path):
    tree = write(tmp_path / "tree", {"k.cu": twins(1024, 256).replace("setup", "start", 1)})
    with pytest.raises(BuildFailed, match="does not match"):
        apply_diff(tree, DIFF, "p")


def test_a_common_replacement_elsewhere_in_the_file_is_no_evidence(tmp_path):
    text = 'def a():\n    return hasattr(_C, "_rpc_start")\ndef b():\n    return False\n'
    tree = write(tmp_path / "tree", {"a.py": text})
    edit = Edit(file="a.py", find='return hasattr(_C, "_rpc_init")', replace="return False")
    with pytest.raises(BuildFailed, match="by chance") as raised:
        apply_patch(tree, Patch("p", "Why", "source", (edit,)))
    assert "line 2" in raised.value.hint
    marked = edit.model_copy(update={"applied": "def b():\n    return False"})
    assert edited(text, marked) == text


def test_a_mark_elsewhere_does_not_hold_a_regex_edit_back():
    edit = Edit(file="a", regex=True, find=r"cuda(\w+)", replace=r"hip\1", applied="hipFree")
    assert edited("hipFree cudaMalloc", edit) == "hipFree hipMalloc"
