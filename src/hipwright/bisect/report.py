"""A search's result as JSON, and as Markdown for a bug report."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from hipwright.analysis.diagnose import diagnose_log
from hipwright.bisect.result import Culprit, Request, Result
from hipwright.files import printable
from hipwright.secrets import public_url

FORMAT = 1
_MOST_DIFF_LINES = 200


def _shortened(diff: str) -> str:
    lines = diff.split("\n")
    more = len(lines) - _MOST_DIFF_LINES
    return "\n".join(lines[:_MOST_DIFF_LINES] + [f"... and {more} more lines"] * (more > 0))


def _about(culprit: Culprit) -> dict[str, Any]:
    return {
        "first_bad": culprit.candidates[0].hash if culprit.is_confirmed else None,
        "candidates": [each.hash for each in culprit.candidates],
        "commits": list(map(asdict, culprit.candidates)),
        "diff": _shortened(culprit.diff),
        "submodule": culprit.inner and {"path": culprit.inner.submodule, **_about(culprit.inner)},
    }


def _reproduction(request: Request, result: Result, start: Sequence[str]) -> str:
    assert result.signature
    assert result.culprit
    plan, signature = request.plan, result.signature
    certain = (each for each in result.probes if not (each.submodule or each.rough))
    broken = [each.commit for each in certain if each.verdict == "bad"]
    words = [*start, "--gfx", ",".join(map(str, plan.targets)), "--commit", broken[-1]]
    words += ["--fat"] * (len(plan.targets) > 1) + ["--profile", plan.profile]
    words += ["--source", public_url(plan.source)] if plan.source else []
    if signature.file:
        words += ["--only", signature.file]
    elif signature.stage != "run":
        words += ["--until", signature.stage]
    judged = [start[0], "run", "--", "sh", "-c", request.command] if request.command else []
    return " && ".join(shlex.join(each) for each in (words, judged) if each)


def as_json(request: Request, result: Result, start: Sequence[str]) -> dict[str, Any]:
    """`start` is how a command that builds with the same pin and toolchain begins."""
    content: dict[str, Any] = {
        "format": FORMAT,
        "find_fix": request.find_fix,
        "signature": result.signature and asdict(result.signature),
        "probes": list(map(asdict, result.probes)),
    }
    if result.culprit and result.failure:
        content |= _about(result.culprit)
        content["findings"] = list(map(asdict, diagnose_log(result.failure.failure_log).findings))
        content["reproduce"] = _reproduction(request, result, start)
    return content


def _fenced(text: str, language: str = "text") -> str:
    """Longer than any run of backticks inside, so that a commit's text stays text."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{printable(text)}\n{fence}"


def commit_lines(about: dict[str, Any]) -> str:
    return "\n".join(
        "{hash} {date} {author}: {subject}".format_map(each) for each in about["commits"]
    )


def probe_line(probe: dict[str, Any]) -> str:
    return f"{probe['commit']:.12}  {probe['verdict'] + '?' * probe['rough']:8}"


def headline(report: dict[str, Any], about: dict[str, Any]) -> str:
    verb = "mends" if report["find_fix"] else "breaks"
    which = "This commit" if about["first_bad"] else "Other failures hide the answer. One of these"
    return f"{which} {'in the submodule ' * ('path' in about)}{verb} it"


def as_markdown(request: Request, report: dict[str, Any]) -> str:
    plan, signature = request.plan, report["signature"]
    facts = [f"stage: {signature['stage']}", f"targets: {', '.join(map(str, plan.targets))}"]
    facts += [f"file: {signature['file']}"] if signature["file"] else []
    facts += [
        f"{name}: {version}"
        for name, version in plan.pin.locks.model_dump(exclude_none=True).items()
    ]
    facts += [f"patch: {each.name}" for each in plan.patches]
    parts = [
        "## A ROCm build of PyTorch fails",
        _fenced("\n".join([signature["error"], "", *facts])),
    ]
    about = report
    while about:
        parts += [
            f"### {headline(report, about)}",
            _fenced(f"{about.get('path', '')}\n{commit_lines(about)}".lstrip()),
        ]
        parts += [_fenced(about["diff"], "diff")] if about["diff"] else []
        about = about["submodule"]
    if findings := report["findings"]:
        parts += [
            "### Diagnosis",
            _fenced("\n".join(f"{each['text']}\n{each['cause']}" for each in findings)),
        ]
    probes = "\n".join(f"{probe_line(each)}  {each['purpose']}" for each in report["probes"])
    parts += [
        "### To reproduce, with hipwright",
        _fenced(report["reproduce"], "sh"),
        "### Probes",
        _fenced(probes),
    ]
    return "\n\n".join(parts) + "\n"
