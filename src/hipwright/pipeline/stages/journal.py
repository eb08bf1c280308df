"""Having a build's programs list the files that they write and read in the tree."""

import shutil
from pathlib import Path

from hipwright.files import digest, replacing, sha256_of
from hipwright.inside import SCRIPTS
from hipwright.runner import Runner
from hipwright.source.outputs import journal_of
from hipwright.toolchain.base import Mount, View
from hipwright.toolchain.layers import layer
from hipwright.workspace.names import Stored

SOURCE = SCRIPTS / "journal.c"
COMPILE = 'exec ${CC:-cc} -O1 -shared -fPIC "$@" -ldl'


def _compiled(runner: Runner, view: View, key: str) -> Path:
    """The library, which is compiled once for all trees of a toolchain."""
    folder = runner.workspace.keep(
        Stored.JOURNAL_LIBRARY, digest(view.toolchain.identity(), key)[:12]
    )
    library = folder / "journal.so"

    def fill() -> None:
        inside = view.adding(Mount(folder, "journal"))
        arguments = [inside.path(SOURCE), "-o", inside.path(library)]
        runner.answer(inside.command("sh", "-c", COMPILE, "sh", *arguments), "the C compiler")

    layer(runner, folder, fill)
    return library


def keeping_journal(runner: Runner, view: View, tree: Path, compiler: str) -> View:
    """The view with the library that lists written files.

    `compiler` is a digest of the toolchain's, whose C library the result has to fit.
    """
    journal = journal_of(tree)
    key = digest(sha256_of(SOURCE), compiler)[:8]
    library = journal.with_name(f"journal-{key}.so")
    if not library.exists():
        with replacing(library) as partial:
            shutil.copyfile(_compiled(runner, view, key), partial)
    return view.adding(
        LD_PRELOAD=f"{view.path(library)} {view.environment.get('LD_PRELOAD', '')}".strip(),
        HIPWRIGHT_TREE=view.path(tree),
        HIPWRIGHT_WRITTEN=view.path(journal),
    )
