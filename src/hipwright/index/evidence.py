"""The result of `smoke`: the file that says which wheels ran on which cards."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from hipwright.errors import BadInput
from hipwright.index.listing import GpuRun, Listing, Stored
from hipwright.index.stored_json import load_stored

FORMAT = 1


class Device(Stored):
    id: str
    """As torch names it: cuda:0, or cpu."""
    name: str
    target: str | None = None
    """None unless it is an AMD card."""


class Check(Stored):
    name: str
    package: str
    device: str
    status: Literal["passed", "wrong", "error", "aborted", "hung", "skipped", "not simulated"]
    """A check that is "not simulated" launched without an error, but its values were void."""
    seconds: float
    detail: str = ""
    fix: str = ""

    @property
    def failed(self) -> bool:
        return self.status not in ("passed", "skipped", "not simulated")


class SmokeResult(Stored):
    format: int
    ok: bool
    date: str
    torch: str
    wheels: dict[str, str]
    """The sha256 of each wheel whose files were found installed, by its file name."""
    override: str | None
    simulated: str | None = None
    """The target of the simulated card, which is no GPU."""
    devices: list[Device]
    checks: list[Check]


def _runs(result: SmokeResult, wheel: Listing) -> list[GpuRun]:
    runs = []
    for device in result.devices:
        # CuPy's builds are named cupy-rocm-5-0 and the like.
        own = [
            each
            for each in result.checks
            if each.device == device.id and each.package == wheel.project.partition("-")[0]
        ]
        passed = [each.name for each in own if each.status == "passed"]
        failed = [each.name for each in own if each.failed]
        if device.target and not result.simulated and (passed or failed):
            runs.append(
                GpuRun(
                    card=device.name,
                    target=device.target,
                    date=result.date,
                    passed=passed,
                    failed=failed,
                    override=result.override,
                )
            )
    return runs


def read_runs(paths: Sequence[Path], wheels: Sequence[Listing]) -> dict[str, list[GpuRun]]:
    """What the results show about each of these wheels, by the wheel's sha256."""
    runs: dict[str, list[GpuRun]] = {each.sha256: [] for each in wheels}
    for path in paths:
        result = load_stored(SmokeResult, path, FORMAT, "Give a file that `smoke --json` printed.")
        covered = [each for each in wheels if each.sha256 in result.wheels.values()]
        if not covered:
            raise BadInput(
                f"{path} is not a result for the hash of {', '.join(each.name for each in wheels)}",
                "Run smoke with --wheel and this very file.",
            )
        found = [(wheel, run) for wheel in covered for run in _runs(result, wheel)]
        if not found:
            raise BadInput(f"{path} holds no check of that wheel on an AMD GPU")
        for wheel, run in found:
            runs[wheel.sha256].append(run)
    return runs
