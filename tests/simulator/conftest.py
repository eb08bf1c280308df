import os
from pathlib import Path

import pytest
from support import KEPT, Quiet

from hipwright import process
from hipwright.cli.simulating import simulated_cards
from hipwright.gpu.gfx import Target
from hipwright.portable.guard import guarded, make_guard
from hipwright.runner import Runner
from hipwright.simulator.card import make_card
from hipwright.toolchain.base import Mount, plain_view
from hipwright.toolchain.facts import facts_of
from hipwright.workspace import Workspace


@pytest.fixture(scope="session")
def card_of(rootfs):
    runner = Runner(Workspace(KEPT), Quiet(), "tests")
    return lambda gfx: make_card(runner, simulated_cards(gfx), plain_view(rootfs))


@pytest.fixture(scope="session")
def flushing(rootfs):
    """The toolchain's view, with the cache flush that a gfx803 needs."""
    runner, view = Runner(Workspace(KEPT), Quiet(), "tests"), plain_view(rootfs)
    return guarded(view, make_guard(runner, view, facts_of(runner, view), [Target("gfx803")]))


@pytest.fixture(scope="session")
def compiled(rootfs, flushing, hipcc, card_of, tmp_path_factory):
    """Compiles a HIP program, and returns a function that runs it on the cards named."""

    def compile_(source, targets, *flags):
        folder = tmp_path_factory.mktemp("program")
        (folder / "program.hip").write_text(source)
        architectures = [f"--offload-arch={target}" for target in targets]
        made = hipcc(folder, *architectures, "-Wall", *flags, "program.hip", "-o", "program")
        assert made.status == 0, made.errors

        def run(gfx, *arguments, **variables):
            view = flushing if "gfx803" in gfx else plain_view(rootfs)
            if listings := os.environ.get("HIPWRIGHT_LISTINGS"):
                # For scripts/instruction_coverage.py.
                view = view.adding(Mount(Path(listings), "listings"))
                view = view.adding(HIPWRIGHT_INSTRUCTIONS=view.path(Path(listings, f"{gfx}.txt")))
            view = view.adding(Mount(folder, "src"), **variables).within(folder)
            inside = card_of(gfx).in_view(view)
            return process.capture(inside.command("timeout", "120", "./program", *arguments))

        run.folder = folder
        return run

    return compile_
