"""What importing hipwright_rocm does on the user's machine."""

import ast
import importlib.util
import json
import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import write

from hipwright.portable import runtime
from hipwright.portable.converting import with_first_lines
from hipwright.recipe.gfx import Target

OVERRIDE = "HSA_OVERRIDE_GFX_VERSION"
NUMBERS = {"gfx906": 90006, "gfx90c": 90012, "gfx1030": 100300, "gfx1031": 100301}


@pytest.fixture
def imported(tmp_path, monkeypatch):
    """Import the package of a target, on a machine with some cards and variables."""

    def run(target, *cards, **variables):
        monkeypatch.setattr(os, "environ", variables)
        source = (Path(runtime.__file__).with_name("shipped") / "prepare.py").read_text()
        source = source.replace("/sys/class/kfd/kfd/topology", str(tmp_path))
        settings = runtime.settings_for([Target(target)], {})
        files = {
            f"nodes/{node}/properties": f"simd_count 4\ngfx_target_version {number}\n"
            for node, number in enumerate([0, *map(NUMBERS.get, cards)])
        }
        files |= {"package.py": source.replace('"/dev/kfd"', repr(str(tmp_path / "kfd")))}
        write(tmp_path, files | {"settings.json": json.dumps(settings)})
        spec = importlib.util.spec_from_file_location("package", tmp_path / "package.py")
        spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
        return module

    return run


def overrides():
    return {name: value for name, value in os.environ.items() if name.startswith(OVERRIDE)}


@pytest.mark.parametrize(
    ("cards", "wanted"),
    [
        (["gfx1030"], {}),
        (["gfx1031"], {OVERRIDE: "10.3.0"}),
        (["gfx90c", "gfx1031"], {f"{OVERRIDE}_2": "10.3.0"}),
    ],
)
def test_only_a_sibling_card_is_relabelled(imported, cards, wanted):
    imported("gfx1030", *cards)
    assert overrides() == wanted
    assert os.environ["TORCH_BLAS_PREFER_HIPBLASLT"] == "0"


def test_variables_of_the_user_win(imported):
    own = {f"{OVERRIDE}_1": "10.3.1", "TORCH_BLAS_PREFER_HIPBLASLT": "1"}
    imported("gfx1030", "gfx1031", **own)
    assert os.environ.items() >= own.items()
    assert OVERRIDE not in os.environ


def first_use(package, error=None):
    def start():
        if error:
            raise RuntimeError(error)

    package.explain_failures(core := SimpleNamespace(_cuda_init=start))
    core._cuda_init()


def test_first_use_names_another_card(imported):
    first_use(imported("gfx906", "gfx906"))
    first_use(imported("gfx1030", "gfx1031"))
    with pytest.raises(RuntimeError, match="code for gfx906, and this machine's GPU is gfx1030"):
        first_use(imported("gfx906", "gfx1030"))


def test_first_use_names_a_missing_driver(imported, tmp_path):
    with pytest.raises(RuntimeError, match=r"^No HIP GPUs: there is no .*kfd\. Load the amdgpu"):
        first_use(imported("gfx906"), "No HIP GPUs")
    (tmp_path / "kfd").touch()
    with pytest.raises(RuntimeError, match="driver lists no GPU"):
        first_use(imported("gfx906"), "No HIP GPUs")
    with pytest.raises(RuntimeError, match=r"^Out of memory$"):
        first_use(imported("gfx906", "gfx906"), "Out of memory")


@given(
    st.sampled_from(["", "# -*- coding: utf-8 -*-\n", '"""Two\n\x0clines."""\n']),
    st.sampled_from(["", "from __future__ import (\n    annotations,\n)\n"]),
    st.sampled_from(["", "import os", "@print\ndef f(): ...\n", "'text'\n"]),
)
def test_added_lines_run_first_and_change_nothing_else(head, future, rest):
    source = head + future + rest
    before, after = ast.parse(source), ast.parse(changed := with_first_lines(source, "added()"))
    compile(changed, "__init__.py", "exec")
    place = list(map(ast.unparse, after.body)).index("added()")
    assert place == (ast.get_docstring(before) is not None) + bool(future)
    del after.body[place]
    assert ast.dump(after) == ast.dump(before)
