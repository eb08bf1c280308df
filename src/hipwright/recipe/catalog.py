"""Finding pins, toolchains and patches by name or by path."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from hipwright.errors import BadInput, unknown
from hipwright.files import user_path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the folders inside the package. A clone has them at its top.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]
_YAML = (".yaml", ".yml")


@dataclass(frozen=True)
class Catalog:
    what: str
    folder: str
    suffixes: tuple[str, ...] = _YAML
    other_choices: tuple[str, ...] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)

    def _files(self, top: Path) -> dict[str, Path]:
        files = sorted((top / self.folder).glob("[!.]*"))
        return {file.stem: file for file in files if file.suffix.lower() in self.suffixes}

    def entries(self) -> dict[str, Path]:
        """The bundled files and those under the current folder, which win on a name clash."""
        return {name: file.resolve() for name, file in self._unresolved().items()}

    def _unresolved(self) -> dict[str, Path]:
        return self._files(BUNDLED) | self._files(Path.cwd())

    def find(self, reference: str, named_in: Path | None = None) -> Path:
        """The file that a name or a path stands for.

        A path is relative to the file that names it, or else to the current folder.
        """
        return self._find(reference, named_in, self._unresolved)

    def find_all(self, references: Iterable[object], named_in: Path) -> list[Path]:
        listing = cache(self._unresolved)
        return [self._find(str(reference), named_in, listing) for reference in references]

    def _find(
        self, reference: str, named_in: Path | None, listing: Callable[[], dict[str, Path]]
    ) -> Path:
        reference = self.aliases.get(reference, reference)
        if "/" in reference or reference.lower().endswith(self.suffixes):
            path = user_path(reference, named_in.parent if named_in else None)
            if not path.is_file():
                raise BadInput(f"there is no {self.what} file {path}")
            return path
        entries = listing()
        if reference in entries and entries[reference].resolve() == named_in:
            # A local pin can extend the bundled one whose name it takes.
            entries = entries | self._files(BUNDLED)
        if reference not in entries:
            raise unknown(self.what, reference, [*entries, *self.aliases, *self.other_choices])
        return entries[reference].resolve()


PINS = Catalog("pin", "pins")
TOOLCHAINS = Catalog(
    "toolchain",
    "pins/toolchains",
    other_choices=("container",),
    aliases={"rootfs": "debian-rocm6.4"},
)
BUILT_PACKAGES = Catalog("toolchain package", "pins/toolchains/packages")
PATCHES = Catalog("patch", "patches", (*_YAML, ".diff", ".patch"))
COMPANIONS = Catalog("companion", "pins/companions")
