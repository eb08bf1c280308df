"""A run as a trace that Perfetto opens, in the Trace Event Format."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from hipwright.pipeline.stages.record import StageReport

NAME = "timeline.json"
_MICROSECONDS = 1_000_000
_DETAILS = ("cached", "cpu_seconds", "peak_bytes", "waited_seconds", "passes", "kills", "status")


def _slice(name: str, started: float, seconds: float, process: int, lane: int) -> dict[str, Any]:
    times = {"ts": round(started * _MICROSECONDS), "dur": round(seconds * _MICROSECONDS)}
    return {"name": name, "ph": "X", "pid": process, "tid": lane, **times}


def _in_lanes(jobs: Iterable[dict[str, Any]], process: int) -> Iterator[dict[str, Any]]:
    """Slices of one lane must not overlap."""
    ends: list[int] = []
    for job in sorted(jobs, key=lambda each: each["started"]):
        event = _slice(job["source"], job["started"], job["seconds"], process, 0)
        lane = next((n for n, end in enumerate(ends) if end <= event["ts"]), len(ends))
        ends[lane : lane + 1] = [event["ts"] + event["dur"]]
        details = {key: job[key] for key in _DETAILS if key in job}
        yield event | {"tid": lane + 1, "cat": job["kind"], "args": details}


def timeline(stages: Sequence[StageReport], jobs: Sequence[dict[str, Any]]) -> dict[str, Any]:
    machines: dict[str, list[dict[str, Any]]] = defaultdict(list, {"hipwright": []})
    for job in jobs:
        machines[job.get("worker", "hipwright")].append(job)
    events = [_slice(each.name, each.started, each.seconds, 1, 0) for each in stages]
    for process, (name, own) in enumerate(machines.items(), 1):
        events.append({"name": "process_name", "ph": "M", "pid": process, "args": {"name": name}})
        events += _in_lanes(own, process)
    return {"traceEvents": events}
