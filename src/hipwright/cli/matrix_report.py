"""Running a matrix, and showing its table."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from rich.table import Table

from hipwright.cli.arguments import existing_file
from hipwright.cli.build_flags import jobs_from
from hipwright.cli.build_report import farm_at
from hipwright.cli.output import Report, plain, tell
from hipwright.cli.progress import duration, observing
from hipwright.cli.publish import folder_or_address
from hipwright.cluster.matrix import Cell, build_cell, plan_cells, write_page
from hipwright.errors import BadInput
from hipwright.files import user_path
from hipwright.pipeline.storage import shared_cache

_STYLES = {"built": "green", "up to date": "green", "failed": "bold red"}


def _publish(place: Path | str, wheels: Sequence[Path]) -> str:
    from hipwright.index.candidate import examine
    from hipwright.index.folder import publish_to_folder
    from hipwright.index.server import Server, publish_to_server

    candidates = [examine(each, None) for each in wheels]
    if isinstance(place, str):
        first, *_ = publish_to_server(Server(place, None), candidates, tell)
    else:
        waiting = partial(tell, f"waiting for another publish to {place}")
        first, *_ = publish_to_folder(place, candidates, {}, None, waiting)
    return first.index_url


def _show(report: Report, cells: Sequence[Cell]) -> None:
    table = Table("pin", "target", "result", "time", "compiled", "cached", box=None)
    for cell in cells:
        figures = (duration(cell.seconds), cell.compiled, cell.cached) if cell.log else ()
        status = plain(cell.status, _STYLES.get(cell.status, ""))
        table.add_row(plain(cell.pin), plain(cell.gfx), status, *map(plain, figures))
    report.show(table)
    for cell in cells:
        lines = [cell.reason, *cell.wheels, cell.index_url, cell.status == "failed" and cell.log]
        if any(lines):
            report.show(
                "\n  ".join([f"{cell.pin} for {cell.gfx}:", *map(str, filter(None, lines))])
            )


def run(report: Report, flags: Mapping[str, Any]) -> None:
    cache = shared_cache(flags["cache"], flags["cache_read_only"])
    cells = plan_cells(existing_file("--file", flags["file"]), jobs=jobs_from(flags), cache=cache)
    publish = (
        partial(_publish, folder_or_address("--publish", flags["publish"]))
        if flags["publish"]
        else None
    )
    page = user_path(flags["html"]) if flags["html"] else None
    if page and page.is_dir():
        raise BadInput(f"--html: {page} is a folder")
    try:
        with (
            observing() as observer,
            farm_at(None if flags["plan"] else flags["cluster"], observer) as farm,
        ):
            for cell in cells:
                if cell.plan and not flags["plan"]:
                    build_cell(cell, observer, farm, publish)
    finally:
        report.data["cells"] = [each.describe() for each in cells]
    if page:
        write_page(cells, page)
    _show(report, cells)
    report.exit_status = int(any(each.status == "failed" for each in cells))
