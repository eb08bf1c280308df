"""The unroll report that ends a build. A run in which nothing changed copies an earlier one's."""

import json
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from hipwright.build import stages
from hipwright.build.outcome import MESSAGES, keep_summary
from hipwright.build.site import Folders
from hipwright.files import digest, read_state, write_json
from hipwright.runner import Runner

_PAGE = "unroll.html"


def _written(folder: Path) -> dict[str, int]:
    from hipwright.analysis.unroll import write_run_report

    found = write_run_report(folder)
    return {"total": found.total, "sites": len(found.sites)}


def _copied(marker: Path) -> dict[str, int] | None:
    """From the latest run that has such a marker and still has its report."""
    folder = marker.parent
    for earlier in sorted(folder.parent.glob(f"*/{marker.name}"), reverse=True):
        with suppress(OSError):
            for name in ("unroll.json", _PAGE):
                shutil.copyfile(earlier.with_name(name), folder / name)
            return dict(json.loads(earlier.read_bytes()))
    return None


def report_unrolling(runner: Runner, summary: dict[str, Any]) -> None:
    """The report finds the trees in the kept summary, which then gets the report's totals."""
    if not (runner.folder / MESSAGES).exists():
        return
    files = [Folders(each["tree"].parent).stages for each in summary["builds"]]
    key = digest([(each, read_state(each, stages.FORMAT)) for each in files])
    marker = runner.folder / f".unroll-{key[:16]}"
    is_unchanged = all(each["skipped"] for each in summary["stages"])
    totals = (is_unchanged and _copied(marker)) or _written(runner.folder)
    write_json(marker, totals)
    summary["unroll"] = totals | {"html": runner.folder / _PAGE}
    keep_summary(runner, summary)
