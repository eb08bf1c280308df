import os

import msgpack
import pytest
from support import write

from hipwright.errors import MachineLacks
from hipwright.toolchain.mends import known_mends, mend, mended_environment

(MIOPEN,) = (each for each in known_mends() if each.name == "miopen-compilers")
BROKEN = b"\0".join([b"\x7fELF", *(each.before for each in MIOPEN.edits), b"end"])


def root_with(folder, library=BROKEN, version="6.4.3+dfsg-1+b1"):
    status = f"Package: libmiopen1\nStatus: install ok installed\nVersion: {version}\n\n"
    status += "Package: other\nVersion: 6.4.3+dfsg-1\n"
    return write(folder / "root", {"var/lib/dpkg/status": status, MIOPEN.file: library})


def test_miopen_is_mended_once_and_keeps_its_size_and_time(runner, tmp_path):
    file = root_with(tmp_path) / MIOPEN.file
    os.utime(file, (5, 5))
    os.link(file, tmp_path / "in another toolchain")
    mend(runner, tmp_path / "root")
    mend(runner, tmp_path / "root")
    _, compiler, flags, _ = file.read_bytes().split(b"\0")
    assert compiler.strip() == b"/usr/bin/clang-21"
    assert flags.split() == [b"-x", b"hip", b"-D__HIP_PLATFORM_AMD__=1", b"-DUSE_PROF_API=1"]
    assert (file.stat().st_size, file.stat().st_mtime) == (len(BROKEN), 5)
    assert (tmp_path / "in another toolchain").read_bytes() == BROKEN
    assert len(runner.observer.lines) == 1
    assert mended_environment(tmp_path / "root") == {
        "MIOPEN_DEBUG_GCN_ASM_KERNELS": "0",
        "MIOPEN_DEBUG_AMD_ROCM_METADATA_ENFORCE": "1",
    }


def test_another_version_is_left_alone(runner, tmp_path):
    mend(runner, root := root_with(tmp_path, version="7.2.4+dfsg-1"))
    assert (root / MIOPEN.file).read_bytes() == BROKEN
    assert mended_environment(root) == {}


@pytest.mark.parametrize("library", [MIOPEN.edits[0].before, BROKEN * 2], ids=["none", "two"])
def test_an_edit_that_does_not_find_its_text_once_changes_nothing(runner, tmp_path, library):
    with pytest.raises(MachineLacks, match=r"mend miopen-compilers expects .* not [02] times"):
        mend(runner, root := root_with(tmp_path, library))
    assert (root / MIOPEN.file).read_bytes() == library


def test_gfx803_loses_the_row_of_rocblas_that_has_its_assembly_kernels(runner, tmp_path):
    def index(processor):
        card = {"type": "AMDGPU", "value": {"type": "Processor", "value": processor}}
        return {"rows": [{"predicate": card, "library": "SS_gfx803"}, {"library": "SS_fallback"}]}

    (rocblas,) = (each for each in known_mends() if each.package == "librocblas4")
    status = "Package: librocblas4\nVersion: 6.4.4-4\n"
    files = {"var/lib/dpkg/status": status, rocblas.file: msgpack.packb(index("gfx803"))}
    mend(runner, root := write(tmp_path / "root", files))
    assert msgpack.unpackb((root / rocblas.file).read_bytes()) == index("gfx900")


def test_no_edit_is_longer_than_what_it_replaces():
    edits = [edit for each in known_mends() for edit in each.edits]
    assert [len(each.after) for each in edits] == [len(each.before) for each in edits]
