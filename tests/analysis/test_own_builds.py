"""A build of hipwright's sees neither the shell's variables nor the host's packages."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from log_samples import findings, text
from support import TEST_TOOLCHAIN, commit, write

from hipwright.analysis.diagnose import diagnose_log
from hipwright.analysis.rules import bundled_rules
from hipwright.recipe.pin import load_pin

NO_CSTDINT = "a.h:12:3: error: 'uint32_t' does not name a type"
REQUEST = {
    "flags": {"pin": ["2.6.0-debian"], "gfx": ["gfx906", "Radeon VII"], "fat": []},
    "pin": "2.6.0-debian",
    "jobs": 8,
    "toolchain": "rootfs",
    "rocm_suite": "sid",
    "environment": {"CXXFLAGS": "-g"},
    "requirements": ["cmake>=4", "six"],
}


def fix_for(lines, tree=None, **request):
    summary = json.dumps({"request": REQUEST | request, "builds": [{"tree": tree}]})
    run = write("run", {"build.log": text(lines), "summary.json": summary})
    return diagnose_log(run).findings[0]


def pasted(command, program="echo", **options):
    """Run a command as a user would who has copied it from the terminal, indent and all."""
    script = f'hipwright() {{ {program} "$@"; }}\n' + text(f"    {e}" for e in command.splitlines())
    return subprocess.run(["sh", "-ec", script], capture_output=True, text=True, **options)


@pytest.mark.parametrize(
    ("line", "key", "expected"),
    [
        (NO_CSTDINT, "environment", {"CXXFLAGS": "-g -include cstdint", "BLAS": "OpenBLAS"}),
        (
            "/src/mslk/ck/a.hpp:1:1: error: 'CK_BUFFER_RESOURCE_3RD_DWORD'",
            "features",
            {"USE_MSLK": False, "USE_GLOO": True},
        ),
        ("Could NOT find rccl (missing: RCCL_LIBRARY)", "system_packages", ("librccl-dev/sid",)),
        ("Policy CMP0025 may not be set to OLD behavior", "requirements", ("cmake<4", "six")),
    ],
)
def test_the_command_writes_a_pin_of_the_same_name_and_builds_it(line, key, expected):
    task, _, path, *flags = pasted(fix_for([line]).command).stdout.split()
    assert (task, " ".join(flags)) == ("build", "--gfx gfx906 --gfx Radeon VII --fat")
    pin = load_pin(path)
    value = getattr(pin, key)
    assert pin.name == "2.6.0-debian"
    assert expected.items() <= value.items() if isinstance(value, dict) else value == expected


def test_memory_is_mended_by_a_flag():
    assert fix_for(["LLVM ERROR: out of memory"]).command.endswith("--fat --jobs 4")


def test_a_host_toolchain_sees_the_hosts_packages():
    found = fix_for(["/usr/bin/ld: cannot find -lnuma"], toolchain="host")
    assert found.command == "sudo apt install libnuma-dev"


def test_a_fix_is_checked_against_the_builds_toolchain_and_variables():
    root = write("toolchain", {"opt/rocm/lib/cmake/rocrand/rocrand-config.cmake": ""}).absolute()
    error = ['By not providing "Findrocrand.cmake" in CMAKE_MODULE_PATH this project has']
    found = fix_for(error, tree=".", toolchain_root=str(root))
    assert "CMAKE_PREFIX_PATH: /opt/rocm}" in found.command

    on_another_machine = fix_for(error, tree="gone", toolchain_root=str(root))
    assert "librocrand-dev/sid" in on_another_machine.command

    found = fix_for([NO_CSTDINT], environment={"CXXFLAGS": "-g -include cstdint"})
    assert found.command is None
    assert "set already" in found.fix


def test_an_unknown_error_opens_the_builds_shell():
    found = fix_for(["a.cpp:1:2: error: expected ';'"], flags=REQUEST["flags"] | {"out": ["w"]})
    expected = "shell --build --pin 2.6.0-debian --gfx gfx906 --gfx Radeon VII --fat\n"
    assert pasted(found.command).stdout == expected


def test_a_check_is_run_in_the_builds_shell():
    found = fix_for(["OSError: CUDA_HOME environment variable is not set."])
    assert "not in your own shell: python -c 'import torch; print(torch.version.hip)'" in found.fix
    assert pasted(found.command).stdout.startswith("shell --build --pin 2.6.0-debian")


def test_a_log_without_its_folder_gets_the_lines_for_the_pin():
    (found,) = findings(["hipwright: $ ninja", NO_CSTDINT])
    assert found.fix.endswith("the pin:\n  environment: {CXXFLAGS: -include cstdint}")
    assert found.command is None


@pytest.mark.parametrize(
    "rule", [rule for rule in bundled_rules() if rule.forms[0].example], ids=lambda rule: rule.kind
)
def test_no_fix_is_for_the_users_shell(rule):
    found = fix_for(rule.forms[0].example.splitlines())
    assert not (found.command or "").startswith(("export", "sudo", "python", "git", "conda", "rm"))


@pytest.mark.rocm
def test_pasting_each_fix_lets_a_real_build_go_on(project, rocm_home):
    cmake = "cmake/LoadHIP.cmake"
    strict = "set_source_files_properties(aten/Module.cpp PROPERTIES COMPILE_FLAGS -Werror)"
    faults = [
        ("python-package-missing", "setup.py", "import tomli"),
        ("system-package-missing", cmake, "find_package(BZip2 REQUIRED)"),
        ("missing-cstdint", "aten/Module.cpp", "uint32_t count;"),
        ("unroll-werror", cmake, "list(APPEND HIP_CLANG_FLAGS -Werror)"),
        ("werror-new-gcc", "aten/Module.cpp", "char overflowing = 1000;"),
    ]
    for _, name, line in [*faults, ("", cmake, strict)]:
        lines = [(project.repo / name).read_text(), line]
        write(project.repo, {name: text(reversed(lines) if name == "setup.py" else lines)})
    commit(project.repo)
    program = shlex.join([sys.executable, "-m", "hipwright"])
    environment = os.environ | {"HIPWRIGHT_COMMAND": "hipwright"}
    pin = shlex.quote(str(project.pin(TEST_TOOLCHAIN)))
    command, seen = f"hipwright build --pin {pin} --gfx gfx906 --until compile --jobs 1", []
    while (done := pasted(command, program, env=environment)).returncode:
        summary = max(Path(rocm_home, "logs").glob("*/summary.json"), key=os.path.getmtime)
        found = json.loads(summary.read_text())["findings"][0]
        assert found["kind"] not in seen, done.stderr
        assert text(f"    {line}" for line in found["command"].splitlines()) in done.stderr
        command = found["command"]
        seen.append(found["kind"])
    assert sorted(seen) == sorted(kind for kind, _, _ in faults)
