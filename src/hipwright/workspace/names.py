"""The name and the place of everything that hipwright stores in a workspace."""

from enum import Enum, unique
from typing import Literal, get_args

Area = Literal[
    "trees",
    "cache",
    "records",
    "sources",
    "toolchains",
    "wheels",
    "runtimes",
    "bisect",
    "logs",
    "trusted",
    "locks",
]
"""A directory at the top of a workspace. `clean --what` takes these names."""
AREAS: tuple[Area, ...] = get_args(Area)
REVISIONS = ".hipwright-revisions.json"
"""The file of the revisions that were given out. It lies in no area, so `clean` leaves it."""


@unique
class Stored(Enum):
    """A kind of stored thing: its area, and its name there, in which `{}` stands for a key.

    Workspaces outlive releases, so a name never changes.
    """

    TREE = ("trees", "{}")
    """A package's source tree, with its build directory and their records."""
    JOB_RECORDS = ("records", "{}")
    """What each file of a build cost to compile."""
    ARCHIVE = ("sources", "{}")
    GIT_MIRROR = ("sources", "{}.git")
    BUILT_WHEELS = ("wheels", "{}")
    FETCHED_WHEELS = ("wheels", "fetched-{}")
    BISECT_STATE = ("bisect", "{}")
    CONSENT = ("trusted", "{}")

    SYSTEM = ("toolchains", "{}")
    """A root file system, or only the lock of an image that a container engine keeps."""
    TOOLCHAIN_RECIPE = ("toolchains", "recipe-{}.json")
    TOOLCHAIN_FACTS = ("toolchains", "probe-{}")
    LIBRARY_CHECKS = ("toolchains", "libraries-{}.json")
    DEBIAN_LAYER = ("toolchains", "debian-{}")
    PYTHON_ENVIRONMENT = ("toolchains", "python-{}")
    PYTHON_PACKAGES = ("toolchains", "packages-{}")
    CONDA_PYTHON = ("toolchains", "conda-python-{}")
    SIMULATOR = ("toolchains", "simulator-{}")
    JOURNAL_LIBRARY = ("toolchains", "journal-{}")
    RUNTIME_WHEEL = ("toolchains", "runtime-{}")
    GUARD = ("toolchains", "guard-{}")

    INSTALLED_WHEEL = ("runtimes", "wheel-{}")
    INTACT_WHEELS = ("runtimes", "intact")
    """A note for each wheel that was read whole and found sound."""
    HOME = ("runtimes", "user-{}")
    """The user's own files and packages under `run` and `shell`."""

    def __init__(self, area: Area, pattern: str) -> None:
        self.area = area
        self.pattern = pattern

    def matches(self, area: Area, name: str) -> bool:
        """Whether a name in an area has this kind's form."""
        start, _, end = self.pattern.partition("{}")
        return area == self.area and name.startswith(start) and name.endswith(end)
