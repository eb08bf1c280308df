from pathlib import Path

import pytest
from support import commit

from hipwright.wheels.manifest import read_manifest

CMAKE = """foreach(name USE_MAGMA USE_OPENMP USE_KINETO USE_MPI)
  option(${name} "" OFF)
endforeach()
set(USE_MAGMA OFF CACHE BOOL "" FORCE)
set(USE_OPENMP OFF)
set(USE_MPI ON)
function(elsewhere)
  set(USE_KINETO OFF)
endfunction()
elsewhere()
set(unused "$ENV{USE_NINJA}")
"""
ON = ["USE_MAGMA", "USE_OPENMP", "USE_KINETO", "USE_KINETOO", "USE_NINJA"]
FEATURES = dict.fromkeys(ON, True) | {"USE_MPI": False}


@pytest.mark.rocm
def test_what_cmake_drops_adds_or_does_not_know_is_told_and_recorded(package, build, project):
    commit(project.repo, {"parts/features.cmake": CMAKE})
    result = package(features=FEATURES)
    warnings = [
        "the pin sets USE_KINETOO, which this source does not know (did you mean USE_KINETO?)",
        "the pin turns USE_MAGMA on, but CMake turned it off",
        "the pin turns USE_MPI off, but CMake turned it on",
        "the pin turns USE_OPENMP on, but CMake turned it off",
    ]
    assert result.json["builds"][0]["feature_warnings"] == warnings
    before, _, after = result.err.partition("files to compile")
    assert all(each in before and each in after for each in warnings)
    manifest = read_manifest(Path(result.json["wheels"][0]))
    assert set(manifest.features_off) & set(FEATURES) == {"USE_MAGMA", "USE_OPENMP"}
    assert manifest.host_compiler["family"] == "gcc"

    strict = build("--strict-features", features=FEATURES)
    assert (strict.status, strict.json["error"]["message"]) == (1, "; ".join(warnings))
    assert strict.json["stages"][-1]["name"] == "configure"
