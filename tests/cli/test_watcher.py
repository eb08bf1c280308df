"""What a program finds when hipwright has started it."""

import sys

from hipwright import process
from hipwright.process import Command


def test_a_program_gets_no_file_of_the_watchers():
    listing = "import os; print(*sorted(os.listdir('/proc/self/fd')))"
    # The fourth is the directory that it lists.
    assert process.capture(Command([sys.executable, "-c", listing])).text == "0 1 2 3\n"


def test_a_closed_pipe_ends_a_program_without_a_message():
    output = process.capture(Command(["sh", "-c", "yes | head -n 1"]))
    assert output == process.Output(0, "y\n", "")


def test_an_exit_status_and_a_signal_are_passed_on_as_a_shell_does():
    assert process.capture(Command(["sh", "-c", "exit 3"])).status == 3
    assert process.capture(Command(["sh", "-c", "kill -TERM $$"])).status == 143


def test_a_program_that_is_not_there_is_named():
    output = process.capture(Command(["no such program"]))
    assert output.status == 127
    assert output.errors == "error: cannot run no such program: No such file or directory\n"


def test_the_cleanup_of_an_ended_command_runs_silently(tmp_path):
    cleanup = ["sh", "-c", 'echo noise; touch "$0"', str(tmp_path / "cleaned up")]
    command, lines = Command(["sh", "-c", "echo started; exec sleep 60"], cleanup=cleanup), []
    assert process.stream(command, lines.append, end_at="started") == 130
    assert lines == ["started"]
    assert (tmp_path / "cleaned up").exists()
