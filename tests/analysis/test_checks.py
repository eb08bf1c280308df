"""Where a log leaves several fixes open, a finding gives the command that decides between them."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from log_samples import LOG, findings
from support import write

from hipwright.analysis.rules import bundled_rules

CHECK_FIRST = "Check before you change anything."
NO_TENSILE = "rocBLAS error: Cannot read TensileLibrary.dat: No such file or directory"
NO_CUDA_HOME = "OSError: CUDA_HOME environment variable is not set."
NO_FILE = (
    "ERROR: Could not find a version that satisfies the requirement torch (from versions: none)"
)
ON_WINDOWS = r"C:\Users\sam> pip install torch"
OWN_RULE = """\
format: 1
rules:
  - kind: licence-refused
    cause: The server gave no licence.
    check:
      command: licences --list
      shows: The command lists the seats.
      outcomes:
        - {sign: all are taken, fix: Wait for one., needs: {$SEATS: shared}}
        - {sign: yours has expired, fix: Renew it., command: licences --renew}
    forms:
      - {text: no licence, example: "error: no licence"}
"""


def signs(finding):
    return re.findall(r"^  - If (.*?): ", finding.fix, re.MULTILINE)


def test_no_check_changes_an_installation_or_a_build():
    checks = {
        check.command
        for rule in bundled_rules()
        for form in rule.forms
        for case in (form, *rule.cases_of(form), *rule.otherwise)
        if (check := rule.check_of(form, case))
    }
    changes = re.compile(r"\b(?:sudo|install|uninstall|rm|unset)\b|export (?!AMD_|NCCL_DEBUG)")
    assert checks
    assert [command for command in checks if changes.search(command)] == []


def test_what_the_log_shows_narrows_a_check_and_then_settles_it():
    assert len(signs(findings([NO_TENSILE])[0])) == 4
    assert signs(findings(["AMD arch: gfx906", NO_TENSILE])[0]) == [
        "your card's target has no file",
        "your card's target has a file",
    ]
    (found,) = findings([f"{NO_TENSILE} for GPU arch : gfx906"])
    assert found.fix.startswith("Install wheels or a rocBLAS")
    assert found.command is None


def test_the_last_outcome_that_the_facts_leave_is_the_fix():
    assert findings([NO_CUDA_HOME])[0].fix.startswith(CHECK_FIRST)
    found = findings(["PyTorch version: 2.4.1+rocm6.1", NO_CUDA_HOME])[0]
    assert found.fix.startswith("Build the package with")
    assert found.checked == {"torch_build": "rocm"}


def test_a_missing_library_gets_no_search_path_until_it_has_been_found():
    error = "ImportError: libroctx64.so.4: cannot open shared object file: No such file"
    found = findings(["-- HIP: /opt/rocm/bin/hipcc", error])[0]
    assert found.command.startswith("find ")
    assert len(signs(found)) == 3


def test_the_check_of_an_index_shows_why_the_real_pip_skips_its_files():
    wheel = "torch-1.0-cp27-cp27m-linux_x86_64.whl"
    index = write("index", {"torch/index.html": f'<a href="{wheel}">{wheel}</a>'}).absolute()
    found = findings(["Looking in indexes: https://example.org/whl", NO_FILE])[0]
    command = found.command.replace("https://example.org/whl", index.as_uri())
    script = f'python() {{ "$0" "$@"; }}; {command}'
    variables = {"PIP_CONFIG_FILE": "/dev/null", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
    shown = subprocess.run(
        ["/bin/sh", "-c", script, sys.executable], env=variables, capture_output=True, text=True
    )
    assert "tags (cp27-cp27m-linux_x86_64)" in shown.stdout


def test_an_index_with_a_token_in_its_address_stays_out_of_the_command():
    found = findings(["Looking in indexes: https://token@example.org/whl", NO_FILE])[0]
    assert "--index-url YOUR_INDEX" in found.command


@pytest.mark.parametrize(
    ("index", "start"),
    [
        ("https://download.pytorch.org/whl/rocm6.4", "Use a system that they are for"),
        ("https://example.org/gfx120X-all/", CHECK_FIRST),
    ],
)
def test_windows_is_blamed_only_with_an_index_that_is_known_to_lack_it(index, start):
    assert findings([ON_WINDOWS, f"Looking in indexes: {index}", NO_FILE])[0].fix.startswith(start)


def test_windows_is_told_which_shell_a_check_needs():
    assert "Git Bash" in findings([ON_WINDOWS, NO_TENSILE])[0].fix
    assert "Git Bash" not in findings([ON_WINDOWS, NO_FILE])[0].fix


def test_a_check_still_says_how_to_read_a_log_that_is_on_already():
    fault = "Memory access fault by GPU node-1 on address (nil)."
    found = findings(["$ AMD_SERIALIZE_KERNEL=3 AMD_LOG_LEVEL=3 python a.py", fault])[0]
    assert "ShaderName" in found.fix


def test_a_users_check_is_printed_as_a_list_until_a_fact_settles_it(cli):
    Path("own.yaml").write_text(OWN_RULE)
    LOG.write_text("error: no licence\n")
    assert cli("diagnose", "--log", LOG, "--rules", "own.yaml").out.endswith(
        f"{CHECK_FIRST} The command lists the seats.\n"
        "    - If all are taken: Wait for one.\n"
        "    - If yours has expired: Renew it.\n"
        "    licences --list\n"
    )
    LOG.write_text("$ SEATS=own solve\nerror: no licence\n")
    printed = cli("diagnose", "--log", LOG, "--rules", "own.yaml").out
    assert printed.endswith("checked: $SEATS=own\n  fix: Renew it.\n    licences --renew\n")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("    check:", "    fix: Ask.\n    check:", "either 'fix'"),
        ("{text:", "{command: ping a, text:", "a command with its fix"),
        ("$SEATS", "instaled", "Did you mean 'installed'?"),
        ("licences --renew", '"licences {seat}"', "nothing fills {seat}"),
        ("        - {sign: all", "#", "at least 2"),
    ],
)
def test_a_faulty_check_is_bad_input(cli, old, new, message):
    Path("own.yaml").write_text(OWN_RULE.replace(old, new))
    LOG.write_text("text\n")
    result = cli("diagnose", "--log", LOG, "--rules", "own.yaml")
    assert result.status == 2
    assert message in result.err
