"""Precompiled headers and the shared host pass, with the real g++ and hipcc."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from same_product import differences
from support import TEST_TOOLCHAIN, TOP, commit

pytestmark = pytest.mark.rocm

# Only a large header is worth precompiling.
COMMON = (
    "#pragma once\n#define FACTOR 3\nconstexpr char first_file[] = __BASE_FILE__;\n"
    "template <class T> T scaled(T x) { return x * FACTOR; }\n" + ";".ljust(999) * 4000 + "\n"
)
INCLUDE = "#include <aten/Common.h>\n"
KERNEL = "#include <cuda_runtime.h>\n{}__global__ void k{}(float* p) {{ *p = *p * FACTOR; }}\n"
SOURCES = {
    "aten/Common.h": COMMON,
    **{f"aten/cpu/Many{n}.cpp": f"{INCLUDE}int f{n}() {{ return scaled({n}); }}" for n in range(8)},
    **{f"aten/cuda/Many{n}.cu": KERNEL.format(INCLUDE, n) for n in range(3)},
    # With a precompiled header, the first file is that header.
    "aten/cpu/ManyOdd.cpp": INCLUDE + "static_assert(sizeof first_file == sizeof __FILE__);",
}


def test_speedups_change_neither_the_product_nor_what_the_cache_knows(build, project, tmp_path):
    commit(project.repo, SOURCES)

    def many(*flags, **keys):
        return build("--only", "Many*", "--jobs", "1", *flags, **keys).ok()

    fast = many()
    passes = fast.journal("passes")
    assert passes["Many7.cpp"] == {"whole": "precompiled"}
    assert passes["Many2.hip"] == {"device": "precompiled", "host": "precompiled"}
    assert passes["ManyOdd.cpp"] == {"whole": "fell back"}
    assert not list(fast.tree.parent.rglob("*.[gp]ch"))
    assert list(fast.tree.parent.glob("*/huge-pages.so"))
    kept = [Path(shutil.copy(path, tmp_path)) for path in fast.json["objects"]]

    events = json.loads(Path(fast.json["timeline"]).read_text())["traceEvents"]
    assert {"compile", "aten/hip/Many0.hip"} <= {
        event["name"] for event in events if event["ph"] == "X"
    }
    assert len(fast.json["slowest"]) == 5

    shutil.rmtree(fast.tree.parent)
    assert set(many().jobs.values()) == {True}

    plain = many("--no-speedups")
    assert list(plain.journal("passes").values()) == [{"whole": "plain"}] * 12
    for ours, theirs in zip(kept, plain.json["objects"], strict=True):
        assert differences(ours, Path(theirs)) == []

    other = build("--only", "Many2.*", gfx="gfx900").ok()
    assert other.journal("passes") == {"Many2.cpp": {}, "Many2.hip": {"device": "plain"}}
    assert differences(*(Path(tmp_path, "torch_hip_generated_Many2.hip.o"), *hip_objects(other)))

    commit(project.repo, {"aten/Common.h": COMMON.replace("FACTOR 3", "FACTOR 4")})
    assert build("--only", "Many2.*").ok().jobs == {"Many2.cpp": False, "Many2.hip": False}


def test_a_header_on_top_of_another_keeps_the_files_of_both_as_inputs(build, project):
    more = "#pragma once\nconstexpr char more_file[] = __BASE_FILE__;\n" + ";".ljust(999) * 1500
    use = INCLUDE + "#include <aten/More.h>\nconst char* files{}[] = {{first_file, more_file}};\n"
    users = {f"aten/cpu/ManyMore{n}.cpp": use.format(n) for n in range(4)}
    commit(project.repo, {**SOURCES, **users, "aten/More.h": more})

    def many():
        clang = {"CC": "clang-15", "CXX": "clang++-15"}
        return build("--only", "Many*.cpp", "--jobs", "1", environment=clang).ok()

    made = [Path(path).read_bytes() for path in many().json["objects"] if "ManyMore" in path]
    assert max(len(set(re.findall(rb"\w+-whole\.h", content))) for content in made) == 2

    def compiled():
        return {name for name, is_cached in many().jobs.items() if not is_cached}

    commit(project.repo, {"aten/More.h": more + "int more();"})
    assert compiled() == {Path(user).name for user in users}
    commit(project.repo, {"aten/Common.h": COMMON + "int common();"})
    assert len(compiled()) == 13


def hip_objects(result):
    return [Path(path) for path in result.json["objects"] if path.endswith(".hip.o")]


@pytest.mark.usefixtures("warm_cache")
def test_the_benchmark_runs_and_compares_the_products(build, project):
    build("--until", "package").ok()
    flags = ["--pin", project.pin(TEST_TOOLCHAIN), "--sample", "1"]
    argv = [sys.executable, TOP / "scripts/bench_build.py", *flags]
    found = json.loads(subprocess.run(argv, stdout=subprocess.PIPE, check=True).stdout)
    assert found["differences"] == []
    assert found["groups"]["HIP"]["files"] == 2
    assert found["cases"].keys() >= {"cold", "cold, quick", "further target", "nothing changed"}


def test_a_benchmark_that_fails_keeps_the_log_with_the_cause(project, rocm_home):
    commit(project.repo, {"tools/amd_build/build_amd.py": "import no_such_module\n"})
    argv = [sys.executable, TOP / "scripts/bench_build.py", "--pin", project.pin(TEST_TOOLCHAIN)]
    ended = subprocess.run(argv, capture_output=True, text=True, check=False)
    [log] = rocm_home.glob("logs/*-benchmark-*/build.log")
    assert ended.returncode == 1
    assert f"log: {log}" in ended.stderr
    assert "no_such_module" in log.read_text()


def test_clang_compiles_a_c_file_that_is_given_the_standard_of_cxx(build, project):
    """As PyTorch gives HIP's flags to the C files of its bindings."""
    rules = "enable_language(C)\nadd_library(c_part c.c)\n"
    rules += "target_compile_options(c_part PRIVATE -std=c++17)\n"
    lists = (project.repo / "CMakeLists.txt").read_text() + rules
    commit(project.repo, {"CMakeLists.txt": lists, "c.c": "int c;\n"})
    built = build("--only", "c.c", environment={"CC": "clang-15", "CXX": "clang++-15"}).ok()
    assert len(built.json["objects"]) == 1


def test_clang_keeps_parallel_regions_and_skips_its_slow_pass_over_them(build, project):
    """Only that pass removes a region that does nothing."""
    rules = "add_library(regions regions.cpp)\n"
    rules += "target_compile_options(regions PRIVATE -O2 -fopenmp=libomp)\n"
    lists = (project.repo / "CMakeLists.txt").read_text() + rules
    source = "void f() {\n#pragma omp parallel\n{}\n}\n"
    commit(project.repo, {"CMakeLists.txt": lists, "regions.cpp": source})

    def starts_threads(*flags):
        clang = {"CC": "clang-15", "CXX": "clang++-15"}
        [made] = build("--only", "regions.cpp", *flags, environment=clang).ok().json["objects"]
        return b"__kmpc_fork_call" in Path(made).read_bytes()

    assert starts_threads() is True
    assert starts_threads("--no-speedups") is False
