"""A cause and a fix are checked against the machine, or against what the log says of it."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from log_samples import BUILD, LOG, findings, text
from mock_machine import Machine
from support import write

from hipwright.analysis.rules import BUNDLED, bundled_rules
from hipwright.gpu import kfd
from hipwright.gpu.gfx import table

NO_ROCRAND = 'By not providing "Findrocrand.cmake" in CMAKE_MODULE_PATH this project has'
NO_HIPBLASLT = "RuntimeError: Attempting to use hipBLASLt on an unsupported architecture!"
NO_GPU = "RuntimeError: No HIP GPUs are available"
NO_CODE = "RuntimeError: HIP error: invalid device function"
NO_MODULE = ":0:hip_global.cpp :158 : 1830992211 us:  Module not initialized"
NO_YAML = "ModuleNotFoundError: No module named 'yaml'"
TRAP = "Callback: Queue 0x7f aborting with error : HSA_STATUS_ERROR_EXCEPTION: An HSAIL operation"
SEGFAULT = "python[9]: segfault at 34 ip 00007f3d sp 00007ffd error 4 in libhsa-runtime64.so"
RYZEN = {"device": 0x164E, "version": 100306}


@pytest.fixture
def machine(tmp_path, monkeypatch):
    asked = {name for rule in bundled_rules() for name in rule.variables()} - {"PATH"}
    for name in [*asked, "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "CONDA_PREFIX"]:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(kfd, "ROOT", tmp_path / "root")
    return Machine(tmp_path / "root")


@pytest.fixture
def here(cli, machine):
    def run(*lines):
        LOG.write_text(text(lines))
        flags = ["--here", "--python", machine.python, "--json"]
        return cli("diagnose", "--log", LOG, *flags).ok().json["findings"][0]

    return run


def with_torch_for(machine, target):
    manifest = {"site/torch-2.6.0.dist-info/hipwright.json": f'{{"targets": ["{target}"]}}'}
    write(machine.torch().distribution("torch", "2.6.0").root, manifest)


def test_what_is_installed_is_not_installed_again(machine, here):
    write(machine.root, {"opt/rocm/lib/cmake/rocrand/rocrand-config.cmake": ""})
    assert findings([NO_ROCRAND])[0].command == "sudo apt install rocrand-dev"
    found = here(NO_ROCRAND)
    assert found["kind"] == "not-on-search-path"
    assert found["confidence"] == "certain"
    assert found["command"].startswith("export CMAKE_PREFIX_PATH=/opt/rocm")
    assert found["checked"] == {"installed": "yes"}


def test_what_is_set_is_not_set_again(here, monkeypatch):
    monkeypatch.setenv("TORCH_BLAS_PREFER_HIPBLASLT", "0")
    assert findings([NO_HIPBLASLT])[0].command == "export TORCH_BLAS_PREFER_HIPBLASLT=0"
    found = here(NO_HIPBLASLT)
    assert found["command"] is None
    assert "set already" in found["fix"]
    assert "dequantise" in found["fix"]


def test_a_module_that_is_there_was_missed_by_another_python(machine, here):
    assert here(NO_YAML)["confidence"] == "certain"
    machine.install("yaml", "raise SystemExit('imported')")
    assert findings([NO_YAML])[0].command == "python -m pip install PyYAML"
    assert here(NO_YAML)["kind"] == "wrong-python"
    isolated = here('  File "/tmp/pip-build-env-a1/overlay/build_meta.py", line 9', NO_YAML)
    assert "--no-build-isolation" in isolated["command"]


def test_the_path_that_a_fix_sets_lets_the_real_linker_go_on(here, monkeypatch):
    monkeypatch.setattr(kfd, "ROOT", Path("/"))
    prefix = write("my rocm", {"lib/empty.c": ""}).absolute()
    monkeypatch.setenv("ROCM_PATH", str(prefix))
    link = ["cc", "-shared", prefix / "lib/empty.c", "-o"]
    subprocess.run([*link, prefix / "lib/librccl.so"], check=True)
    failed = subprocess.run([*link, "a.so", "-lrccl"], capture_output=True, text=True)
    command = here(*failed.stderr.splitlines())["command"]
    script = f'{command}\ncc -shared "$ROCM_PATH/lib/empty.c" -o a.so -lrccl'
    subprocess.run(["sh", "-ec", script], check=True)


def test_only_a_look_makes_a_missing_package_certain(machine, here):
    machine.rocm("6.3.3")
    assert findings([NO_ROCRAND])[0].confidence == "likely"
    found = here(NO_ROCRAND)
    assert found["confidence"] == "certain"
    assert found["command"] == "sudo apt install rocrand-dev"


def test_a_look_settles_the_check_for_a_missing_library(machine, here):
    machine.rocm("6.3.3")
    found = here("ImportError: libroctx64.so.4: cannot open shared object file: No such file")
    assert found["confidence"] == "certain"
    assert found["fix"].startswith("Install the package that has it")


def test_a_library_of_another_rocm_is_a_mismatch(machine, here):
    machine.rocm("6.3.3")
    found = here("ImportError: libamdhip64.so.5: cannot open shared object file: No such file")
    assert found["kind"] == "torch-rocm-version-mismatch"
    assert "/opt/rocm/lib/libamdhip64.so.6" in found["cause"]


def test_a_ryzens_own_gpu_is_hidden_by_the_cards_place(machine, here, monkeypatch):
    assert findings([NO_MODULE])[0].kind == "mixed-gpus"
    with_torch_for(machine.card(**RYZEN).card(), "gfx906")
    found = here(NO_MODULE)
    assert found["confidence"] == "certain"
    assert found["command"] == "export ROCR_VISIBLE_DEVICES=1"
    assert here(NO_CODE)["kind"] == "mixed-gpus"
    monkeypatch.setenv("ROCR_VISIBLE_DEVICES", "1,0")
    assert here(NO_MODULE)["command"] == "export ROCR_VISIBLE_DEVICES=1"


def test_a_second_gpu_is_not_blamed_for_what_the_card_lacks(machine, here):
    with_torch_for(machine.card(**RYZEN).card(), "gfx1100")
    found = here(NO_MODULE)
    assert found["kind"] == "no-code-for-gpu"
    assert "--gfx gfx906" in found["command"]


@pytest.mark.parametrize(
    ("version", "target", "override", "command"),
    [
        (90006, "gfx906", "10.3.0", "unset HSA_OVERRIDE_GFX_VERSION"),
        (100301, "gfx1030", "11.0.0", "export HSA_OVERRIDE_GFX_VERSION=10.3.0"),
        (100301, "gfx1030", "", "export HSA_OVERRIDE_GFX_VERSION=10.3.0"),
        (100301, "gfx906", "", "hipwright build --pin "),
    ],
)
def test_an_override_goes_by_the_card_and_by_torchs_code(
    machine, here, monkeypatch, version, target, override, command
):
    with_torch_for(machine.card(version=version), target)
    monkeypatch.setenv("HSA_OVERRIDE_GFX_VERSION", override)
    assert here(NO_CODE)["command"].startswith(command)
    assert here("Segmentation fault (core dumped)")["command"].startswith(command)


def test_no_gpu_is_a_symptom_until_a_fact_shows_its_cause(cli, machine, here, monkeypatch):
    machine.card().torch()
    assert here(NO_GPU)["symptom"]
    assert cli("diagnose", "--log", LOG).out.startswith("symptom: no-gpu-visible")
    monkeypatch.setenv("HIP_VISIBLE_DEVICES", "1")
    assert here(NO_GPU)["kind"] == "wrong-device-index"
    access = os.access
    monkeypatch.setattr(os, "access", lambda p, *a: not str(p).endswith("kfd") and access(p, *a))
    assert here(NO_GPU)["kind"] == "kfd-access"
    shutil.rmtree(write(machine.root, {"dev/kfd": None}) / "sys/module/amdgpu")
    assert here(NO_GPU)["command"] == "sudo modprobe amdgpu"
    machine.torch(hip=None, cuda="12.4")
    assert here(NO_GPU)["kind"] == "pip-replaced-torch"


def test_an_extension_is_judged_by_its_files(machine, here):
    machine.torch().extension("torchaudio", "2.6.0", "torch==2.6.0", "libtorch_cuda.so")
    machine.distribution("torchvision", "0.22.0", "torch==2.7.0")
    frame = '  File "/env/site-packages/torchaudio/_extension.py", line 9'
    found = here(frame, "OSError: libcudart.so.12: cannot open shared object file: No such file")
    assert found["cause"].startswith("The installed torchaudio is a CUDA build")
    found = here("RuntimeError: operator torchvision::nms does not exist")
    assert found["cause"] == "The installed torchvision needs torch==2.7.0, and torch is 2.6.0."


def test_a_failure_in_triton_is_blamed_on_its_version_only_if_that_is_wrong(machine, here):
    error = "RuntimeError: PassManager::run failed"
    machine.torch().distribution("hipwright-rocm", "6.4.3")
    assert "triton==3.2.0" in here("ModuleNotFoundError: No module named 'triton'")["fix"]
    machine.distribution("triton", "3.2.0")
    assert here(error)["kind"] == "triton-compile-failure"
    shutil.rmtree(machine.root / "site/triton-3.2.0.dist-info")
    machine.distribution("triton", "3.4.0")
    assert here(error)["cause"] == "torch 2.6.0 works with Triton 3.2, and 3.4.0 is installed."


def test_a_cause_that_the_facts_deny_is_not_given(here, monkeypatch):
    error = "nvcc fatal   : Unknown option '--offload-arch=gfx906'"
    assert here(error)["kind"] == "hip-platform-nvidia"
    monkeypatch.setenv("HIP_PLATFORM", "amd")
    assert here(error)["kind"] != "hip-platform-nvidia"


def test_a_name_from_a_log_does_not_lead_out_of_the_prefixes(machine, here):
    write(machine.root, {"opt/rocm/include/rocblas/a.h": "", "opt/secret.h": ""})
    assert here("a.c:1:1: fatal error: 'rocblas/../../../secret.h' file not found")["checked"] == {}
    assert here("a.c:1:1: fatal error: 'rocblas/*.h' file not found")["checked"] == {}


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--python", "python3"], "needs --here"),
        (["--here", "--python", "nowhere"], "no program"),
        (["--here", "--python", "false"], "does not run as a Python"),
    ],
)
def test_a_bad_python_is_refused(cli, flags, words):
    LOG.write_text(NO_GPU)
    result = cli("diagnose", "--log", LOG, *flags)
    assert result.status == 2
    assert words in result.err


@pytest.mark.parametrize(
    ("earlier", "is_set"),
    [
        ("$ TORCH_BLAS_PREFER_HIPBLASLT=0 python train.py", True),
        ("+ export A=1 TORCH_BLAS_PREFER_HIPBLASLT='0'", True),
        ("TORCH_BLAS_PREFER_HIPBLASLT=1", False),
        ("Consider passing TORCH_BLAS_PREFER_HIPBLASLT=0", False),
    ],
)
def test_a_variable_is_read_from_another_machines_log(earlier, is_set):
    assert ("set already" in findings([earlier, *BUILD * 5, NO_HIPBLASLT])[0].fix) == is_set


def test_versions_are_read_from_another_machines_log():
    error = "/opt/rocm-7.0.2/include/rocprim/scan.hpp:9:7: error: invalid operands"
    (found,) = findings(["Building wheel torch-2.3.0a0+git97ff6cf", *BUILD * 5, error])
    assert "was made for ROCm 6.0, and this is ROCm 7.0.2" in found.cause


def test_a_failure_at_run_time_gets_no_setting_of_a_build():
    of_builds = re.compile(r"export .*\b(USE_\w+|\w*FLAGS\w*|MAX_JOBS|PYTORCH_ROCM_ARCH)=")
    examples = [form.example for rule in bundled_rules() for form in rule.forms]
    raised = [line for line in examples if re.match(r"(Import|Memory|NotImplemented)Error", line)]
    raised += [line for line in examples if "HIP error" in line or "Attention only" in line]
    assert len(raised) > 20
    for line in raised:
        found = findings(["Traceback (most recent call last):", line])[0]
        assert not of_builds.match(found.command or ""), line


def test_siblings_come_from_the_table_alone():
    fix = findings([NO_CODE])[0].fix
    assert all(name in fix for group in table().siblings for name in group.runs_on)
    rules = "".join(path.read_text() for path in BUNDLED.glob("*.yaml"))
    assert not re.search(r"HSA_OVERRIDE_GFX_VERSION=\d", rules)


@pytest.mark.parametrize(
    ("frame", "words"),
    [("cross_entropy", "every label"), ("embedding", "token's id"), ("step", "on the CPU")],
)
def test_a_trap_is_a_failed_assertion_of_the_operator_in_the_traceback(frame, words):
    ending = ["Fatal Python error: Aborted", f'  File "functional.py", line 9 in {frame}']
    found = findings([TRAP, *ending])[0]
    assert found.kind == "kernel-assertion"
    assert "an index or a label is out of range" in found.cause
    assert words in found.fix


def test_a_note_belongs_only_to_the_error_before_it():
    note = "a.h:2:1: note: 'std::barrier' is defined in header '<barrier>'"
    errors = [f"a.h:9:8: error: '{name}' does not name a type" for name in ("foo", "barrier")]
    assert findings([*errors, note])[0].line == 2


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("/usr/bin/ld: nie można odnaleźć -lnuma: Nie ma takiego pliku", "system-package-missing"),
        ("/usr/bin/ld: -lnuma が見つかりません", "system-package-missing"),
        (
            "a.c:1:10: vakava virhe: numa.h: Tiedostoa tai hakemistoa ei ole",
            "system-package-missing",
        ),
        ("bash: regel 1: cmake: opdracht niet gevonden", "build-tool-missing"),
        (
            "/usr/bin/ld: a.c:(.text+0x5): referência não definida para `rsmi_init'",
            "rocm-smi-not-linked",
        ),
    ],
)
def test_a_language_that_no_wording_has_is_read_by_its_shape(line, kind):
    assert findings([line])[0].kind == kind


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("a.cpp:1:2: error: expected ';'", "git log"),
        ("a.cpp:1:10: fatal error: 'gen/ops.h' file not found", "-path \\*/gen/ops.h"),
        ("CMake Error at CMakeLists.txt:3 (message):", "CMakeCache.txt"),
        ("ninja: build stopped: subcommand failed.", "MAX_JOBS=1"),
        ("RuntimeError: HIP error: unknown error", "AMD_LOG_LEVEL=1"),
        ("KeyError: 'x'", "collect_env"),
    ],
)
def test_an_unknown_error_gets_the_command_that_would_decide(line, command):
    (found,) = findings([line])
    assert found.kind == "unknown"
    assert command in found.command


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        (SEGFAULT, "crash-in-gpu-runtime"),
        ("Fatal Python error: Segmentation fault", "crash"),
        ("Segmentation fault (core dumped)", "crash"),
    ],
)
def test_a_crash_is_blamed_on_missing_code_only_if_torch_lacks_it(machine, here, line, kind):
    (found,) = findings([line])
    assert found.kind == kind
    assert found.symptom
    assert "code" not in found.cause
    assert "HSA_OVERRIDE_GFX_VERSION" not in found.fix
    with_torch_for(machine.card(), "gfx906")
    assert here(line)["kind"] == kind
    with_torch_for(machine, "gfx1100")
    assert here(line)["kind"] == "no-code-for-gpu"


@pytest.mark.parametrize(
    "line",
    [
        "fatal error: hip/hip_runtime.h: No such file or directory",
        "fatal error: rocblas.h: No such file or directory",
        "OSError: ROCM_HOME environment variable is not set.",
    ],
)
def test_a_path_is_set_only_where_the_log_shows_where_rocm_is(line):
    assert findings([line])[0].command.startswith("find ")
    assert findings(["-- HIP: /opt/rocm/bin/hipcc", line])[0].command.startswith("export ")
