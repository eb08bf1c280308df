"""The task that publishes wheels."""

import re
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit
from urllib.request import url2pathname

from invoke.context import Context

from hipwright.cli.arguments import JSON_HELP, existing_file, required, task
from hipwright.cli.output import Report, reporting, tell
from hipwright.errors import BadInput
from hipwright.secrets import public_url

if TYPE_CHECKING:
    from collections.abc import Iterable

    from hipwright.index.listing import Published


def _address(flag: str, value: str, schemes: tuple[str, ...]) -> str:
    try:
        parts = urlsplit(value)
        if parts.scheme == "file" in schemes or (
            parts.scheme in schemes and parts.hostname and parts.port != 0
        ):
            return value
    except ValueError:
        pass
    # The value is not repeated: a login in a malformed address cannot be told from the rest.
    raise BadInput(f"{flag} is not a valid address that starts with {':// or '.join(schemes)}://")


def folder_or_address(flag: str, value: str) -> Path | str:
    is_address = "://" in value
    if is_address and urlsplit(_address(flag, value, ("https", "http", "file"))).scheme != "file":
        return value
    folder = Path(url2pathname(urlsplit(value).path) if is_address else value)
    folder = folder.expanduser().resolve()
    if any(each.is_file() for each in (folder, *folder.parents)):
        raise BadInput(
            f"{flag}: {folder} is a file or lies under one", "Give a folder or an address."
        )
    return folder


def _show(report: Report, published: "Iterable[Published]") -> None:
    from hipwright.index.commands import install_commands

    groups: dict[tuple[str, ...], list[Published]] = {}
    for each in published:
        wheel = each.listing
        groups.setdefault((each.index_url, *wheel.targets), []).append(each)
        report.data["index_url"] = report.data["index_url"] or each.index_url
        report.data["wheels"].append(
            {"name": wheel.name, "sha256": wheel.sha256, "targets": wheel.targets}
            | {"index_url": each.index_url, "new": each.new}
        )
        report.show(f"{'published' if each.new else 'already there'}: {wheel.name}")
    for group in groups.values():
        for command in install_commands(group):
            report.data["install"].append(vars(command))
            report.show(f"\nInstall with Python {command.python}:\n  {command.pip}\n  {command.uv}")


@task(
    {
        "wheel": "A wheel's path. Repeat it for several.",
        "to": "A folder for static indexes, or a server's upload address.",
        "url": "The address that serves the folder, or that of the server's simple index.",
        "smoke": "A result of `smoke --json` for the wheel, to show on the folder's page.",
        "rocm": "The ROCm version, such as 6.4, of a wheel that does not state one.",
        **JSON_HELP,
    },
    repeatable=["wheel", "smoke"],
)
def publish(
    _: Context,
    wheel: list[str] | None = None,
    to: str | None = None,
    url: str | None = None,
    smoke: list[str] | None = None,
    rocm: str | None = None,
    json: bool = False,
) -> None:
    """Verify wheels, and put them in an index that pip and uv install from."""
    with reporting(json, index_url=None, wheels=[], install=[]) as report:
        from hipwright.index.candidate import examine
        from hipwright.index.evidence import read_runs

        paths = [existing_file("--wheel", each) for each in wheel or [""]]
        results = [existing_file("--smoke", each) for each in smoke or []]
        to = required("--to", to, "Give a folder, or a server's upload address.")
        place = folder_or_address("--to", to)
        url = url and public_url(_address("--url", url, ("https", "http", "file")))
        if rocm and not re.fullmatch(r"[0-9]{1,3}\.[0-9]{1,3}", rocm):
            raise BadInput(f"--rocm takes a version of two numbers, such as 6.4, not '{rocm}'")
        if results and isinstance(place, str):
            raise BadInput("a server has no page to show --smoke on", "Publish to a folder.")
        wheels = []
        for path in paths:
            tell(f"verifying {path.name}")
            wheels.append(examine(path, rocm))
        if isinstance(place, str):
            from hipwright.index.server import Server, publish_to_server

            _show(report, publish_to_server(Server(place, url), wheels, tell))
            return
        from hipwright.index.folder import publish_to_folder

        runs = read_runs(results, [each.listing for each in wheels])
        for each in wheels:
            if not each.listing.rocm:
                tell(f"warning: {each.path.name} names no ROCm version; --rocm gives one", "yellow")
        published = publish_to_folder(
            place, wheels, runs, url, lambda: tell(f"waiting for another publish to {place}")
        )
        _show(report, published)
