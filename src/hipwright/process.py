"""The one way to run a program: an argument list, watched so that nothing outlives hipwright."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NoReturn

from hipwright.errors import MachineLacks
from hipwright.files import bytes_of, held_locks
from hipwright.inside import SCRIPTS

_LONGEST_LINE = 1024 * 1024
_POLL_SECONDS = 0.2
_lifelines: ContextVar[list[IO[str]]] = ContextVar("lifelines")


@dataclass(frozen=True)
class Command:
    argv: Sequence[str]
    environment: Mapping[str, str] | None = None
    cwd: Path | None = None
    cleanup: Sequence[str] = ()
    """Ends what the command started elsewhere, if it is interrupted."""
    inner: Sequence[str] = ()
    """What a sandbox runs, where `argv` is the sandbox's own long command line."""
    input: str = ""
    """Its standard input. Unlike an argument, this shows in no log and no list of processes."""

    def __str__(self) -> str:
        return shlex.join(self.inner or self.argv)


@dataclass(frozen=True)
class Output:
    status: int
    text: str
    errors: str

    @property
    def complaint(self) -> str:
        lines = (self.errors or self.text).strip().splitlines()
        return lines[-1] if lines else f"exit status {self.status}"


def require(program: str, package: str, purpose: str) -> str:
    found = shutil.which(program)
    if not found:
        raise MachineLacks(
            f"{program} is not installed, and {purpose} needs it",
            f"On Debian or Ubuntu: sudo apt-get install {package}",
        )
    return found


@contextmanager
def _input_of(command: Command) -> Iterator[IO[bytes] | int]:
    if not command.input:
        yield subprocess.DEVNULL
        return
    with open(os.memfd_create("input"), "w+b") as file:
        file.write(bytes_of(command.input))
        file.seek(0)
        yield file


@contextmanager
def _started(command: Command, errors: int) -> Iterator[tuple["subprocess.Popen[str]", IO[str]]]:
    watched, alive = os.pipe()
    watcher = [sys.executable, "-IS", str(SCRIPTS / "watcher.py"), str(watched)]
    with (
        open(watched),
        open(alive, "w") as lifeline,
        _input_of(command) as stdin,
        subprocess.Popen(
            [*watcher, str(len(command.cleanup)), *command.cleanup, *command.argv],
            env=command.environment,
            cwd=command.cwd,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=errors,
            encoding="utf-8",
            errors="replace",
            # The watcher keeps the locks until the last compiler is gone.
            pass_fds=[watched, *held_locks()],
        ) as process,
    ):
        lifelines = _lifelines.get([])
        lifelines.append(lifeline)
        try:
            yield process, lifeline
        except BaseException:
            lifeline.close()
            process.wait()
            raise
        finally:
            lifelines.remove(lifeline)


@contextmanager
def ending_when(is_over: Callable[[], bool]) -> Iterator[None]:
    """End each program that this thread runs, as Ctrl-C would, once the condition holds."""
    lifelines: list[IO[str]] = []
    left = threading.Event()

    def watch() -> None:
        while not left.wait(_POLL_SECONDS):
            if is_over():
                for lifeline in list(lifelines):
                    lifeline.close()

    threading.Thread(target=watch, daemon=True).start()
    token = _lifelines.set(lifelines)
    try:
        yield
    finally:
        _lifelines.reset(token)
        left.set()


def stream(command: Command, on_line: Callable[[str], None], end_at: str | None = None) -> int:
    """Run a command, hand over each line of its output, and return its exit status.

    At a line that starts with `end_at`, the command is ended. What it has written is still read.
    """
    with _started(command, subprocess.STDOUT) as (process, lifeline):
        assert process.stdout
        while line := process.stdout.readline(_LONGEST_LINE):
            on_line(line.rstrip("\n"))
            if end_at and line.startswith(end_at):
                lifeline.close()
        return process.wait()


def capture(command: Command) -> Output:
    """Run a command whose output is a short answer."""
    with _started(command, subprocess.PIPE) as (process, _):
        text, errors = process.communicate()
        return Output(process.returncode, text, errors)


def become(command: Command) -> NoReturn:
    """Give this process, with its terminal, its locks and its exit status, to a command."""
    for lock in held_locks():
        os.set_inheritable(lock, True)
    if command.cwd:
        os.chdir(command.cwd)
    # Python ignores this signal, and a program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execvpe(command.argv[0], list(command.argv), command.environment or os.environ)
