"""A user's own project: which of its files are source, and the recipe that they imply."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hipwright.recipe.pyproject import read_python_project, releases_of_torch, stated_requirements

ANY_TORCH = ">=0"
_CAN_NAME_TORCH = (".py", ".toml", ".cfg", ".txt", ".cmake", ".build")
_KERNELS = (".cu", ".hip")


def not_source(folder: Path) -> list[str]:
    """The folders at its top that earlier builds and Python environments have left."""
    marks = ("*/pyvenv.cfg", "*/conda-meta", "*/torch-*+rocm*.whl")
    return ["build", "dist", *(each.parent.name for mark in marks for each in folder.glob(mark))]


def _files(folder: Path) -> Iterator[Path]:
    skipped = {folder / name for name in not_source(folder)}
    for parent, folders, names in os.walk(folder):
        folders[:] = [e for e in folders if e[0] != "." and Path(parent, e) not in skipped]
        yield from (Path(parent, name) for name in names)


def _names_torch(file: Path) -> bool:
    is_read = file.suffix in _CAN_NAME_TORCH and file.is_file()
    return is_read and bool(re.search(rb"(?i)\btorch\b", file.read_bytes()))


def recipe_of_folder(folder: Path) -> dict[str, Any]:
    """The keys of a recipe. Those under [tool.hipwright] win."""
    project, files = read_python_project(folder), list(_files(folder))
    name = re.sub(r"[^a-z0-9_.+-]+", "-", (project.project.name or folder.name).lower())
    content: dict[str, Any] = {"name": name.strip("_.+-") or "project"}
    if project.project.version:
        content["version"] = project.project.version.partition("+")[0]
    # Many projects import torch while they build, and do not list it.
    if any(map(_names_torch, files)):
        content["torch"] = releases_of_torch(stated_requirements(folder, project)) or ANY_TORCH
    if not any(each.suffix in _KERNELS for each in files):
        content["no_gpu_code"] = "Its source has no CUDA or HIP file."
    content |= project.tool.hipwright | {"source": {"folder": str(folder)}}
    if isinstance(variables := content.setdefault("environment", {}), dict):
        # By a common convention, this has a setup.py build its kernels with no GPU present.
        variables.setdefault("FORCE_CUDA", "1")
    return content
