"""Faults of launching: calls that must stop and do not, and valid ones that are refused."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

from .. import card
from . import torch
from .case import Case, Claim, Scope, Unit
from .inputs import call
from .judge import NotComparable
from .known import by_name

_BAD_INDICES = {
    "a label out of range": "F.cross_entropy(torch.ones(1, 5), torch.tensor([5]))",
    "an index out of range": "torch.ones(4, 5)[torch.tensor([4])]",
    "a negative index in a bag": "F.embedding_bag(torch.tensor([[0, -2]]), torch.ones(8, 4)[4:])",
}
_OVER_2_32_THREADS = (
    "torch.cdist(zeros(4097, 3), zeros(4096, 3), p=1)",
    "F.pdist(zeros(5794, 3))",
    "F.layer_norm(zeros(2**24 + 8, 3), (3,))",
    "F.group_norm(zeros(2**26 + 8, 1, dtype=torch.half), 1)",
    "zeros(2**23 + 8, 3).cumsum(1)",
    "zeros(2**23 + 8, 3).cummax(1)",
    "F.multi_margin_loss(zeros(2**25 + 8, 1), zeros(2**25 + 8, dtype=torch.long))",
    "F.multilabel_margin_loss(zeros(2**22 + 8, 1), zeros(2**22 + 8, 1, dtype=torch.long))",
    "torch._weight_norm(zeros(2**24 + 8, 2), zeros(2**24 + 8, 1), 0)",
)


def in_own_process(device: str, *calls: str, **variables: str) -> str | None:
    """Returns the call that ended the process, with its error."""
    lines = [
        "import torch, torch.nn.functional as F",
        "from torch import zeros",
        f"torch.set_default_device({device!r})",
        *(
            f"print('now', {code!r}, flush=True); {code}; torch.cuda.synchronize()"
            for code in calls
        ),
    ]
    command = [sys.executable, "-c", "\n".join(lines)]
    ran = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    begun = [line[4:] for line in ran.stdout.splitlines() if line.startswith("now ")]
    if not begun:
        raise RuntimeError(ran.stderr.strip().rpartition("\n")[2])
    if not ran.returncode:
        return None
    errors = [line for line in ran.stderr.splitlines() if "Error" in line]
    return f"{begun[-1]}: {errors[-1] if errors else f'exit status {ran.returncode}'}"


def _bad_index(scope: Scope) -> Iterator[Claim]:
    def stops(code: str) -> str | None:
        # A trap can leave a real card in need of a reset.
        if not card.simulated():
            raise NotComparable
        return None if in_own_process(scope.device, code) else "it gives a number, and no error"

    for label, code in _BAD_INDICES.items():
        yield Claim(label, partial(stops, code))


def _large_launches(scope: Scope) -> Iterator[Claim]:
    def launches() -> str | None:
        if scope.on_cpu:
            raise NotComparable
        # A simulated card would take hours to compute them.
        return in_own_process(scope.device, *_OVER_2_32_THREADS, HIPWRIGHT_LAUNCH_ONLY="1")

    yield Claim("over 2**32 threads", launches)


def _nonzero_static_edges(_: Scope) -> Iterator[Case]:
    def resized(tensor: Any) -> Any:
        return torch.nonzero_static(tensor, size=3, out=tensor.new_empty(0, dtype=torch.long))

    yield call("into a resized tensor", resized, torch.eye(2))
    yield call("of nothing", torch.nonzero_static, torch.ones(5, 0), size=3, fill_value=7)


def units() -> dict[str, Unit]:
    return by_name(_bad_index, _large_launches, _nonzero_static_edges)
