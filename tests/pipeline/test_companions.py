"""A small companion, built against the small project with the real hipcc."""

import re
import subprocess
import zipfile
from pathlib import Path

import pytest
import yaml
from support import HIPWRIGHT, commit

from hipwright.recipe.catalog import COMPANIONS
from hipwright.recipe.package import load_package
from hipwright.wheels.manifest import read_manifest

SETUP = """
import os, subprocess, torch
from setuptools import Extension, setup

subprocess.check_call([os.environ["PYTORCH_NVCC"], "-fPIC", "-c", "k.hip", "-o", "k.o"])
print("[3/3] Cythonizing m.pyx\\n[2/2] cc -c m.c")
libraries = ["amdhip64", "lzo2", ":libnuma.so.1"]
module = Extension("sight._C", ["m.c"], extra_objects=["k.o"], libraries=libraries)
setup(name="sight", version="0.1", packages=["sight"], install_requires=["torch"], ext_modules=[module])
"""  # noqa: E501
SOURCE = {
    "setup.py": SETUP,
    "sight.egg-info/SOURCES.txt": "setup.py\n",
    "k.hip": "#include <hip/hip_runtime.h>\n__global__ void k(int* p) { *p = 1; }\n",
    "m.c": "#include <lzo/lzoconf.h>\nunsigned lzo(void) { return lzo_version(); }\n"
    "int numa_available(void);\nint numa(void) { return numa_available(); }\n",
    "sight/__init__.py": "import ctypes, importlib.util\n"
    "lzo = ctypes.CDLL(importlib.util.find_spec('sight._C').origin).lzo\n",
}


@pytest.fixture
def recipe(tmp_path):
    source = {"git": "sight", "commit": commit(tmp_path / "sight", SOURCE)}

    def save(**keys):
        content = {"name": "sight", "package": "sight", "version": "0.1", "source": source}
        content |= {"torch": "==0.3.*", "debian_packages": ["liblzo2-dev"]}
        content |= {"check": "import torch, sight; assert sight.lzo()", **keys}
        (tmp_path / "sight.yaml").write_text(yaml.safe_dump(content))
        return tmp_path / "sight.yaml"

    return save


@pytest.mark.rocm
def test_a_companion_is_built_for_the_same_target_and_needs_that_very_torch(build, recipe):
    result = build("--with", recipe()).ok()
    _, wheel = map(Path, result.json["wheels"])
    assert wheel.name.startswith("sight-0.1+rocm5.2.gfx906.1-")
    assert result.json["builds"][0]["companions"][0]["checked"]["code_objects"] == {"gfx906": 1}
    assert result.jobs["k.hip"] is False
    assert result.jobs["m.c"] is False
    assert re.findall(r"compile: (\d/\d)", result.err.partition("companion sight")[2]) == ["2/2"]
    assert list(read_manifest(wheel).bundled) == ["liblzo2.so.2", "libnuma.so.1"]
    with zipfile.ZipFile(wheel) as archive:
        metadata = archive.read("sight-0.1+rocm5.2.gfx906.1.dist-info/METADATA").decode()
    requirements = [line for line in metadata.splitlines() if line.startswith("Requires-Dist")]
    assert requirements == ["Requires-Dist: torch==0.3.0a0+rocm5.2.gfx906.1"]
    script = "import sight; print(open('/proc/self/maps').read())"
    loaded = subprocess.check_output([*HIPWRIGHT, "run", "--", "python", "-c", script], text=True)
    assert len(set(re.findall(r"/\S*libnuma\S*", loaded))) == 1

    assert build("--with", recipe()).ok().ran == []
    failed = build("--with", recipe(check="assert 0, 'wrong numbers'"))
    assert failed.status == 1
    assert "wrong numbers" in failed.err
    assert not wheel.exists()
    assert list(wheel.parent.glob("*.rejected")) == [wheel.with_suffix(".rejected")]
    assert build("--with", recipe()).ok().ran == ["package", "verify"]
    assert list(wheel.parent.glob("*.rejected")) == []


@pytest.mark.rocm
@pytest.mark.usefixtures("warm_cache")
def test_a_companion_misses_the_cache_on_what_hipcc_takes_from_variables(build, cli, recipe):
    def packaged(gfx, **keys):
        return build("--with", recipe(**keys), "--until", "package", gfx=gfx).ok()

    packaged("gfx906")
    _, other = packaged("gfx803").json["wheels"]
    found = cli("verify", "--wheel", other, "--gfx", "gfx803", "--json").ok().json
    assert found["code_objects"] == {"gfx803": 1}
    flagged = packaged("gfx906", environment={"HIPCC_COMPILE_FLAGS_APPEND": "-O1"})
    assert flagged.jobs["k.hip"] is False
    assert flagged.jobs["m.c"] is True


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        (["--pin", "2.6.0-debian", "--with", "visoin"], "'vision'"),
        (["--pin", "2.9.1", "--with", "vision-0.21-debian"], "needs torch ==2.6.*"),
        (["--pin", "1.1.0a", "--with", "vision"], "lists no companion"),
        (["--pin", "2.6.0-debian", "--with", "vision", "--only", "x"], "needs a torch wheel"),
    ],
)
def test_a_companion_that_does_not_fit_is_refused_before_any_work(cli, home, flags, advice):
    result = cli("build", "--gfx", "gfx906", *flags)
    assert result.status == 2
    assert advice in result.err
    assert not home.exists()


def test_the_bundled_companions_load_and_their_checks_are_python(cli):
    for name in COMPANIONS.entries():
        compile(load_package(COMPANIONS.find(name)).check, name, "exec")
    flags = ["--pin", "2.6.0-debian", "--gfx", "gfx906", "--with", "torchvision, audio,cupy"]
    planned = cli("build", *flags, "--plan", "--json").ok().json["companions"]
    assert planned == ["torchvision 0.21.0", "torchaudio 2.6.0", "cupy 13.6.0"]
