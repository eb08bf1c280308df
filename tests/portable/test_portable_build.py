"""Portable wheels of the small project, built with the real hipcc and installed with no ROCm."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml
from support import HIPWRIGHT, TEST_TOOLCHAIN, commit, replace_in

from hipwright import process
from hipwright.cluster.matrix import plan_cells
from hipwright.compile.jobs import Jobs
from hipwright.pipeline.plan import Options
from hipwright.portable.python import version_named
from hipwright.wheels.manifest import read_manifest, requirements_of

# As in PyTorch, CMake makes a module that sees Python.h, and setup.py gives it another name.
BINDINGS = """
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
add_library(bindings MODULE bindings.cpp)
target_include_directories(bindings SYSTEM PRIVATE ${Python_INCLUDE_DIRS})
install(FILES $<TARGET_FILE:bindings> DESTINATION lib RENAME renamed.so)
"""
USER = "add_executable(user user.cpp)\ntarget_link_libraries(user bindings)\n"
SOURCE = '#include <Python.h>\nextern "C" int minor() { return PY_MINOR_VERSION; }\n'
COMPANION = {
    "setup.py": "import torch, setuptools as s\n"
    "s.setup(name='sight', packages=['sight'], ext_modules=[s.Extension('sight._C', ['m.c'])])\n",
    "m.c": "#include <Python.h>\nint minor(void) { return PY_MINOR_VERSION; }\n",
    "sight/__init__.py": "import ctypes, importlib.util\n"
    "minor = ctypes.CDLL(importlib.util.find_spec('sight._C').origin).minor()\n",
}
ON_BASE = """
import shutil, sight, torch
assert not shutil.which("hipcc") and not shutil.which("cc")
print(sight.minor, *{line.split()[-1] for line in open("/proc/self/maps") if "amdhip" in line})
"""


@pytest.fixture
def companion(tmp_path):
    source = {"git": "sight", "commit": commit(tmp_path / "sight", COMPANION)}
    content = {"name": "sight", "package": "sight", "version": "0.1", "source": source}
    content |= {"torch": "==0.3.*", "no_gpu_code": "It has no kernel."}
    content |= {"check": "import sight, sys; assert sight.minor == sys.version_info.minor"}
    (tmp_path / "sight.yaml").write_text(yaml.safe_dump(content))
    return tmp_path / "sight.yaml"


def jobs_of(result):
    journal = Path(result.json["log"]).with_name("jobs.jsonl")
    lines = journal.read_text().splitlines() if journal.exists() else []
    return list(map(json.loads, lines))


def sources_of(result):
    return [job["source"] for job in jobs_of(result)]


def minor_of_bindings(wheel, folder):
    with zipfile.ZipFile(wheel) as archive:
        library = archive.extract("torch/lib/renamed.so", folder)
    code = f"import ctypes; print(ctypes.CDLL({library!r}).minor())"
    return int(subprocess.check_output([sys.executable, "-c", code]))


@pytest.mark.rocm
@pytest.mark.usefixtures("warm_cache")
def test_each_python_gets_wheels_that_need_only_the_runtime(build, project, companion, tmp_path):
    listing = (project.repo / "CMakeLists.txt").read_text() + BINDINGS
    commit(project.repo, {"CMakeLists.txt": listing, "bindings.cpp": SOURCE})
    flags = ("--python", "3.11", "--python", "3.12", "--with", companion)
    result = build(*flags).ok()
    own, _, other, _, runtime = wheels = list(map(Path, result.json["wheels"]))
    tags = [wheel.stem.split("-", 2)[2].removesuffix("-manylinux_2_35_x86_64") for wheel in wheels]
    assert tags == ["cp311-cp311"] * 2 + ["cp312-cp312"] * 2 + ["py3-none"]
    assert f"hipwright-rocm=={read_manifest(runtime).version}" in requirements_of(other)
    assert [minor_of_bindings(wheel, tmp_path / wheel.name) for wheel in (own, other)] == [11, 12]
    sources = sources_of(result)
    assert {source for source in sources if sources.count(source) > 1} == {"bindings.cpp", "m.c"}
    assert all("checked" in python for python in result.json["builds"][0]["pythons"])

    packages = {package.name: package for package in read_manifest(runtime).packages}
    assert "Expat" in packages["libamdhip64-5"].licences
    with zipfile.ZipFile(runtime) as archive:
        licences = [name for name in archive.namelist() if name.endswith(".copyright")]
    assert len(licences) == len(packages)
    assert "libzstd1" in [package.name for package in read_manifest(own).packages]

    minor, hip = subprocess.check_output([*HIPWRIGHT, "run", "--", "python", "-c", ON_BASE]).split()
    assert minor == b"12"
    assert b"/hipwright_rocm/lib/" in hip

    assert build(*flags).ok().ran == []
    assert build("--until", "package").ok().ran == []

    replace_in(companion, "minor ==", "minor !=")
    failed = build(*flags)
    assert failed.status == 1
    assert failed.json["error"]["message"][:7] == "sight: "
    assert list(map(Path, failed.json["wheels"])) == [own, other, runtime]


@pytest.mark.rocm
@pytest.mark.parametrize("is_linked_to", [False, True])
@pytest.mark.usefixtures("warm_cache")
def test_the_toolchains_own_bindings_wait_until_a_wheel_needs_them(
    build, project, tmp_path, is_linked_to
):
    listing = (project.repo / "CMakeLists.txt").read_text() + BINDINGS.replace("MODULE", "SHARED")
    files = {"bindings.cpp": SOURCE, "user.cpp": "int main() {}\n"}
    if is_linked_to:
        listing += USER
    commit(project.repo, {"CMakeLists.txt": listing, **files})

    def built(*flags):
        result = build("--no-simulate", *flags).ok()
        wheel = Path(result.json["wheels"][0])
        return sources_of(result).count("bindings.cpp"), minor_of_bindings(wheel, tmp_path)

    assert built("--python", "3.12") == (2 if is_linked_to else 1, 12)
    assert build("--no-simulate", "--python", "3.12").ok().ran == []
    assert built() == (0 if is_linked_to else 1, 11)


@pytest.mark.rocm
@pytest.mark.usefixtures("warm_cache")
def test_further_pythons_share_the_files_that_read_no_header_of_theirs(build, project, tmp_path):
    listing = (project.repo / "CMakeLists.txt").read_text()
    listing += BINDINGS.replace("bindings.cpp", "bindings.cpp plain.cpp")
    files = {"bindings.cpp": SOURCE, "plain.cpp": "int plain() { return 1; }\n"}
    commit(project.repo, {"CMakeLists.txt": listing, **files})
    build("--python", "3.12", "--until", "package").ok()
    result = build("--python", "3.13", "--until", "package").ok()
    assert minor_of_bindings(result.json["wheels"][0], tmp_path) == 13
    cached = {job["source"]: job["cached"] for job in jobs_of(result)}
    assert cached == {"bindings.cpp": False, "plain.cpp": True}


@pytest.mark.rocm
def test_the_runtime_takes_all_that_clang_needs_for_an_optimised_hip_kernel(in_toolchain):
    listed = process.capture(in_toolchain.view.script("rocm_files.py", "gfx906"))
    survey = json.loads(listed.text)
    assert "sysroot/usr/include/x86_64-linux-gnu/bits/stdio.h" in survey["data"]
    assert "sysroot/usr/share/hip/version" in survey["data"]
    assert {"llvm/bin/lld", "llvm/bin/llvm-objcopy"} <= set(survey["compiler"])
    for_extensions = set(survey["development"])
    assert "sysroot/usr/include/x86_64-linux-gnu/bits/pthread_stack_min.h" in for_extensions
    assert "include/hip/hip_runtime.h" in for_extensions
    assert survey["development"]["sysroot/usr/lib/crtbeginS.o"].startswith("/usr/lib/gcc/")


@pytest.mark.rocm
def test_runtime_alone_names_its_packages_and_their_licences(cli, project, rocm_home):
    flags = ("--pin", project.pin(TEST_TOOLCHAIN), "--gfx", "gfx803", "--out", "out", "--json")
    (wheel,) = map(Path, cli("runtime", *flags).ok().json["wheels"])
    assert wheel.parent.name == "out"
    assert read_manifest(wheel).targets == ["gfx803"]
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        sbom = json.loads(archive.read(next(name for name in names if name.endswith(".cdx.json"))))
    assert "hipwright_rocm/lib/libamdhip64.so.5" in names
    assert "hipwright_rocm/lib/libhipwright_flush.so" in names
    assert "hipwright_rocm/guard/process.py" in names
    assert sbom["components"]
    assert all(component["version"] and component["licenses"] for component in sbom["components"])


@pytest.mark.parametrize("text", ["3.12", "3.12.4", "cp312", "python3.12", " 3.12"])
def test_version_is_read_as_people_write_it(text):
    assert version_named(text) == "3.12"


def test_python_can_be_named_by_its_path_or_environment():
    own = "{}.{}".format(*sys.version_info)
    assert version_named(sys.executable) == version_named(sys.prefix) == own


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        (["--python", "3.14"], "Its Pythons are 3.10, 3.11, 3.12, 3.13."),
        (["--python", "3.9"], "no portable wheel for Python 3.9"),
        (["--python", "nowhere"], "there is no program"),
        (["--python", "/bin/true"], "is not CPython 3"),
        (["--python", "3.12", "--until", "compile"], "--python needs a torch wheel"),
    ],
)
def test_python_that_cannot_be_served_is_bad_input(cli, flags, advice):
    result = cli("build", "--pin", "2.6.0-debian", "--gfx", "gfx906", "--plan", *flags)
    assert result.status == 2
    assert advice in result.err


def test_plan_says_what_the_wheel_will_need(cli):
    plan = ("build", "--pin", "2.6.0-debian", "--gfx", "gfx906", "--plan")
    assert "Python 3.13, and glibc 2.43 or later" in cli(*plan).ok().out
    needs = cli(*plan, "--python", "3.11", "--json").ok().json["needs"]
    assert needs == {"python": "3.11", "glibc": "2.35", "rocm": False}


def test_cell_of_a_matrix_takes_the_pythons_that_its_pin_has(tmp_path):
    file = tmp_path / "matrix.yaml"
    file.write_text("pins: [2.6.0-debian]\ngfx: [gfx906]\npython: [3.10, 3.14]\n")
    (cell,) = plan_cells(file, Options(jobs=Jobs(1, "a test")))
    assert cell.plan.pythons == ("3.10",)
