"""The task that publishes wheels."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from invoke.context import Context

from hipwright.cli.arguments import JSON_HELP, count, existing_file, required, task
from hipwright.cli.output import Report, reporting
from hipwright.errors import BadInput

if TYPE_CHECKING:
    from hipwright.index.destination import Destination
    from hipwright.index.listing import Published

_WAIT_SECONDS = 300
OPTIONS_HELP = {
    "url": "The address that serves the folder, or that of the server's simple index.",
    "smoke": "Results of `smoke --json` for the wheels, to show on the folder's page.",
    "rocm": "The ROCm version, such as 6.4, of a wheel that does not state one.",
    "wait": f"The seconds that a server has to list an upload. The default is {_WAIT_SECONDS}.",
    "empty_index": "Upload although the server shows no index, as some do until they have a file.",
}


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


def destination_from(flag: str, value: str, flags: Mapping[str, Any]) -> "Destination":
    """`flags` has the keys of OPTIONS_HELP."""
    from hipwright.index.destination import Destination

    place, url, rocm = folder_or_address(flag, value), flags["url"], flags["rocm"]
    results = [existing_file("--smoke", each) for each in flags["smoke"] or []]
    is_server = isinstance(place, str)
    if url:
        _address("--url", url, ("https", "http") if is_server else ("https", "http", "file"))
    if rocm and not re.fullmatch(r"[0-9]{1,3}\.[0-9]{1,3}", rocm):
        raise BadInput(f"--rocm takes a version of two numbers, such as 6.4, not '{rocm}'")
    if results and is_server:
        raise BadInput("a server has no page to show --smoke on", "Publish to a folder.")
    wait = count("--wait", flags["wait"]) or _WAIT_SECONDS
    return Destination(place, url, rocm, results, wait, flags["empty_index"])


def _show(report: Report, published: "Iterable[Published]") -> None:
    from hipwright.index.commands import by_command, install_commands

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
        commands = install_commands(group)
        report.data["install"] += map(vars, commands)
        for pythons, one in by_command(commands):
            report.show(f"\nInstall with Python {', '.join(pythons)}:\n  {one.pip}\n  {one.uv}")


@task(
    {
        "wheel": "The paths of the wheels.",
        "to": "A folder for static indexes, or a server's upload address.",
        **OPTIONS_HELP,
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
    wait: str | None = None,
    empty_index: bool = False,
    json: bool = False,
) -> None:
    """Verify wheels, and put them in an index that pip and uv install from."""
    flags = dict(locals())
    with reporting(json, index_url=None, wheels=[], install=[]) as report:
        from hipwright.cli.progress import PlainObserver

        paths = [existing_file("--wheel", each) for each in wheel or [""]]
        to = required("--to", to, "Give a folder, or a server's upload address.")
        destination, observer = destination_from("--to", to, flags), PlainObserver()
        _show(report, destination.publish(destination.examine(paths, observer), observer))
