import os
import subprocess
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet
from support import write

from hipwright.errors import BadInput
from hipwright.recipe.catalog import COMPANIONS, PATCHES, PINS
from hipwright.recipe.package import load_package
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
        ("2.16.0", "7.2", "scikit-build-core"),
    ],
)
def test_each_release_plans_a_wheel_that_downloads_nothing(cli, name, rocm, backend):
    plan = cli("build", "--pin", name, "--gfx", "gfx90a", "--plan", "--json").ok().json
    assert plan["builds"][0]["version"] == f"{name}+rocm{rocm}.gfx90a.1"
    assert plan["backend"] == backend
    assert rocm in plan["toolchain"]["name"]
    environment = plan["environment"]
    assert environment["USE_FLASH_ATTENTION"] == environment["USE_MEM_EFF_ATTENTION"] == "0"
    both = cli(
        "build", "--pin", name, "--gfx", "mi50", "--with", "vision,audio", "--plan", "--json"
    )
    assert [each.split()[0] for each in both.ok().json["companions"]] == [
        "torchvision",
        "torchaudio",
    ]


def test_pins_shows_the_built_one_first_and_then_the_newest(cli):
    names = [each["name"] for each in cli("pins", "--json").ok().json["pins"]]
    assert names == ["2.6.0-debian", "2.16.0", "2.14.0", "2.11.0", "2.9.1", "2.7.1", "1.1.0a"]


@pytest.mark.parametrize("name", PINS.entries())
def test_a_pin_has_what_its_releases_and_podman_need(name):
    pin = load_pin(name)
    calls_rsmi = any(f"2.{minor}" in SpecifierSet(pin.releases or "<0") for minor in range(8, 13))
    assert (PATCHES.find("link-rocm-smi") in pin.patches) == calls_rsmi
    assert (pin.toolchain.image or "docker.io/").startswith("docker.io/")


def test_the_2019_image_loses_amds_apt_source_before_the_update(tmp_path):
    ubuntu = "deb http://archive.ubuntu.com/ubuntu xenial main\n"
    amd = "deb [arch=amd64] http://repo.radeon.com/rocm/apt/debian xenial main\n"
    write(tmp_path, {"sources.list": ubuntu + amd, "sources.list.d/rocm.list": amd})
    first, second, *_ = load_pin("1.1.0a").toolchain.setup
    subprocess.run(["sh", "-ec", first.replace("/etc/apt", ".")], cwd=tmp_path, check=True)
    left = [each.read_text() for each in tmp_path.rglob("*.list")]
    assert (left, second) == ([ubuntu], "apt-get update")


def test_a_companion_takes_what_it_leaves_out_from_the_recipe_that_it_extends():
    write(".", {"mine.yaml": "extends: vision-0.24.1\nversion: 0.24.2\n"})
    mine, parent = load_package(Path("mine.yaml")), COMPANIONS.find("vision-0.24.1")
    assert mine == load_package(parent).model_copy(update={"version": "0.24.2"})
    write(".", {"a.yaml": "extends: b.yaml\n", "b.yaml": "extends: a.yaml\n"})
    with pytest.raises(BadInput, match="circle"):
        load_package(Path("a.yaml").absolute())


@pytest.mark.parametrize(("name", "status"), [("2.9.1", 0), ("2.11.0", 2), ("2.14.0", 2)])
def test_gfx803_is_refused_where_rocblas_lacks_it(cli, name, status):
    assert cli("build", "--pin", name, "--gfx", "rx580", "--plan").status == status


def test_the_bare_debian_toolchain_is_a_part_of_the_one_that_was_built():
    bare, whole = (load_pin(name).toolchain.debian for name in ("2.9.1", "2.6.0-debian"))
    assert set().union(*bare.install) < set().union(*whole.install)
    assert bare.model_dump(exclude={"install"}) == whole.model_dump(exclude={"install"})


def test_the_built_pin_has_no_openblas_with_threads_of_its_own():
    additions = load_pin("2.6.0-debian").toolchain.additions
    names = {name for each in additions for run in each.install for name in run}
    assert {"libopenblas-openmp-dev", "libopenblas0-pthread-"} <= names


def test_the_generated_header_gives_the_toolchains_rocm_version():
    (step,) = load_pin("2.9.1").generate
    environment = os.environ | {"HIPWRIGHT_ROCM_VERSION": "6.4.3"}
    subprocess.run(["sh", "-ec", step.run], env=environment, check=True)
    values = [line.split()[2] for line in Path(step.file).read_text().splitlines()[1:]]
    assert values == ["6", "4", "3", '"6.4.3"']


def test_the_grouped_product_is_called_only_with_composable_kernel(tmp_path):
    patch = load_patch(PATCHES.find("guard-grouped-gemm-call"))
    call = "  at::hip::detail::group_gemm_ck(a, b);"
    write(tmp_path, {patch.files[0]: f"if (fast) {{\n{call}\n}}\n"})
    assert [apply_patch(tmp_path, patch) for _ in range(2)] == [APPLIED, ALREADY_APPLIED]
    _, guard, *rest = (tmp_path / patch.files[0]).read_text().splitlines()
    assert (guard.split()[:2], rest) == (["#ifdef", "USE_ROCM_CK_GEMM"], [call, "#endif", "}"])
