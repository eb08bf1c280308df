"""From the words of --with to all the packages of a build, each after those that it needs."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from hipwright.errors import BadInput, unknown
from hipwright.files import user_path
from hipwright.recipe.catalog import COMPANIONS
from hipwright.recipe.package import TORCH, PackageRecipe, is_path, load_package
from hipwright.recipe.pin import Pin
from hipwright.recipe.pyproject import read_python_project


def _words(values: Iterable[str]) -> Iterator[str]:
    for value in values:
        is_one = is_path(value) and os.path.exists(user_path(value))
        yield from [value] if is_one else (each.strip() for each in re.split("[,;]", value))


def _find(pin: Pin, word: str) -> Path:
    """A name that the pin lists, a recipe's name or path, or a project's folder."""
    if (name := word.lower().removeprefix(TORCH)) in pin.companions:
        return pin.companions[name]
    if word in COMPANIONS.entries() or word.lower().endswith(COMPANIONS.suffixes):
        return COMPANIONS.find(word)
    if word and os.path.isdir(folder := user_path(word)):
        return folder
    if is_path(word):
        hint = "Give a project's folder, or a recipe whose name ends in .yaml."
        raise BadInput(f"there is no folder {user_path(word)}", hint)
    if pin.companions:
        raise unknown(f"companion of pin {pin.name}", word, pin.companions)
    raise BadInput(
        f"pin {pin.name} lists no companion '{word}'",
        "Give the path of a recipe or of a project's folder, or add it to the pin's 'companions'.",
    )


def _check(package: PackageRecipe, pin: Pin) -> None:
    if package.source.folder:
        folder = Path(package.source.folder, package.subdirectory)
        if not package.is_library:
            read_python_project(folder)
        elif not (folder / "CMakeLists.txt").is_file():
            raise BadInput(f"{folder} is no CMake project: it has no CMakeLists.txt")
    if pin.version:
        package.require_fit(pin.version)


class _Choice:
    def __init__(self, pin: Pin, values: Iterable[str]) -> None:
        self._pin = pin
        self._known = {TORCH: PackageRecipe.of_pin(pin)}
        for path in (*pin.needs, *(_find(pin, word) for word in _words(values))):
            package = load_package(path)
            rival = self._known.get(package.name, package)
            if path.is_dir() and rival.source.folder not in (None, package.source.folder):
                raise BadInput(
                    f"{rival.source.folder} and {path} are both called {package.name}",
                    "Give one of them another 'name' under [tool.hipwright] in its pyproject.toml.",
                )
            if path in pin.needs and not package.is_library:
                raise BadInput(f"pin {pin.name} needs {package.name}, which is no CMake library")
            self._known[package.name] = package
        self._under_all = [each.name for each in self._known.values() if each.is_library]
        self.ordered: dict[str, PackageRecipe] = {}
        for name in list(self._known):
            self._add(name, ())

    def _named(self, word: str) -> str:
        """What the user has asked for wins over a recipe of the same name that another needs."""
        if word in self._known:
            return word
        package = load_package(_find(self._pin, word))
        return self._known.setdefault(package.name, package).name

    def _add(self, name: str, chain: tuple[str, ...]) -> None:
        if name in chain:
            circle = " -> ".join((*chain[chain.index(name) :], name))
            raise BadInput(f"packages need each other in a circle: {circle}")
        if name in self.ordered:
            return
        package = self._known[name]
        direct = [] if package.is_library else self._under_all + [TORCH] * bool(package.torch)
        direct += map(self._named, package.needs)
        for each in direct:
            self._add(each, (*chain, name))
            if package.is_library and not self._known[each].is_library:
                raise BadInput(f"{name} is a CMake library, so it cannot need the wheel {each}")
        _check(package, self._pin)
        every = {*direct, *(other for each in direct for other in self.ordered[each].needs)}
        needs = tuple(each for each in self.ordered if each in every)
        self.ordered[name] = package.model_copy(update={"needs": needs})


def choose_packages(pin: Pin, values: Iterable[str]) -> tuple[PackageRecipe, ...]:
    """torch is among them. Every wheel needs the libraries that the pin or the values name."""
    return tuple(_Choice(pin, values).ordered.values())
