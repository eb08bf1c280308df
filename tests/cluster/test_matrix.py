from pathlib import Path

import pytest
import yaml
from support import TEST_TOOLCHAIN, commit, write


@pytest.mark.rocm
def test_a_matrix_goes_on_past_a_failure_shares_host_code_publishes_and_resumes(
    cli, project, rocm_home
):
    good = project.pin(TEST_TOOLCHAIN, "good")
    commit(project.repo, {"CMakeLists.txt": 'message(FATAL_ERROR "<b>broken")'})
    bad = project.pin(TEST_TOOLCHAIN, "<bad>", targets=["gfx906"])
    file = good.with_name("matrix.yaml")
    file.write_text(yaml.safe_dump({"pins": [bad.name, good.name], "gfx": ["gfx906", "rx580"]}))
    flags = ["matrix", "--file", file, "--publish", "index", "--html", "table.html"]

    first = cli(*flags, "--json")
    cells = first.json["cells"]
    assert first.status == 1
    assert [each["status"] for each in cells] == ["failed", "skipped", "built", "built"]
    assert [(each["compiled"], each["cached"]) for each in cells[2:]] == [(4, 0), (3, 1)]
    assert len(list(Path("index").rglob("*.whl"))) == 2
    page = Path("table.html").read_text()
    assert ("&lt;bad&gt;" in page, "<bad>" in page, "<b>" in page) == (True, False, False)

    assert cli(*flags).out.count("up to date") == 2


PLAIN = "pins: [2.6.0-debian, 1.1.0a]\ngfx: [gfx906, 'gfx900,gfx908']\n"


def plan(cli, text):
    return cli("matrix", "--file", write(".", {"m.yaml": text}) / "m.yaml", "--plan", "--json")


def test_a_plan_shows_what_is_left_out(cli):
    cells = plan(cli, PLAIN + "exclude: [{pin: 2.6.0-debian, gfx: mi50}]").ok().json["cells"]
    assert [(each["gfx"], each["reason"]) for each in cells] == [
        ("gfx906", "excluded"),
        ("gfx900,gfx908", ""),
        ("gfx906", ""),
        ("gfx900,gfx908", "the pin cannot build it"),
    ]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("pins: [1.1.0a]", "gfx"),
        ("pins: []\ngfx: [gfx906]", "pins"),
        (PLAIN + "exlude: []", "'exclude'"),
        (PLAIN + "exclude: [{pin: 1.1.0, gfx: gfx906}]", "'1.1.0a'"),
        (PLAIN + "exclude: [{pin: 1.1.0a, gfx: gfx803}]", "target to exclude"),
        (PLAIN + "companions: [vision]", "1.1.0a"),
        (PLAIN + "format: 2", "format"),
        (PLAIN.replace("gfx906", "gfx806"), "gfx803"),
        (PLAIN.replace("-debian", ""), "'2.6.0-debian'"),
        ("pins: [1.1.0a]\ngfx: [gfx908]", "nothing to build"),
    ],
)
def test_a_malformed_matrix_is_refused_whole(cli, text, advice):
    result = plan(cli, text)
    assert (result.status, "m.yaml" in result.err, advice in result.err) == (2, True, True)
