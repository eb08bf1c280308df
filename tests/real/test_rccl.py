"""RCCL and the profiler in the last built wheels. DDP_RUNS says how often each target trains."""

import os
import subprocess
from pathlib import Path

import pytest
from support import HIPWRIGHT

pytestmark = pytest.mark.real

RUNS = int(os.environ.get("DDP_RUNS", "1"))
SCRIPT = Path(__file__).with_name("two_cards.py")
RESULTS = [f"rank {rank} has the losses of one process over nccl" for rank in (0, 1)]


def wheels_for(home, target):
    return list(home.glob(f"wheels/**/torch-*.{target}.*.whl"))


@pytest.fixture(params=["gfx906", "gfx803"])
def card(request, real_home):
    if not wheels_for(real_home, request.param):
        pytest.skip(f"no wheel was built for {request.param}")
    return request.param


def train(card, seed, **variables):
    run = [*HIPWRIGHT, "run", "--gfx", card, "--simulate", f"{card},{card}", "--"]
    torchrun = ["torchrun", "--standalone", "--nproc-per-node", "2", SCRIPT.name, str(seed)]
    done = subprocess.run(
        run + torchrun,
        cwd=SCRIPT.parent,
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


@pytest.mark.parametrize("seed", range(RUNS))
def test_ddp_on_two_cards_has_the_losses_of_one_process(card, seed):
    assert sorted(train(card, seed)) == RESULTS


def test_ddp_works_through_sockets_where_memory_cannot_be_shared(card):
    lines = train(card, 0, NCCL_SHM_DISABLE="1", NCCL_DEBUG="INFO")
    assert any("via NET/Socket" in line for line in lines)
    assert set(RESULTS) <= set(lines)


def test_the_checks_of_rccl_and_of_the_profiler_are_not_left_out(cli, real_home, card):
    wheel = max(wheels_for(real_home, card), key=lambda path: path.stat().st_mtime)
    flags = ("--wheel", wheel, "--simulate", f"{card},{card}", "--json")
    checks = cli("smoke", *flags, "--only", "rccl", "--only", "profiler").ok().json["checks"]
    assert [(check["status"], check["compared"]) for check in checks] == [("passed", 8)] * 2
