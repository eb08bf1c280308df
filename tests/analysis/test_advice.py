"""Whether a finding names the cause, says how sure it is, and has the fix for the case."""

import json
import os
import sys
from pathlib import Path

import pytest
import yaml
from log_samples import BUILD, FAILURE, LOG, findings, kinds, text, trailer, warning
from support import write

from hipwright.analysis import reading
from hipwright.analysis.diagnose import diagnose_log
from hipwright.analysis.first_error import is_warning
from hipwright.analysis.wordings import wordings
from hipwright.errors import BadInput

PUBLIC = yaml.safe_load(Path(__file__).with_name("public_failures.yaml").read_text())
MISSING = [(thing, wording) for thing, listed in wordings().missing.items() for wording in listed]
ONE_FAULT = {
    "symbol": ("hsa_amd_vmem_map", "two-rocm-installs"),
    "declaration": ("hipblasDatatype_t", "torch-rocm-version-mismatch"),
    "header": ("rocprim/rocprim.hpp", "rocm-package-missing"),
    "library": ("cudart", "needs-cuda"),
    "cmake-package": ("rocrand", "rocm-package-missing"),
    "program": ("hipcc", "rocm-not-found"),
    "module": ("yaml", "python-package-missing"),
    "requirement": ("numpy", "python-dependency-conflict"),
}
NO_ROCRAND = 'By not providing "Findrocrand.cmake" in CMAKE_MODULE_PATH this project has'
NO_TENSILE = "rocBLAS error: Cannot read TensileLibrary.dat: No such file or directory"
NO_AMDSMI = "DEBUG [a.py:9] ROCm platform is not available because: No module named 'amdsmi'"


@pytest.mark.parametrize("case", PUBLIC, ids=lambda case: case["kind"])
def test_a_public_failure_gets_its_cause_and_its_fix(case):
    found = findings([*BUILD, *case["log"].splitlines()])[0]
    assert found.kind == case["kind"]
    assert case["fix"] in found.fix


@pytest.mark.parametrize(
    ("thing", "wording"), MISSING, ids=[wording.text for _, wording in MISSING]
)
def test_one_fault_has_one_cause_whichever_tool_reports_it(thing, wording):
    name, kind = ONE_FAULT[thing]
    if wording.text.startswith(".h") and ".hpp" not in wording.text:
        name = "rocblas/rocblas.h"
    line = wording.example.format(name=name, file="/src/a.cpp")
    assert name in wording.read(line)["name"]
    assert kinds([line]) == [kind]


def test_each_circumstance_fits_its_example():
    assert [
        circumstance.text
        for circumstance in wordings().circumstances
        if not circumstance.read(circumstance.example)
    ] == []


def test_the_loaders_mangled_name_is_the_linkers_plain_one():
    loaded = findings(["ImportError: /env/a.so: undefined symbol: _Z4fillPf"])[0]
    linked = findings(["ld.lld: error: undefined symbol: fill(float*)"])[0]
    assert loaded.cause == linked.cause
    assert "fill(float*)" in loaded.cause


@pytest.mark.parametrize(
    ("line", "confidence", "start"),
    [
        ("virtual memory exhausted: Cannot allocate memory", "certain", "The machine"),
        ("make: *** [a.o] Error 137", "likely", "Probably: "),
        ("ld.lld: error: undefined symbol: hipblasGemmEx_v2", "guess", "A guess: "),
    ],
)
def test_a_guess_is_worded_as_one(line, confidence, start):
    found = findings([line])[0]
    assert (found.confidence, found.cause[: len(start)]) == (confidence, start)


@pytest.mark.parametrize(
    "error",
    [
        "include/thrust/version.h:3:1: fatal error: 'cuda/version' file not found",
        "include/thrust/system/cuda/detail/par.h:138:6: error: unknown type name 'cudaStream_t'",
    ],
)
def test_an_error_inside_rocthrust_does_not_mean_that_it_is_missing(error):
    assert kinds([f"/usr/local/cuda/{error}"]) == ["rocm-package-missing"]
    assert kinds([f"/opt/rocm-6.3.0/{error}"]) == ["torch-rocm-version-mismatch"]


def test_a_cmake_error_is_read_as_one_block():
    start = "CMake Error at third_party/a_long_folder/CMakeLists.txt:2 (find_package):"
    wrapped = ["  Could not find a package configuration file provided by", '  "hipsparselt" with']
    (found,) = findings([start, *wrapped])
    assert (found.kind, found.command) == (
        "rocm-package-missing",
        "sudo apt install hipsparselt-dev",
    )

    (found,) = findings([start, "  The file", "", "    /src/a.in", "", "  is too new.", "", "done"])
    assert found.cause.endswith("The file /src/a.in is too new.")


def test_a_cmake_error_has_one_cause():
    error = [
        "CMake Error at /usr/share/cmake/Modules/CMakeFindDependencyMacro.cmake:47 (find_package):",
        '  By not providing "Findhip.cmake" in CMAKE_MODULE_PATH this project has',
        "",
        '  Could not find a package configuration file provided by "hip" with any of',
    ]
    assert kinds(error) == ["find-hip-case"]


def test_a_notice_is_a_cause_only_of_the_failure_that_it_explains():
    failure = "RuntimeError: Failed to infer device type"
    assert kinds([NO_AMDSMI, *BUILD * 50, failure]) == ["python-package-missing", "no-gpu-visible"]
    assert kinds([failure, NO_AMDSMI]) == ["no-gpu-visible"]
    assert kinds([NO_AMDSMI, *FAILURE]) == ["out-of-memory"]
    assert kinds([NO_AMDSMI]) == []


@pytest.mark.parametrize(
    ("earlier", "error", "fix"),
    [
        ("-- HIP: /opt/rocm/bin/hipcc", NO_ROCRAND, "apt install rocrand-dev"),
        ("-- HIP: /usr/lib/llvm-21/bin/clang++", NO_ROCRAND, "apt install librocrand-dev"),
        ("-- HIP: /env/_rocm_sdk_core/bin/hipcc", NO_ROCRAND, "rocm[devel]"),
        ("/usr/bin/hipcc, x86_64-redhat-linux", NO_ROCRAND, "dnf install rocrand-devel"),
        ("AMD arch: gfx1032", NO_TENSILE, "\nexport HSA_OVERRIDE_GFX_VERSION=10.3.0"),
        ("AMD arch: gfx906", NO_TENSILE, "build rocBLAS for this target"),
        ("", "a.cpp:1:1: error: unknown type name 'uint8_t'", "export CXXFLAGS="),
        ("", "a.cuh:1:1: error: unknown type name 'uint8_t'", "export HIPCC_COMPILE_FLAGS_APPEND="),
        ("", "a.c:1:1: fatal error: zlib.h: No such file or directory", "install zlib1g-dev"),
        ("", "ModuleNotFoundError: No module named 'cv2'", "pip install opencv-python"),
    ],
)
def test_the_fix_goes_by_the_target_and_by_how_rocm_was_installed(earlier, error, fix):
    assert fix in findings([earlier, *BUILD * 5, error])[0].fix


def test_a_module_of_unknown_origin_is_not_looked_for_on_pypi():
    assert findings(["ModuleNotFoundError: No module named 'my_utils'"])[0].command is None


def test_a_kernel_that_miopen_compiles_at_run_time_is_not_fixed_by_a_builds_switch():
    log = [
        "In file included from gridwise_generic_reduction_first_call_warpwise.cpp:32:",
        "./amd_buffer_addressing.hpp:29:48: error: use of undeclared identifier"
        " 'CK_BUFFER_RESOURCE_3RD_DWORD'",
        "2 errors generated when compiling for gfx1010.",
    ]
    found = findings(log)[0]
    assert "cudnn.enabled = False" in found.fix
    assert "USE_ROCM_CK" not in found.fix


def test_miopens_missing_assembler_is_not_its_failure():
    harmless = "MIOpen(HIP): Error [ValidateGcnAssemblerImpl] Path to assembler is not provided."
    assert kinds([harmless]) == []


@pytest.mark.parametrize(
    ("message", "is_of_the_cache"),
    [
        ("sqlite_db.cpp:109: open memvfs: unable to open database file", False),
        ("[SQLiteBase] Missing system database file: gfx906_60.kdb", False),
        ("Cannot open database file: /home/sam/.cache/miopen/3.1.0/gfx906_60.ukdb", True),
        (
            "sqlite_db.cpp:209: Internal error while accessing SQLite database: locking protocol",
            True,
        ),
    ],
)
def test_miopens_cache_is_blamed_only_for_its_own_files(message, is_of_the_cache):
    found = findings([message, "RuntimeError: miopenStatusInternalError"])[0]
    assert ("MIOPEN_USER_DB_PATH" in found.fix) == is_of_the_cache


def test_a_launch_beyond_its_bounds_explains_the_fault_after_it():
    launch = "Launch params (256, 1, 1) are larger than launch bounds (128) for kernel _Z4fillPf"
    fault = "Memory access fault by GPU node-1 on address 0x7fc74d8ae000."
    assert "(256, 1, 1) threads, and was compiled for at most 128" in findings([launch])[0].cause
    assert kinds([launch, fault]) == ["invalid-launch", "gpu-memory-fault"]
    warned = f"{launch} please add __launch_bounds__ to kernel define"
    assert kinds([warned, *BUILD * 9, fault]) == ["invalid-launch", "gpu-memory-fault"]
    assert kinds([warned, *FAILURE]) == ["out-of-memory", "invalid-launch"]


def test_a_log_with_no_finding_is_not_called_sound(cli):
    LOG.write_text(text(BUILD))
    assert "may hold one that no rule knows" in cli("diagnose", "--log", LOG).out


def test_a_flood_of_errors_hides_neither_a_rare_cause_nor_the_end():
    flood = ["a.cpp:1:2: error: no member named foo"] * 40_000
    last = "a.cc:9:3: error: 'x' is unused [-Werror=unused-variable]"
    LOG.write_text(text([*flood, "as: No space left on device", *flood, last]))
    diagnosis = diagnose_log(LOG)
    assert [(finding.kind, finding.line) for finding in diagnosis.findings] == [
        ("unknown", 1),
        ("disk-full", 40_001),
        ("werror-new-gcc", 80_002),
    ]
    assert "'error:'" in diagnosis.notes[0]


def test_warnings_are_no_flood():
    as_error = warning(severity="error").replace("[-W", "[-Werror,-W")
    LOG.write_text(text([*[warning()] * 1500, as_error, *BUILD * 50]))
    diagnosis = diagnose_log(LOG)
    assert (diagnosis.findings[0].kind, diagnosis.notes) == ("unroll-werror", [])


@pytest.mark.parametrize(
    "line",
    [
        "/usr/bin/ld: warning: DWARF error: could not find abbrev number 17",
        "a.cpp:1:2: note: in a message: error: undefined reference to x",
    ],
)
def test_a_flood_of_warnings_is_not_read_line_by_line_and_hides_no_error(monkeypatch, line):
    seen = []
    monkeypatch.setattr(reading, "is_warning", lambda text: seen.append(1) or is_warning(text))
    error = "clang: error: linker script is warning: bad"
    LOG.write_text(text([*[line] * 30_000, error, *[line] * 30_000]))
    diagnosis = diagnose_log(LOG)
    assert [(found.line, found.text) for found in diagnosis.findings] == [(30_001, error)]
    assert diagnosis.notes == []
    assert len(seen) < 2000


def test_an_error_in_a_hipified_file_is_shown_in_its_cuda_source(cli):
    code = "#include <a.h>\nvoid f() {\n  oops;\n}\n"
    banner = "// !!! This is a file automatically generated by hipify!!!\n#include <hip/a.h>\n"
    tree = write("src", {"k/cuda/Sort.cu": code, "k/hip/Sort.hip": banner + code}).absolute()
    summary = {"builds": [{"tree": str(tree), "tree_inside": "/hipwright/src"}]}
    error = "/hipwright/src/k/hip/Sort.hip:5:3: error: use of undeclared identifier 'oops'"
    write("run", {"build.log": text([error, trailer(1)]), "summary.json": json.dumps(summary)})
    assert f"source: {tree}/k/cuda/Sort.cu:3\n" in cli("diagnose", "--log", "run").out

    LOG.write_text(error)
    (found,) = cli("diagnose", "--log", LOG, "--tree", tree, "--json").json["findings"]
    assert (found["file"], found["file_line"]) == (f"{tree}/k/cuda/Sort.cu", 3)


def test_with_no_log_the_last_run_is_read(cli):
    assert cli("diagnose").status == 2
    runs = {"b/build.log": text(BUILD), "b/compiler.log": text(BUILD), "a/build.log": text(FAILURE)}
    write("logs", runs)
    os.utime("logs/b/build.log", (1, 1))
    assert cli("diagnose", "--json").json["findings"][0]["kind"] == "out-of-memory"
    unrolled = cli("unroll", "--json")
    assert (unrolled.json["total"], "logs/b" in unrolled.err) == (3, True)


@pytest.mark.parametrize(
    ("started_as", "script", "name"),
    [
        ("/env/bin/hipwright", "", "/env/bin/hipwright"),
        ("/env/hipwright/__main__.py", "", "python3 -m hipwright"),
        ("/env/bin/invoke", "my clone/scripts/invoke", "'my clone/scripts/invoke'"),
    ],
)
def test_hints_name_the_program_as_it_was_started(monkeypatch, started_as, script, name):
    monkeypatch.setattr(sys, "argv", [started_as])
    monkeypatch.setattr(sys, "orig_argv", ["python3"])
    monkeypatch.setenv("HIPWRIGHT_COMMAND", script)
    assert f"`{name} clean`" in findings(["as: No space left on device"])[0].fix
    hint = BadInput("", "hipwright reads text. Try: hipwright clean --what logs").hint
    assert hint == f"hipwright reads text. Try: {name} clean --what logs"
