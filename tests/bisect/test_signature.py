import pytest
from hypothesis import given
from hypothesis import strategies as st

from hipwright.bisect.inputs import other_names
from hipwright.bisect.outcome import ProbeResult, Scope
from hipwright.bisect.signature import Signature, normalised, source_of

folders = st.lists(st.text("abc_.-", min_size=1, max_size=5), min_size=1, max_size=4).map("/".join)


@given(folders, folders, st.integers(1, 9999), st.integers(1, 9999))
def test_folders_and_line_numbers_do_not_change_an_error(one, other, line, column):
    message = "no match for '(lambda at /{}/Loops.cuh:{}:{})' in int8_t at 0x{:x}"
    assert normalised(message.format(one, line, column, line)) == normalised(
        message.format(other, column, 1, column)
    )
    assert "Loops.cuh" in normalised(message.format(one, line, column, line))
    assert "int8_t" in normalised(message.format(one, line, column, line))


@pytest.mark.parametrize(
    ("output", "source"),
    [
        (
            "caffe2/CMakeFiles/torch_hip.dir/__/aten/hip/./torch_hip_generated_Fill.hip.o",
            "aten/hip/Fill.hip",
        ),
        ("/b/CMakeFiles/torch_cpu.dir/__/__/aten/Fill.cpp.AVX2.cpp.o", "aten/Fill.cpp.AVX2.cpp"),
        ("CMakeFiles/c10.dir/code_generated_here.cpp.o", "code_generated_here.cpp"),
        ("lib/libtorch_hip.so", None),
    ],
)
def test_an_objects_name_gives_its_source(output, source):
    assert source_of(output) == source


def test_renames_are_followed_both_ways():
    renames = [("x",), ("aten/cuda/B.cu", "aten/cuda/C.cu"), ("A.cu", "aten/cuda/B.cu"), ("y", "z")]
    assert other_names("aten/hip/C.hip", renames) == ("A.cu", "aten/cuda/B.cu", "aten/cuda/C.cu")


WHOLE, OURS, OTHER = Scope("verify"), Scope("compile", ("a.hip",)), Scope("compile", ("b.hip",))


@pytest.mark.parametrize(
    ("scope", "stage", "log", "verdict"),
    [
        (OURS, None, "", "good"),
        (OURS, "compile", "x.h:9:1: error: other\n/y/x.h:3:1: error: no member 'z'\n", "bad"),
        (OURS, "compile", "x.h:9:1: error: no member 'zz'\n", "unknown"),
        (OURS, "configure", "error: no member 'z'", "unknown"),
        (OTHER, None, "", None),
        (OTHER, "compile", "error: no member 'z'", None),
        (WHOLE, "verify", "ImportError", "good"),
        (WHOLE, "compile", "error: other", None),
        (Scope("hipify"), None, "", None),
        (Scope("patch"), "patch", "does not apply", None),
    ],
)
def test_a_stored_outcome_gives_a_verdict_only_where_it_can(tmp_path, scope, stage, log, verdict):
    (tmp_path / "failure.log").write_text(log)
    outcome = ProbeResult(tmp_path, scope, 1, False, None, None, stage)
    assert Signature("compile", "a.hip", "no member 'z'").verdict(outcome) == verdict
