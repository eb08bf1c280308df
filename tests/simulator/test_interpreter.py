"""Kernels from the real hipcc, executed by the simulated card."""

import os
import re
from pathlib import Path

import pytest
from random_programs import program
from single_instructions import cases_for, program_of

from hipwright.simulator import card

pytestmark = pytest.mark.rocm

RDNA = ("gfx1010", "gfx1030")
TARGETS = ("gfx803", "gfx900", "gfx906", *RDNA)
# HIP's header refuses 64 lanes on RDNA, for the sake of functions that these programs do not use.
WIDE = ["-mwavefrontsize64", "-U__AMDGCN_WAVEFRONT_SIZE", "-D__AMDGCN_WAVEFRONT_SIZE=32"]
FUNCTIONS = 40
SEEDS = range(int(os.environ.get("HIPWRIGHT_PROGRAMS", "1")))


@pytest.fixture(scope="module")
def kernels(compiled):
    source = Path(__file__).with_name("kernels.hip").read_text()
    return compiled(source, TARGETS, "-O2", "-Werror", "-ffp-contract=off")


def assert_all_right(output):
    assert output.status == 0, output.errors
    assert "WRONG" not in output.text
    assert output.text.count(": right\n") == 19


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("targets", "flags"), [(TARGETS, []), (RDNA, WIDE)], ids=["usual", "wide"])
def test_random_functions_give_the_hosts_bits(compiled, seed, targets, flags):
    exact = ["-O2", "-w", "-fwrapv", "-ffp-contract=off"]
    run = compiled(program(seed, FUNCTIONS), targets, *exact, *flags)
    for gfx in targets:
        output, lanes = run(gfx), 32 if gfx in RDNA and flags != WIDE else 64
        assert output.text == f"{FUNCTIONS} agree in waves of {lanes}\n", output.errors


@pytest.mark.parametrize("gfx", RDNA)
def test_single_instructions_do_what_the_manual_says(compiled, gfx):
    cases = cases_for(gfx)
    flags = ["-std=c++17", "-O1", "-Xarch_host", "-O0", "-w", "-ffp-contract=off"]
    output = compiled(program_of(cases), [gfx], *flags)(gfx)
    assert output.text == f"{len(cases)} agree\n", output.text + output.errors


HALVES = r"""
#include <cstdio>
#include <hip/hip_runtime.h>
__global__ void halves(unsigned *words) {
    unsigned low = 0x11112222, high = low;
    asm volatile("global_load_sbyte_d16 %0, %2, off\n global_load_short_d16_hi %1, %2, off\n"
                 "s_waitcnt vmcnt(0)" : "+&v"(low), "+&v"(high) : "v"(words));
    words[0] = low, words[1] = high;
}
int main() {
    unsigned *words, seen[2] = {0xabcd};
    if (hipMalloc(&words, 8) || hipMemcpy(words, seen, 8, hipMemcpyHostToDevice))
        return 1;
    halves<<<1, 1>>>(words);
    return hipMemcpy(seen, words, 8, hipMemcpyDeviceToHost) || !printf("%x %x", seen[0], seen[1]);
}
"""


@pytest.fixture(scope="module")
def halves(compiled):
    return compiled(HALVES, ("gfx900", "gfx906"), "-O2")


def test_a_load_of_half_a_register_clears_the_rest_only_with_ecc(halves):
    assert halves("gfx906").text == "ffcd abcd0000"
    assert halves("gfx900").text == halves("gfx906:sramecc-").text == "1111ffcd abcd2222"


def test_the_profile_has_each_launchs_instructions_and_bytes(halves):
    halves("gfx906", HIPWRIGHT_PROFILE="profile.txt")
    # ROCr's own copy kernels have no name, and get no line.
    kernel, instructions, moved = (halves.folder / "profile.txt").read_text().split()
    assert kernel == "_Z6halvesPj.kd"
    # One wave runs through the kernel, which has no branch.
    assert int(instructions) == 12
    # One lane loads a byte and two, and stores two words.
    assert int(moved) == 1 + 2 + 8


class TestHandWrittenKernels:
    @pytest.mark.parametrize("gfx", TARGETS)
    def test_compute_what_the_host_does(self, kernels, gfx):
        assert_all_right(kernels(gfx))

    def test_compute_the_same_on_a_cpu_without_avx(self, kernels, monkeypatch):
        monkeypatch.setattr(card, "_this_cpu", lambda: ("-march=x86-64", "the oldest"))
        assert_all_right(kernels("gfx906"))

    def test_are_listed_when_they_have_run(self, kernels):
        kernels("gfx906", HIPWRIGHT_KERNELS="ran.txt")
        ran = (kernels.folder / "ran.txt").read_text().split()
        assert "_Z8barriersPdi.kd" in ran
        assert "_Z5strayPdi.kd" not in ran

    def test_list_each_instruction_once(self, kernels):
        kernels("gfx906", HIPWRIGHT_INSTRUCTIONS="instructions.txt")
        listing = (kernels.folder / "instructions.txt").read_text()
        rows = [line.split() for line in listing.splitlines()]
        assert len({word for _, word in rows}) == len(rows)
        s_barrier = "bf8a0000"
        assert ("_Z8barriersPdi.kd", s_barrier) in [(kernel, word[8:]) for kernel, word in rows]

    @pytest.mark.parametrize("gfx", ["gfx803", "gfx906"])
    def test_an_access_outside_any_allocation_names_the_kernel(self, kernels, gfx):
        output = kernels(gfx, "stray")
        assert output.status not in (0, card.NOT_SIMULATED)
        assert re.search(r"memory access fault .* kernel stray\(double\*, int\)", output.errors)

    @pytest.mark.parametrize("kernel", ["doubtful", "trapping"])
    def test_a_failed_assertion_or_a_trap_names_the_kernel(self, kernels, kernel):
        output = kernels("gfx906", kernel)
        assert output.status not in (0, card.NOT_SIMULATED)
        assert re.search(rf"failed assertion .* kernel {kernel}\(", output.errors)

    def test_a_register_beyond_those_declared_is_a_fault(self, kernels):
        output = kernels("gfx906", "undeclared")
        assert output.status not in (0, card.NOT_SIMULATED)
        assert re.search(r"vector register beyond .*\(0x63\) .* undeclared\(", output.errors)

    def test_an_instruction_that_it_lacks_is_not_simulated(self, kernels):
        output = kernels("gfx906", "cubic")
        assert output.status == card.NOT_SIMULATED
        assert re.search(
            r"not simulated: .* `v_cubeid_f32 .*`, for the kernel cubic", output.errors
        )
