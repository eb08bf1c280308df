"""Like PyTorch's: run CMake with the environment's settings, then package what it installed."""

import os
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup

ROOT = Path(__file__).resolve().parent
BUILD = ROOT / "build"
VERSION = os.environ.get("PYTORCH_BUILD_VERSION") or (ROOT / "version.txt").read_text().strip()

if not (BUILD / "CMakeCache.txt").exists():
    BUILD.mkdir(exist_ok=True)
    options = [f"-D{name}={value}" for name, value in os.environ.items() if name[:4] == "USE_"]
    options += [f"-DCMAKE_INSTALL_PREFIX={ROOT / 'torch'}", f"-DTORCH_BUILD_VERSION={VERSION}"]
    subprocess.check_call(["cmake", "-GNinja", *options, str(ROOT)], cwd=BUILD)
if "--cmake-only" in sys.argv:
    sys.exit()
subprocess.check_call(["cmake", "--build", ".", "--target", "install"], cwd=BUILD)

setup(
    name="torch",
    version=VERSION,
    packages=["torch"],
    package_data={"torch": ["lib/*.so"]},
    install_requires=["six"],
    ext_modules=[
        Extension(
            "torch._C",
            ["torch/csrc/module.c"],
            libraries=["torch_hip"],
            library_dirs=["torch/lib"],
        )
    ],
)
