import os
import subprocess
from pathlib import Path

import pytest
from support import write

from hipwright.recipe.patch import load_patch
from hipwright.recipe.pin import load_pin
from hipwright.source.patching import ALREADY_APPLIED, APPLIED, apply_patch


@pytest.mark.parametrize(
    ("name", "rocm", "backend"),
    [
        ("2.7.1", "6.3", "setup.py"),
        ("2.9.1", "6.4", "setup.py"),
        ("2.11.0", "6.3", "setup.py"),
        ("2.14.0", "7.14", "scikit-build-core"),
    ],
)
def test_each_release_plans_a_wheel_that_downloads_nothing(cli, name, rocm, backend):
    plan = cli("build", "--pin", name, "--gfx", "gfx90a", "--plan", "--json").ok().json
    assert plan["builds"][0]["version"] == f"{name}+rocm{rocm}.gfx90a.1"
    assert plan["backend"] == backend
    assert rocm in plan["toolchain"]["name"]
    environment = plan["environment"]
    assert environment["USE_FLASH_ATTENTION"] == environment["USE_MEM_EFF_ATTENTION"] == "0"


@pytest.mark.parametrize(("name", "status"), [("2.9.1", 0), ("2.11.0", 2), ("2.14.0", 2)])
def test_gfx803_is_refused_where_rocblas_lacks_it(cli, name, status):
    assert cli("build", "--pin", name, "--gfx", "rx580", "--plan").status == status


def test_the_bare_debian_toolchain_is_a_part_of_the_one_that_was_built():
    bare, whole = (load_pin(name).toolchain.debian for name in ("2.9.1", "2.6.0-debian"))
    assert set().union(*bare.install) < set().union(*whole.install)
    assert bare.model_dump(exclude={"install"}) == whole.model_dump(exclude={"install"})


def test_the_generated_header_gives_the_toolchains_rocm_version():
    (step,) = load_pin("2.9.1").generate
    environment = os.environ | {"HIPWRIGHT_ROCM_VERSION": "6.4.3"}
    subprocess.run(["sh", "-ec", step.run], env=environment, check=True)
    values = [line.split()[2] for line in Path(step.file).read_text().splitlines()[1:]]
    assert values == ["6", "4", "3", '"6.4.3"']


def test_the_grouped_product_is_called_only_with_composable_kernel(tmp_path):
    (patch,) = map(load_patch, load_pin("2.11.0").patches)
    call = "  at::hip::detail::group_gemm_ck(a, b);"
    write(tmp_path, {patch.files[0]: f"if (fast) {{\n{call}\n}}\n"})
    assert [apply_patch(tmp_path, patch) for _ in range(2)] == [APPLIED, ALREADY_APPLIED]
    _, guard, *rest = (tmp_path / patch.files[0]).read_text().splitlines()
    assert (guard.split()[:2], rest) == (["#ifdef", "USE_ROCM_CK_GEMM"], [call, "#endif", "}"])
