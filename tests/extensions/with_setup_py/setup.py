"""It takes its hipcc from the variable that torch.utils.cpp_extension reads."""

import os
import subprocess
from pathlib import Path

import torch
from setuptools import Extension, setup

Path("build").mkdir(exist_ok=True)
hipcc = [os.environ["PYTORCH_NVCC"], "-O3", "-fPIC"]
subprocess.check_call([*hipcc, "-c", os.path.abspath("kernel.hip"), "-o", "build/kernel.o"])
kernel = Extension(
    "fill_setup._kernel",
    ["module.c"],
    extra_objects=["build/kernel.o"],
    library_dirs=[os.path.join(torch.__path__[0], "lib")],
    extra_link_args=["-Wl,--no-as-needed", "-ltorch_hip", "-lamdhip64"],
)
setup(
    name="fill-setup",
    version="1.2",
    packages=["fill_setup"],
    install_requires=["torch"],
    ext_modules=[kernel],
)
