"""The licences of the toolchain's packages that a wheel has files of."""

import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

from hipwright.runner import Runner
from hipwright.toolchain.base import Mount, View

FOLDER = "licenses/debian"


def add_licences(
    runner: Runner, view: View, info: Path, files: Collection[str]
) -> tuple[list[dict[str, Any]], list[str]]:
    """Copy them into a .dist-info folder. Returns the packages, and the files that none owns.

    `files` are real paths in the toolchain, or the names of libraries.
    """
    view, listing = view.adding(Mount(info, "info")), info / "files.json"
    listing.write_text(json.dumps(list(files)))
    command = view.script("debian_packages.py", view.path(listing), view.path(info / FOLDER))
    packages = json.loads(runner.answer(command, "collecting licences"))
    listing.unlink()
    owned = {name for each in packages for name in each.pop("files")}
    for each in packages:
        each["licence_file"] = f"{FOLDER}/{each['name']}.copyright"
        each["licences"] = each["licences"] or [f"See {each['licence_file']}"]
    return packages, sorted(set(files) - owned)
