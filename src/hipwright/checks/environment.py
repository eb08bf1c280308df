"""Running a script on the user's Python, so that an abort or a hang ends in a report."""

import json
import os
import re
import shutil
import signal
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import count
from pathlib import Path
from typing import Any, Literal

import packaging

from hipwright import process
from hipwright.errors import BadInput, BuildFailed
from hipwright.files import digest
from hipwright.machine.host import Host
from hipwright.secrets import Redactor
from hipwright.simulator.card import NOT_SIMULATED

SCRIPTS = Path(__file__).with_name("scripts")
_PACKAGE = "hipwright_checks"
_KEPT_LINES = 2000
# Several scripts can run in one folder at a time.
_RUNS = count()
# What faulthandler prints when it ends a script at its time limit.
_TIMED_OUT = re.compile(r"Timeout \(\S+\)!")
_GRACE_SECONDS = 5
EXECUTED = "kernels.txt"
"""In an environment's folder, where a simulated card lists the kernels that it executes."""
_LACKS = "hipwright: not simulated: "
_SIGNALS = {128 + number: number.name for number in signal.Signals}
_HUNG = (
    "MIOpen and CuPy compile kernels on first use, which can take minutes: try a longer --timeout. "
    "If it still hangs, `sudo dmesg | grep amdgpu` shows whether the GPU was reset."
)


@dataclass(frozen=True)
class Failure:
    status: Literal["error", "aborted", "hung", "not simulated"]
    detail: str
    fix: str


@dataclass(frozen=True)
class ScriptResult:
    answer: Any
    failure: Failure | None
    seconds: float


@dataclass(frozen=True)
class Python:
    version: str
    glibc: str
    modules: dict[str, str]
    """The folder of each installed one, among those that hipwright knows."""
    simulated: str | None = None
    """The target of the simulated card that it is on."""
    computes: bool = False
    """That card executes kernels."""


@dataclass(frozen=True)
class Package:
    version: str
    backend: Literal["rocm", "cuda", "cpu"]
    rocblas: str | None
    """The file that it loaded."""
    targets: list[str] = field(default_factory=list)
    devices: list[dict[str, Any]] = field(default_factory=list)


class _TimeIsUp(Exception):
    pass


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """An exception ends the process tree, and stops waiting for one that is stuck in the driver.

    Only the main thread gets signals.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def expire(*_: object) -> None:
        raise _TimeIsUp

    previous = signal.signal(signal.SIGALRM, expire)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


@dataclass
class Environment:
    name: str
    command: process.Command
    """It starts Python in `folder`."""
    folder: Path
    timeout: float
    """Outside the main thread, the script keeps this limit itself, and can restart its clock."""
    log: Callable[[str], None]
    host: Host | None = None
    """The machine, if this Python runs on it directly and with its cards."""

    def run(self, script: str, **arguments: object) -> ScriptResult:
        number = next(_RUNS)
        question, answer = (
            self.folder / f"{name}-{number}.json" for name in ("question", "answer")
        )
        question.write_text(json.dumps(arguments))
        answer.write_text("")
        words = ["-u", "-m", f"{_PACKAGE}.{script}", question.name, answer.name]
        words.append(str(self.timeout + _GRACE_SECONDS))
        command = replace(self.command, argv=[*self.command.argv, *words])
        lines: deque[str] = deque(maxlen=_KEPT_LINES)

        def keep(line: str) -> None:
            self.log(line)
            lines.append(line[:_KEPT_LINES])

        self.log(f"hipwright: {self.name}: {script} {question.read_text()[:200]}")
        started, failure = time.monotonic(), None
        try:
            with _time_limit(self.timeout):
                status = process.stream(command, keep)
            if status or not answer.stat().st_size:
                failure = self._diagnosis(status, list(lines))
        except _TimeIsUp:
            failure = self._hang()
        result = None if failure else json.loads(answer.read_bytes())
        return ScriptResult(result, failure, round(time.monotonic() - started, 2))

    def _hang(self) -> Failure:
        return Failure("hung", f"no answer within {self.timeout:g} s", _HUNG)

    def _diagnosis(self, status: int, lines: list[str]) -> Failure:
        # After a signal, Python's fault handler has the last word, and it is not the cause.
        own = next((n for n, line in enumerate(lines) if "Fatal Python error" in line), len(lines))
        said = [line.strip() for line in lines[:own] if line.strip()]
        if status == NOT_SIMULATED and (lacks := [line for line in said if _LACKS in line]):
            return Failure("not simulated", lacks[-1].partition(_LACKS)[2][:500], "")
        if any(map(_TIMED_OUT.fullmatch, said)):
            return self._hang()
        raised = [line for line in said if line.partition(":")[0].endswith(("Error", "Exception"))]
        detail = Redactor()((raised or said or [f"exit status {status}"])[-1])[:500]
        from hipwright.analysis.diagnose import UNKNOWN, diagnose_log

        output = self.folder / f"output-{next(_RUNS)}.log"
        output.write_text("\n".join([*lines, "", "."]), "utf-8", "replace")
        findings = diagnose_log(output, host=self.host).findings
        known = [finding for finding in findings if finding.kind != UNKNOWN]
        fix = f"{known[0].cause} {known[0].fix}" if known else ""
        if status in _SIGNALS:
            name = _SIGNALS[status]
            return Failure("aborted", f"{name} after: {detail}" if said else name, fix)
        return Failure("error", detail, fix)

    def ask(self, what: str, script: str, **arguments: object) -> Any:
        """For a step that the rest cannot do without. `what` names it in the error."""
        outcome = self.run(script, **arguments)
        if outcome.failure:
            problem = f"{what} failed in {self.name}: {outcome.failure.detail}"
            raise BuildFailed(problem, outcome.failure.fix)
        return outcome.answer

    @cached_property
    def python(self) -> Python:
        return Python(**self.ask("starting Python 3", "describe"))

    def package(self, name: str) -> Package:
        return Package(**self.ask(f"importing {name}", "describe", package=name))

    def kernels_executed(self) -> set[str]:
        """By all scripts so far, on a simulated card."""
        return set((self.folder / EXECUTED).read_text().split())


@cache
def scripts_digest() -> str:
    return digest([script.read_text("utf-8") for script in sorted(SCRIPTS.rglob("*.py"))])


@contextmanager
def work_folder() -> Iterator[Path]:
    """With the scripts in it. It also keeps a torch/ in the user's folder from being imported."""
    with tempfile.TemporaryDirectory(prefix="hipwright-") as name:
        shutil.copytree(SCRIPTS, Path(name, _PACKAGE), copy_function=shutil.copyfile)
        shutil.copytree(
            packaging.__path__[0], Path(name, "spare/packaging"), copy_function=shutil.copyfile
        )
        Path(name, EXECUTED).touch()
        yield Path(name).resolve()


def find_python(given: str | None) -> str:
    """Takes a program or an environment's folder. Its link is kept: that is what makes a venv."""
    name = os.path.expanduser(given or "python3")
    found = shutil.which(name) or shutil.which(os.path.join(name, "bin", "python"))
    if not found:
        raise BadInput(
            f"--python: there is no program {name}", "Give a Python, or an environment's directory."
        )
    return os.path.abspath(found)


@contextmanager
def on_python(
    python: str,
    timeout: float,
    log: Callable[[str], None],
    variables: Mapping[str, str] | None = None,
) -> Iterator[Environment]:
    with work_folder() as folder:
        command = process.Command([python], variables, folder)
        # Only a simulated card needs other variables than the shell's.
        host = None if variables else Host.here(python)
        yield Environment(python, command, folder, timeout, log, host)
