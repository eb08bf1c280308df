"""Small real libraries, made by the machine's own compiler."""

import subprocess
import sys


def library(path, source, *flags, versions=None):
    """Compile C into a shared library. `versions` is the text of a version script."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if versions:
        script = path.with_name("versions.map")
        script.write_text(versions)
        flags = (*flags, f"-Wl,--version-script={script}")
    command = ["gcc", "-shared", "-fPIC", "-xc", "-", "-xnone", f"-Wl,-soname,{path.name}", *flags]
    subprocess.run([*command, "-o", path], input=source, text=True, check=True)
    if versions:
        script.unlink()
    return path


def call(function, *libraries):
    """Load the libraries in a new process, and return what a function of the last one returns."""
    code = "import ctypes, sys; print([*map(ctypes.CDLL, sys.argv[2:])][-1][sys.argv[1]]())"
    argv = [sys.executable, "-IS", "-c", code, function, *libraries]
    done = subprocess.run(argv, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return int(done.stdout)
