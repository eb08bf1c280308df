import shlex
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from log_samples import BUILD, FAILURE, LOG, findings, kinds, progress, text, trailer, warning
from support import TOP

from hipwright.analysis.advice import advice_in
from hipwright.analysis.diagnose import first_error
from hipwright.analysis.facts import Facts
from hipwright.analysis.rules import bundled_rules
from hipwright.machine.host import Host

EVERY_FORM = [(rule, form) for rule in bundled_rules() for form in rule.forms]
FORMS = [(rule, form) for rule, form in EVERY_FORM if not form.behind]
EVERY_ADVICE = [
    advice_in(rule, form, case, Facts({"line": "", "nearby": ""}, Host()))
    for rule, form in EVERY_FORM
    for case in (form, *rule.cases_of(form), *rule.otherwise)
]
COMPILE_ERROR = "/src/k/Sort.hip:12:3: error: expected ';' after expression"
OWN_RULE = """\
format: 1
rules:
  - kind: licence-server
    cause: The licence server {host} is down.
    fix: Ask for it to be started.
    command: ping {host}
    forms:
      - text: no licence from
        pattern: from (?P<host>.+)
        example: "error: no licence from lic1"
"""


def failures_of(wanted):
    return [f.example for r, f in FORMS if r.kind in wanted and f.role not in ("clue", "notice")]


@pytest.mark.parametrize(("rule", "form"), FORMS, ids=[rule.kind for rule, _ in FORMS])
def test_each_form_finds_its_example_among_warnings(rule, form):
    example = form.example.splitlines()
    ending = {"notice": [], "clue": failures_of(form.explains)[:1]}.get(form.role, FAILURE[-1:])
    lines = [*BUILD, *example, *BUILD, *ending]
    found = findings(f"#7 1.25 {line}" for line in lines)[0]
    assert found.kind == rule.kind
    assert any(wording.text in lines[found.line - 1] for wording in form.wordings())
    assert len(BUILD) < found.line <= len(BUILD) + len(example)


def test_every_command_is_valid_shell():
    commands = {advice.filled(advice.command) for advice in EVERY_ADVICE}
    outcomes = [outcome for rule in bundled_rules() for outcome in rule.outcomes()]
    commands |= {outcome.command for outcome in outcomes}
    checked = subprocess.run(["sh", "-n"], input=text(commands), text=True, capture_output=True)
    assert (checked.returncode, checked.stderr) == (0, "")


def test_a_form_refers_only_to_kinds_that_there_are():
    known = {rule.kind for rule in bundled_rules()}
    assert {kind for _, form in EVERY_FORM for kind in form.explains + form.behind} <= known


def test_each_bundled_rule_says_how_sure_it_is():
    unsaid = [rule.kind for rule in bundled_rules() if "confidence" not in rule.model_fields_set]
    assert unsaid == []


def test_no_fix_compresses_gpu_code_with_comgrs_cache_on():
    for advice in EVERY_ADVICE:
        assert "--offload-compress" not in advice.command
        assert "--offload-compress" not in advice.fix or "AMD_COMGR_CACHE=0" in advice.fix


def test_the_manual_lists_every_kind():
    manual = (TOP / "docs/reference/generated/kinds.md").read_text()
    assert [rule.kind for rule in bundled_rules() if f"`{rule.kind}`" not in manual] == []


def test_a_log_of_warnings_and_survived_probes_has_no_finding():
    configure = [
        "fatal: not a git repository (or any of the parent directories): .git",
        "ModuleNotFoundError: No module named 'numpy'",
        "-- Could NOT find MKL (missing: MKL_LIBRARIES)",
        "-- Performing Test HAS_WERROR_FORMAT - Failed",
        "CMake Warning at cmake/Dependencies.cmake:9 (find_package):",
        '  By not providing "Findhipsparselt.cmake" in CMAKE_MODULE_PATH this project has',
        "",
        "--   USE_ROCM              : ON",
        "--   USE_ROCM_KERNEL_ASSERT : OFF",
        "-- Configuring done (2.0s)",
        "ls: cannot access 'dist': No such file or directory",
        "hipwright: $ echo error: No space left on device",
        "make: [Makefile:9: clean] Error 1 (ignored)",
        "a.cpp:4:9: warning: unused variable 'hipErrorNoBinaryForGpu' [-Wunused-variable]",
        '  puts("fatal error: invalid device function");',
        "       ^",
    ]
    assert kinds(configure + BUILD) == []


@pytest.mark.parametrize(
    "line",
    [
        "/opt/amdgpu/share/libdrm/amdgpu.ids: No such file or directory",
        "a.py:4: UserWarning: gemm error: HIPBLAS_STATUS_INTERNAL_ERROR when calling hipblasLt",
        "a.py:7: UserWarning: Can't initialize amdsmi - Error code: 34",
        "WARNING: Could not load dynamic library: libcuda.so.1: cannot open shared object file",
        'init.cc:90 NCCL WARN Missing "iommu=pt" from kernel command line',
        "MIOpen(HIP): Warning [SQLiteBase] Missing system database file: gfx906_60.kdb",
        ":3:hip_error.cpp :35 : hipGetLastError: Returned hipSuccess :",
        "a.c:9:3: warning: implicit declaration of 'f' [-Wimplicit-function-declaration]",
        "a.cpp:4:9: предупреждение: переменная «hipErrorInvalidImage» не используется",
        "   12 |   case miopenStatusUnknownError: return HSA_STATUS_ERROR_EXCEPTION;",
        "  Depends: rocm-core",
        "Hunk #1 succeeded at 40 (offset 2 lines).",
        "-- Found CUDA_HOME: none",
    ],
)
def test_what_a_working_build_or_program_prints_is_no_finding(line):
    assert kinds([*BUILD, line, *BUILD]) == []


@pytest.mark.parametrize(
    "line",
    [
        "a.cpp:3:1: errore: atteso ';'",
        "a.cpp:3:1: 致命错误: gen.h",
        "a.obj : error LNK2005: f already defined in b.obj",
        "01-02 - worker - ERROR - ValueError: bad shape",
        "torch._dynamo.exc.Unsupported: call of a builtin",
        "!!! Exception during processing !!! HIP error: unknown error",
        "python: runtime.cpp:90: void wait(): Assertion `ready' failed.",
        "fish: Job 1, 'python a.py' terminated by signal SIGABRT (Abort)",
        "Speicherzugriffsfehler (Speicherabzug geschrieben)",
        ":0:hip_event.cpp            :90  : 1830992211 us:  Event has no queue",
    ],
)
def test_an_error_that_no_rule_knows_is_still_shown(line):
    (found,) = findings([*BUILD, line, *BUILD, "==> ERROR: A failure occurred in build()."])
    assert (found.kind, found.text) == ("unknown", line)


def test_an_unroll_warning_is_a_cause_only_under_werror():
    assert kinds([warning(), COMPILE_ERROR]) == ["unknown"]
    as_error = warning(severity="error").replace("[-W", "[-Werror,-W")
    assert kinds([as_error, *FAILURE[3:]]) == ["unroll-werror"]


def test_with_no_rule_the_first_real_error_is_shown():
    lines = [*BUILD, "FAILED: k/Sort.hip.o", COMPILE_ERROR, "a.h:1:1: error: later", FAILURE[-1]]
    (found,) = findings(lines)
    assert (found.kind, found.line, found.text) == ("unknown", len(BUILD) + 2, COMPILE_ERROR)


def test_a_complaint_counts_only_right_before_a_failure():
    complaint, failure = "sh: 1: flatc: not found", "make: *** [gen.h] Error 127"
    assert (
        findings(["cat: x: No such file or directory", *BUILD * 3, complaint, failure])[0].text
        == complaint
    )
    assert findings([complaint, *BUILD * 3, failure])[0].text == failure


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([COMPILE_ERROR, *BUILD * 4, *FAILURE], ["unknown", "out-of-memory"]),
        (
            [*FAILURE, "clang: error: clang frontend command failed due to signal"],
            ["out-of-memory"],
        ),
        (["--   USE_ROCM : OFF", *BUILD, *FAILURE], ["out-of-memory", "rocm-not-found"]),
        (
            ["MIOpen(HIP): Error [Compile] a.cpp", "a.h:1:1: fatal error: 'limits' file not found"],
            ["libstdcxx-headers-missing", "miopen-failure"],
        ),
        (["--   USE_ROCM : OFF", "-- Configuring done"], ["rocm-not-found"]),
        (
            ["make: *** [a.o] Error 137", "as: a.o: No space left on device"],
            ["disk-full", "out-of-memory"],
        ),
    ],
)
def test_the_root_cause_comes_first(lines, expected):
    assert kinds(lines) == expected


@pytest.mark.parametrize(
    ("lines", "filled"),
    [
        (['By not providing "Findrocfft.cmake" in CMAKE_MODULE_PATH'], "install rocfft-dev"),
        (["a.cc:1:1: error: x [\x1b[01;31m\x1b[K-Werror=restrict\x1b[m]"], "-Wno-error=restrict"),
        (["hipErrorNoBinaryForGpu", "amdgcn-amd-amdhsa--gfx803 - [Not Found]"], "--gfx gfx803"),
        (["HIP error: invalid device function", "Name: gfx90a"], "rocminfo | grep"),
    ],
)
def test_the_fix_holds_the_values_of_the_log(lines, filled):
    assert filled in findings(lines)[0].fix


@settings(derandomize=True, database=None, deadline=None)
@given(st.text("a ;$()`'\"\\&|*{}#\n-", min_size=1))
def test_a_value_from_a_log_is_one_word_of_a_command(value):
    rule, form = next(pair for pair in FORMS if pair[0].command == "apt-file search {name}")
    advice = advice_in(rule, form, form, Facts({"name": value}, Host()))
    command = advice.filled(advice.command)
    refused = "\n" in value or value.startswith("-")
    assert shlex.split(command) == ["apt-file", "search", "NAME" if refused else value]


def test_a_log_cannot_drive_the_terminal_or_the_shell_or_leak_a_password(cli):
    Path("own.yaml").write_text(OWN_RULE)
    LOG.write_text(
        "\x1bc\x07[bold]a[/x] https://me:hunter2@example.org no licence from $(touch x)\n"
    )
    result = cli("diagnose", "--log", LOG, "--rules", "own.yaml")
    assert "\\x1bc\\x07[bold]a[/x] https://***@example.org" in result.out
    assert "    ping '$(touch x)'\n" in result.out


def test_json_has_the_contracted_keys_for_a_run(cli):
    LOG.write_text(text(FAILURE))
    Path("compiler.log").write_text(text(BUILD))
    result = cli("diagnose", "--log", ".", "--json")
    (found,) = result.json["findings"]
    assert (result.status, result.json["format"]) == (0, 1)
    assert (found["kind"], found["line"]) == ("out-of-memory", 3)
    assert "memory" in found["cause"]
    assert found["fix"].endswith("export MAX_JOBS=2")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_users_rule_wins_over_a_bundled_one(cli, encoding):
    Path("own.yml").write_text(OWN_RULE, encoding, newline="\r\n")
    LOG.write_text("LLVM ERROR: no licence from lic7\n")
    (found,) = cli("diagnose", "--log", LOG, "--rules", ".", "--json").json["findings"]
    assert (found["kind"], found["command"]) == ("licence-server", "ping lic7")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("pattern:", "patern:", "Did you mean 'pattern'?"),
        ("(?P<host>.+)", r"(?P<host>a+)\1", "not an RE2 pattern"),
        ("ping {host}", "ping {port}", "nothing fills {port}"),
        ("ping {host}", 'ping "{host}"', "out of the quotes"),
        ("ping {host}", r"ping \{host}", "out of the quotes"),
        ("error: no licence", "error: a licence", "does not fit its own example"),
        ("text: no licence from", "text: 'no'", "4 plain letters"),
        ("format: 1", "format: 2", "upgrade"),
        ("text: no licence from", "behind: [no-gpu-visble]", "Did you mean 'no-gpu-visible'?"),
        ("command: ping {host}", "fix_needs: {instaled: x}", "Did you mean 'installed'?"),
    ],
)
def test_a_faulty_rule_is_bad_input(cli, old, new, message):
    Path("own.yaml").write_text(OWN_RULE.replace(old, new))
    LOG.write_text("text\n")
    result = cli("diagnose", "--log", LOG, "--rules", "own.yaml")
    assert result.status == 2
    assert "own.yaml" in result.err
    assert message in result.err


def test_a_pattern_that_backtracks_without_end_elsewhere_finishes(cli):
    Path("own.yaml").write_text(OWN_RULE.replace("(?P<host>.+)", r"(?P<host>(\w+)+)$"))
    LOG.write_text(f"no licence from {'a' * 5000}!\n")
    assert cli("diagnose", "--log", LOG, "--rules", "own.yaml", "--json").json["findings"] == []


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (
            ["FAILED: [code=1] k/Sort.hip.o /b/k/Sort.hip.o", *BUILD[1:] * 50, COMPILE_ERROR],
            ("expected ';' after expression", "/src/k/Sort.hip", "k/Sort.hip.o"),
        ),
        (
            [
                progress("Other.hip", "[ 9%]"),
                "In file included from /src/k/Sort.hip:2:",
                "/src/k/a.h:3:1: fatal error: no",
                trailer(1),
                "make[2]: *** [build.make:7: k/Other.hip.o] Error 1",
                "make[2]: *** [build.make:9: k/Sort.hip.o] Error 1",
            ],
            ("no", "/src/k/a.h", "k/Sort.hip.o"),
        ),
        (
            ["CMake Error at a/CMakeLists.txt:3 (message):", "  it is", "  broken", "", "other"],
            ("it is broken", "a/CMakeLists.txt", None),
        ),
        (
            ["FAILED: lib/a.so", "/usr/bin/ld: b.cpp:(.text+0x1): undefined reference to `f()'"],
            ("undefined reference to `f()'", "b.cpp", "lib/a.so"),
        ),
        (
            ["Traceback (most recent call last):", "KeyError: 'x'", "error: command 'a' failed"],
            ("KeyError: 'x'", None, None),
        ),
        (BUILD, None),
    ],
    ids=["ninja", "make", "cmake", "linker", "python", "none"],
)
def test_the_first_error_has_its_message_file_and_output(lines, expected):
    LOG.write_text(text(lines))
    error = first_error(LOG)
    assert (error and (error.message, error.file, error.failed_output)) == expected
