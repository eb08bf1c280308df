from pathlib import Path

import pytest
from packaging.version import Version
from support import commit

from hipwright.index.candidate import profile_in_version, targets_in_version


@pytest.mark.rocm
def test_a_wheel_is_never_replaced_without_a_word(package, project, rocm_home):
    def wheel(*flags):
        result = package("--out", "dist", *flags)
        return Path(result.json["wheels"][0]), result

    first, _ = wheel("--revision", "auto")
    content = first.read_bytes()
    commit(project.repo, {"torch/new.py": ""})
    second, result = wheel()
    assert (second, result.err.count("replaces a different wheel")) == (first, 2)
    for folder in (first.parent, *rocm_home.glob("wheels/mini*")):
        (kept,) = folder.glob(f"replaced/*/{first.name}")
        assert (kept.read_bytes(), kept.with_suffix(".json").exists()) == (content, True)

    same, result = wheel("--revision", "auto")
    assert (same, result.ran, "replaces" in result.err) == (first, [], False)
    commit(project.repo, {"torch/new.py": "1"})
    assert wheel("--revision", "auto")[0].name == first.name.replace("gfx906.1-", "gfx906.2-")


def test_a_label_shares_the_index_of_stock_wheels_and_ranks_below_them(cli, project):
    def plan(**keys):
        pin = project.pin(version="2.6.0", locks={"rocm": "6.4"}, **keys)
        return cli("build", "--pin", pin, "--gfx", "gfx906", "--plan", "--json")

    stock, fork = (Version(plan(**e).json["builds"][0]["version"]) for e in ({}, {"label": "zeta"}))
    assert (fork.local, fork < stock) == ("rocm6.4.by.zeta.gfx906.1", True)
    assert targets_in_version(fork.local) == targets_in_version(stock.local)
    assert profile_in_version(fork.local) is None
    assert [plan(label=each).status for each in ("My-Fork", "gfx900", "7")] == [2, 2, 2]
