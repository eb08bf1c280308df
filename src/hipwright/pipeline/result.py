"""What a run came to, and the files in its folder that say so."""

from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from hipwright.compiler.progress import Peak, read_jobs
from hipwright.files import write_json
from hipwright.pipeline import timeline, unrolling
from hipwright.pipeline.launcher import JOURNAL
from hipwright.pipeline.plan import STAGES, Plan
from hipwright.pipeline.stages.record import StageReport
from hipwright.runner import Runner

SUMMARY_FORMAT = 1
MESSAGES = "compiler.log"
WORKERS_JOURNAL = "worker-jobs.jsonl"
_SLOWEST = 5


@dataclass
class BuildResult:
    """Filled as a run goes, so that it also tells how far a failed one came."""

    wheels: list[Path] = field(default_factory=list)
    objects: list[Path] = field(default_factory=list)
    stages: list[StageReport] = field(default_factory=list)
    builds: list[dict[str, Any]] = field(default_factory=list)
    peak_memory: Peak = field(default_factory=Peak)
    inputs: list[str] = field(default_factory=list)

    @property
    def stopped_in(self) -> str:
        """The stage that a failure belongs to."""
        last = self.stages[-1] if self.stages else StageReport("checkout", [])
        return STAGES[STAGES.index(last.name) + last.finished]

    def summary(self, runner: Runner, plan: Plan) -> dict[str, Any]:
        jobs = [each for each in read_jobs(runner.folder / JOURNAL) if each["status"] == 0]
        elsewhere = read_jobs(runner.folder / WORKERS_JOURNAL)
        slowest = sorted(
            (each for each in jobs + elsewhere if not each["cached"]),
            key=lambda each: -each["cpu_seconds"],
        )
        return {
            "format": SUMMARY_FORMAT,
            "pin": plan.pin.name,
            "wheels": self.wheels,
            "objects": self.objects,
            "log": runner.log,
            "jobs": plan.jobs.count,
            "jobs_reason": plan.jobs.reason,
            "stages": list(map(asdict, self.stages)),
            "builds": self.builds,
            "compiled": sum(not each["cached"] for each in jobs),
            "cached": sum(each["cached"] for each in jobs),
            "cpu_seconds": round(
                sum(each["cpu_seconds"] + each["other_cpu_seconds"] for each in jobs), 1
            ),
            "compiled_by_workers": sum(not each["cached"] for each in elsewhere),
            "killed_for_memory": sum(each["kills"] for each in jobs),
            "slowest": [
                {key: each[key] for key in ("source", "cpu_seconds", "peak_bytes")}
                for each in slowest[:_SLOWEST]
            ],
            "timeline": runner.folder / timeline.NAME,
            "peak_bytes": max([self.peak_memory.bytes, *(each["peak_bytes"] for each in jobs)]),
        }


def _keep(file: Path, content: dict[str, Any], indent: int | None) -> None:
    # On a full disk, the error that ended the run matters more.
    with suppress(OSError):
        write_json(file, content, indent)


def keep_summary(runner: Runner, summary: dict[str, Any]) -> None:
    _keep(runner.folder / "summary.json", summary, 2)


def keep_timeline(runner: Runner, outcome: BuildResult) -> None:
    jobs = read_jobs(runner.folder / JOURNAL) + read_jobs(runner.folder / WORKERS_JOURNAL)
    _keep(runner.folder / timeline.NAME, timeline.timeline(outcome.stages, jobs), None)


def report_unrolling(runner: Runner, summary: dict[str, Any]) -> None:
    """The report finds the trees in the kept summary, which then gets the report's totals."""
    if (runner.folder / MESSAGES).exists():
        summary["unroll"] = unrolling.make_report(runner.folder, summary)
        keep_summary(runner, summary)
