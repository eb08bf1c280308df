"""Causes that come from whose code failed and what it is about, not from a known wording."""

import re

import pytest
from log_samples import BUILD, START, findings, frame, kinds, raised

from hipwright.analysis.rules import bundled_rules
from hipwright.analysis.wordings import wordings

SLIP = "AttributeError: 'Config' object has no attribute 'fused'"
CRASH = "Fatal Python error: Segmentation fault"
FOR_THE_GPU = "1 error generated when compiling for gfx906."


@pytest.mark.parametrize(
    ("lines", "kind"),
    [
        (raised(SLIP, "serve/rocm_attn.py"), "package-rocm-bug"),
        (raised("KeyError: 4", "/work/vllm/vllm/ops/rocm.py"), "package-rocm-bug"),
        (raised("RuntimeError: bad tile", "aiter/ops/gemm.py"), "package-rocm-bug"),
        (["NameError: name 'fast_norm' is not defined"], "package-rocm-bug"),
        (["packaging.version.InvalidVersion: Invalid version: '6.4.43482-0f'"], "package-rocm-bug"),
        (["RuntimeError: x INTERNAL ASSERT FAILED at Loops.cuh:9"], "package-rocm-bug"),
        (["TypeError: attend() got an unexpected keyword argument 'k'"], "python-package-mismatch"),
        (["RuntimeError: this kernel needs sm_80"], "needs-cuda"),
        (["ModuleNotFoundError: No module named 'flashinfer'"], "needs-cuda"),
        (["NameError: name 'bare_metal_version' is not defined"], "needs-cuda"),
        (["pynvml.NVMLError_LibraryNotFound: NVML Shared Library Not Found"], "needs-cuda"),
        (["RuntimeError: ext was requested, but nvcc was not found."], "needs-cuda"),
        (["cuda = torch.version.cuda.split('.')", "AttributeError: no 'split'"], "needs-cuda"),
        (["RuntimeError: Unsupported GPU architecture: gfx1031"], "library-unsupported-target"),
        (["RuntimeError: _scaled_mm is only supported on MI300+"], "library-unsupported-target"),
        (["RuntimeError: cannot convert Float8_e4m3fn"], "unsupported-on-rocm"),
        (["RuntimeError: This kernel requires ROCm 6.3 or later"], "torch-rocm-version-mismatch"),
        (["ValueError: awq is currently not supported in ROCm."], "unsupported-on-rocm"),
        (["RuntimeError: \"addmm_impl_cpu_\" not implemented for 'Half'"], "no-gpu-visible"),
        (["RuntimeError: PyTorch is not linked with support for hip devices"], "wrong-device-name"),
        (
            ["ImportError: cannot import name 'a' from 'b' (unknown location)"],
            "imported-from-source-tree",
        ),
        (
            ["RuntimeError: HIP error: not permitted when stream is capturing"],
            "graph-capture-failure",
        ),
        (["RuntimeError: CUDA error: HIPBLAS_STATUS_ALLOC_FAILED"], "gpu-out-of-memory"),
        (["RuntimeError: hipblaslt found nothing"], "hipblaslt-unsupported-arch"),
        (raised("KeyError: 'a'", "rocm_sdk/__init__.py"), "torch-rocm-version-mismatch"),
        (raised("AssertionError", "pip/_internal/resolver.py"), "tool-too-old"),
        (raised("RuntimeError: no", "triton/backends/nvidia/driver.py"), "triton-mismatch"),
        (raised("IndexError: map::at", "triton/compiler/compiler.py"), "triton-compile-failure"),
        (raised("AssertionError", "torch/_inductor/scheduler.py"), "torch-compile-failure"),
        (
            [*frame("a/b.py", "F.scaled_dot_product_attention(q)"), "RuntimeError: no"],
            "attention-kernel-failure",
        ),
        ([CRASH, "", '  File "/env/torch/nn/modules/conv.py", line 9 in _conv'], "miopen-failure"),
        (["/tmp/pip-build-env-a/x.py", "OSError: CUDA_HOME is not set"], "isolated-build"),
        (["/ext/a_hip.hip:1:2: error: no viable conversion", FOR_THE_GPU], "package-rocm-bug"),
        (
            ["/ext/a.cpp:1:2: error: cannot convert 'at::Tensor' to 'int'"],
            "extension-torch-mismatch",
        ),
        (
            ["/src/aten/src/ATen/hip/a.cpp:1:2: error: invalid conversion"],
            "torch-rocm-version-mismatch",
        ),
        (["/src/a.cpp:1:2: error: 'f' is not a member of 'jit::cuda'"], "hipify-mistranslated"),
        (["/e/hip/a.hip:1:2: fatal error: 'b_cuda.cuh' file not found"], "hipify-mistranslated"),
        (
            raised("subprocess.CalledProcessError: cc", "triton/runtime/build.py"),
            "triton-compile-failure",
        ),
        (["/src/third_party/a/b.cc:1:2: error: invalid conversion"], "compiler-source-mismatch"),
        (["    <<<<<<< HEAD", "SyntaxError: invalid syntax"], "source-damaged"),
        (raised("SyntaxError: invalid syntax", "serve/a.py"), "python-version-unsupported"),
        (["ImportError: cannot import name 'Self' from 'typing'"], "python-version-unsupported"),
        (["ld: a.o: undefined reference to `google::protobuf::Any()'"], "bundled-library-mismatch"),
        (["RuntimeError: Cannot re-initialize CUDA in forked subprocess"], "gpu-used-before-fork"),
        (["RuntimeError: hipLaunch failed: context is destroyed"], "two-rocm-installs"),
        (["ImportError: /env/libtorch_hip.so: file too short"], "install-incomplete"),
        (["error: no viable conversion from '__half' to 'float'"], "package-rocm-bug"),
        (["/tmp/comgr-1a/input/a:9:2: error: redefinition of 'a'"], "torch-rocm-version-mismatch"),
        (["ImportError: /env/a.so: undefined symbol: _ZNSt6thread4joinEv"], "glibcxx-version"),
        (["RuntimeError: HIP error: peer access is not supported"], "collective-failure"),
        (["RuntimeError: HIP error: invalid argument"], "invalid-launch"),
        (["AssertionError: Tensor-likes are not close!"], "wrong-values"),
        (["AMD arch: gfx1031", CRASH], "no-code-for-gpu"),
        (["c++: error: cannot specify -o with multiple files"], "compiler-flag-unsupported"),
        (["vllm/a.py:3: in f", "E   KeyError: 4"], "package-rocm-bug"),
        ([f"FAILED test_a.py::test_b - {SLIP}"], "package-rocm-bug"),
        (["File /work/vllm/rocm.py:3, in f(x)", "IndexError: 4"], "package-rocm-bug"),
        (raised("ValueError: bad block", "vllm/attention.py"), "package-rocm-bug"),
        (["/src/c10/util/a.cpp:1:2: error: invalid conversion"], "package-rocm-bug"),
        (
            raised("RecursionError: deep", "torch/utils/hipify/hipify_python.py"),
            "hipify-mistranslated",
        ),
        (raised("TypeError: bad", "setuptools/extension.py"), "package-metadata-invalid"),
        (["RuntimeError: HIP error: named symbol not found"], "no-code-for-gpu"),
        (['CMake Error at a.cmake:1 (f): non-existent target "roc::rccl"'], "rocm-not-found"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_error_of_unknown_wording_gets_a_cause_that_is_never_certain(lines, kind):
    found = findings([*BUILD, *[""] * 12, *lines])[0]
    assert found.kind == kind
    assert found.confidence != "certain"


@pytest.mark.parametrize(
    "lines",
    [
        raised(SLIP, "/home/sam/train.py"),
        raised("NameError: name 'modle' is not defined", "/home/sam/train.py"),
        raised("TypeError: f() got an unexpected keyword argument 'k'", "/home/sam/train.py"),
        raised("TypeError: bad operand", "/home/sam/train.py", "torch/nn/functional.py"),
        raised("RuntimeError: shapes cannot be multiplied", "torch/nn/modules/conv.py"),
        raised("ValueError: no such model", "transformers/hub.py"),
        ["/src/aten/src/ATen/hip/a.hip:1:2: error: expected ';' after expression"],
    ],
)
def test_a_mistake_of_the_users_own_is_not_blamed_on_a_package(lines):
    assert kinds(lines) == ["unknown"]


def test_the_package_at_fault_is_found_behind_any_number_of_torchs_frames():
    lines = raised(SLIP, "/home/sam/run.py", "diffusers/unet.py", *["torch/nn/module.py"] * 30)
    found = findings(lines)[0]
    assert "this revision of diffusers" in found.cause
    assert found.checked == {"caller": "diffusers"}


def test_an_earlier_traceback_is_not_this_errors():
    assert kinds([START, *frame("diffusers/a.py"), *BUILD, "KeyError: 'x'"]) == ["unknown"]


@pytest.mark.parametrize(
    "prefix",
    [
        "(Worker_TP1 pid=517) ERROR 12-03 18:02:48 [executor.py:822] ",
        "[2025-03-26 11:03:17 DP0 TP0] ",
        "Mar  8 02:15:09 box comfy-ui[301]: ",
        "Aug 20 06:53:23 ",
        "[rank0]: ",
        "^[[1;36m(EngineCore pid=5)^[[0;0m ",
        "[1;36m(EngineCore pid=5)[0;0m ",
        "> ",
    ],
)
def test_a_traceback_is_read_behind_a_loggers_prefix(prefix):
    wrapper = "RuntimeError: Engine core initialization failed. See root cause above."
    lines = [wrapper, *(prefix + line for line in raised(SLIP, "vllm/rocm.py"))]
    (found,) = findings(lines)
    assert "this revision of vllm" in found.cause
    assert found.text == SLIP


def test_a_torch_that_loads_nvidias_libraries_is_a_cuda_build():
    error = "OSError: libcublas.so.11: cannot open shared object file: No such file or directory"
    of_torch = frame("torch-1.13.1-py3.10.egg/torch/__init__.py", "_load_global_deps()")
    assert kinds([*of_torch, error]) == ["pip-replaced-torch"]
    assert kinds([*frame("kernels/ops.py"), error]) == ["needs-cuda"]


def test_a_message_with_no_mark_of_an_error_counts_only_if_it_was_pasted_alone():
    message = "awq is not supported on ROCm"
    assert kinds([message]) == ["unsupported-on-rocm"]
    assert kinds([*BUILD, message]) == []
    assert kinds(["the cache was not used"]) == []


def test_what_rccl_only_informs_of_is_no_cause():
    plugin = "a:1:1 [0] NCCL INFO librccl-net.so: cannot open shared object file: No such file"
    assert kinds([plugin, "RuntimeError: NCCL Error 1: unhandled"]) == ["collective-failure"]


def test_libraries_are_not_installed_again_when_configure_did_not_find_hip():
    lines = ["-- Could NOT find HIP: Found unsuitable version", "ld: cannot find -lMIOpen"]
    assert kinds(lines)[0] == "rocm-not-found"


def test_windows_gets_no_command_of_linux():
    path = r'  File "D:\app\main.py", line 9, in run'
    no_kernel = "RuntimeError: Attempting to use hipBLASLt on an unsupported architecture!"
    assert findings([path, no_kernel])[0].command == '$env:TORCH_BLAS_PREFER_HIPBLASLT="0"'
    assert findings([path, "Could NOT find rocrand"])[0].command is None


def test_no_guess_comes_with_a_command_that_changes_an_installation_or_a_build():
    changes = re.compile(r"\b(?:install|uninstall|submodule update|rm)\b|FLAGS\w*=|USE_\w+=")
    for rule in bundled_rules():
        for form in rule.forms:
            for case in (form, *rule.cases_of(form)):
                if (case.confidence or form.confidence or rule.confidence) == "guess":
                    command = rule.texts(form, case)[2]
                    assert not changes.search(command) or "MAX_JOBS=1" in command, rule.kind


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("/env/site-packages/quant/libquant.so", "extension-binary-missing"),
        ("/usr/lib/x86_64-linux-gnu/libquant.so", "shared-library-missing"),
        ("/opt/rocm/lib/libamd_smi.so", "rocm-runtime-lib-missing"),
    ],
)
def test_a_library_that_is_loaded_by_its_whole_path_gets_no_search_path(path, kind):
    found = findings([f"OSError: {path}: cannot open shared object file: No such file"])[0]
    assert found.kind == kind
    assert "export" not in (found.command or "")


@pytest.mark.parametrize(
    ("options", "kind"),
    [
        ("-it", "kfd-not-mapped"),
        ("--device /dev/kfd", "no-gpu-visible"),
        ("--device /dev/dxg", "no-gpu-visible"),
        ("$DEVICES", "no-gpu-visible"),
    ],
)
def test_a_container_lacks_the_gpu_only_if_its_command_shows_that(options, kind):
    lines = [f"$ docker run {options} image", "RuntimeError: No HIP GPUs are available"]
    assert kinds(lines) == [kind]


@pytest.mark.parametrize(
    ("directory", "is_deleted"),
    [("/home/sam/.cache/torch_extensions/adam", True), ("/env/site-packages/adam", False)],
)
def test_only_a_cache_is_to_be_deleted_for_a_library_that_was_not_built(directory, is_deleted):
    found = findings([f"ImportError: {directory}/adam.so: cannot open shared object file"])[0]
    assert found.kind == "extension-binary-missing"
    assert ("Delete" in found.fix) is is_deleted


@pytest.mark.parametrize(
    "error", ["HIP error: invalid device ordinal", "No HIP GPUs are available"]
)
def test_under_ray_a_missing_gpu_comes_from_its_variables(error):
    found = findings(raised(f"RuntimeError: {error}", "ray/_private/worker.py"))[0]
    assert found.kind == "wrong-device-index"
    assert "RAY_EXPERIMENTAL_NOSET_HIP_VISIBLE_DEVICES=1" in found.command


def test_a_debuggers_frames_show_the_library_that_crashed():
    frames = ["#0  <signal handler called>", "#1  trace () from /env/librocprofiler-sdk.so"]
    found = findings([CRASH, *frames])[0]
    assert found.kind == "gpu-library-failure"
    assert "ROCm's librocprofiler-sdk," in found.cause


def test_a_package_without_its_compiled_module_was_not_built_for_this_torch():
    found = findings(["ModuleNotFoundError: No module named 'mmcv._ext'"])[0]
    assert found.kind == "extension-binary-missing"
    assert "--no-build-isolation" in found.fix


@pytest.mark.parametrize(
    ("before", "fix"),
    [
        (frame("a/b.py", "F.scaled_dot_product_attention(q)"), "no fused kernel"),
        (["AMD arch: gfx1151"], "ttm.pages_limit"),
        (["AMD arch: gfx1100"], "other processes"),
    ],
)
def test_the_fix_for_a_full_gpu_goes_by_the_operator_and_the_card(before, fix):
    found = findings([*before, "torch.OutOfMemoryError: HIP out of memory."])[0]
    assert found.kind == "gpu-out-of-memory"
    assert fix in found.fix


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("Triton test failed: Triton Error [HIP]: Code: 209", "no-code-for-gpu"),
        ("RuntimeError: hipModuleLaunchKernel failed: 700", "gpu-memory-fault"),
        ("RuntimeError: hipSetDevice() returned error 101", "wrong-device-index"),
        ("RuntimeError: Triton Error [HIP]: Code: 999", "triton-compile-failure"),
        ("RuntimeError: HIP build ended with exit code 100", "unknown"),
    ],
)
def test_hips_status_is_read_from_its_number_whoever_reports_it(line, kind):
    (found,) = findings([line])
    assert found.kind == kind
    assert found.confidence != "certain"


def test_each_number_of_a_status_leads_to_a_rule():
    texts = {form.text for rule in bundled_rules() for form in rule.forms}
    assert set(wordings().hip_statuses.values()) <= texts


def test_a_symptom_hides_an_earlier_error_only_if_that_shows_no_cause():
    symptom = "RuntimeError: NCCL error: invalid usage"
    assert kinds(["RuntimeError: the driver is too old", symptom]) == [
        "driver-mismatch",
        "collective-failure",
    ]
    assert kinds(["KeyError: 'x'", symptom]) == ["collective-failure"]


def test_a_library_is_not_blamed_for_an_operator_that_is_named_after_it():
    assert kinds(["RuntimeError: miopen_convolution got a bad stride"]) == ["unknown"]
    assert kinds(["RuntimeError: MIOpen got a bad stride"]) == ["miopen-failure"]


def test_cudas_header_is_hipifys_omission_only_in_a_build_for_hip():
    error = "/ext/a.cuh:5:10: fatal error: 'cuda_runtime_api.h' file not found"
    assert kinds([error]) == ["needs-cuda"]
    assert kinds([error, FOR_THE_GPU]) == ["hipify-not-run"]
