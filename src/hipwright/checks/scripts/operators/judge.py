"""Whether a device's result is right.

A value is right if it is within its dtype's limit of the CPU's in float64. Where the problem itself
loses more digits than that, it may also be off by a few times what the CPU is in the same dtype,
or by a few times what the inputs' last bit changes.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from .. import load
from . import np, torch
from .case import Call, Case, Scope, Value, is_inexact
from .narrow import NO_SUCH_DTYPE, RoundingEachStep

LIMITS = {"float64": 1e-9, "float32": 1e-4, "float16": 1e-2, "bfloat16": 4e-2}
_FEW_TIMES = 4
_NUDGES = 4
# A float64 result that is smaller throughout is an exact 0, but for rounding.
_ZERO = 1e-12
# Where sums of inputs up to 10 cancel, so many last bits of 1 remain. Sums have 32 bits or more.
_CANCELLING = 10 * _FEW_TIMES
Results = dict[str, Value]


class NotComparable(Exception):
    """The call is not a valid one, or its result is random. A message is for the user."""


def _precision(case: Case, got: Value) -> Any:
    """The `finfo` of the coarser of the case's dtype and the result's."""
    dtypes = [dtype for dtype in (got.dtype, case.dtype) if is_inexact(dtype)]
    return max(map(torch.finfo, dtypes), key=lambda info: info.eps)


def _distance(got: Any, wanted: Any) -> Any:
    same = (got == wanted) | (np.isnan(got) & np.isnan(wanted))
    if got.dtype.kind not in "fc" and wanted.dtype.kind not in "fc":
        return np.where(same, 0, np.inf)
    return np.where(same, 0, np.nan_to_num(np.abs(got - wanted), nan=np.inf, posinf=np.inf))


def _finite(array: Any) -> Any:
    return np.where(np.isfinite(array), array, 0)


def _upper_quartile(sizes: Any) -> float:
    sizes = sizes[sizes > 0]
    return float(np.quantile(sizes, 0.75)) if sizes.size else 0.0


def _limit(case: Case, got: Value, wanted: Any) -> Any:
    """For each value, a share of its own size and of a usual one's."""
    if not is_inexact(got.dtype):
        return 0
    precision, sizes = _precision(case, got), _finite(np.abs(wanted))
    usual = _upper_quartile(np.where(sizes > _ZERO, sizes, 0)) or 1
    if case.elementwise:
        usual = min(usual, 1)
    floor = precision.tiny
    if not case.elementwise:
        floor = _CANCELLING * min(precision.eps, torch.finfo(torch.float32).eps)
    return LIMITS.get(precision.dtype, precision.eps) * (sizes + usual) + floor


def _excess(case: Case, got: Value, wanted: Value) -> Any:
    """By how much each value misses its limit."""
    if got.array.shape != wanted.array.shape:
        return np.array(np.inf)
    distance = _distance(got.array, wanted.array)
    if not distance.any():
        return distance
    if got.dtype.is_floating_point:
        overflows = np.abs(wanted.array) > torch.finfo(got.dtype).max
        distance = np.where(overflows & (got.array == wanted.array * np.inf), 0, distance)
    return distance - _limit(case, got, wanted.array)


def _misses(case: Case, got: Results, wanted: Results) -> dict[str, Any]:
    if got.keys() != wanted.keys():
        raise AssertionError(f"it gives {', '.join(got)}, and the CPU {', '.join(wanted)}")
    excess = {name: _excess(case, got[name], wanted[name]) for name in wanted}
    return {name: amounts for name, amounts in excess.items() if (amounts > 0).any()}


def _same_dtype_allowance(case: Case, got: Value, wanted: Value, own: Value) -> Any:
    """What the CPU's result in the same dtype excuses."""
    agrees = np.where(_excess(case, got, own) <= 0, np.inf, 0)
    if not (is_inexact(got.dtype) and got.array.shape == wanted.array.shape == own.array.shape):
        return agrees
    if got.dtype.is_complex:
        # Once a complex value has overflowed, the order of the steps decides what its parts are.
        agrees = np.where(np.isfinite(got.array) | np.isfinite(own.array), agrees, np.inf)
    error = _finite(_distance(own.array, wanted.array))
    usual = 0 if case.elementwise else _upper_quartile(error)
    return agrees + _FEW_TIMES * (error + usual)


def _nudge(seed: int, size: float) -> Callable[[Any], Any]:
    def nudged(tensor: Any) -> Any:
        signs = np.random.RandomState(seed + tensor.numel()).choice([-1.0, 1.0], tensor.shape)
        return tensor * (1 + size * torch.as_tensor(np.asarray(signs)))

    return nudged


def _last_bit_allowance(case: Case, name: str, got: Value, wanted: Value) -> Any:
    """What a change of each input by its last bit does to the float64 result."""
    if not is_inexact(got.dtype) or got.array.shape != wanted.array.shape:
        return 0
    last_bit, largest = _precision(case, got).eps, 0
    for seed in range(_NUDGES):
        # A nudged input can leave the operator's domain, or change the result's size.
        with suppress(RuntimeError, ValueError):
            runs = [Call(case, "cpu", True, _nudge(seed, s * last_bit)).run() for s in (1, -1)]
            up, down = (_finite(_distance(run[name].array, wanted.array)) for run in runs)
            # A single operation has to be right at a step, as when it rounds 2.5.
            change = np.minimum(up, down) if case.elementwise else np.maximum(up, down)
            largest = np.maximum(largest, change)
    return _FEW_TIMES * largest


def _is_random(case: Case) -> bool:
    """torch's tables put the generator back after a call, so each step of it is watched."""
    drew = []

    class Watching(load("torch.utils._python_dispatch").TorchDispatchMode):  # type: ignore[misc]
        def __torch_dispatch__(self, step: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
            before = torch.get_rng_state()
            result = step(*args, **(kwargs or {}))
            drew.append(not torch.equal(before, torch.get_rng_state()))
            return result

    # Under a mode, some gradients take quadratic time.
    forward = replace(case, differentiated=lambda results: ())
    with suppress(Exception), Watching():
        Call(forward, "cpu", wide=True).run()
    return any(drew)


def _on_cpu(case: Case, wide: bool) -> Results | None:
    try:
        return Call(case, "cpu", wide).run()
    except Exception:
        return None


def _on_cpu_in_same_dtype(case: Case) -> Results | None:
    own = _on_cpu(case, wide=False)
    if own or case.dtype not in (torch.float16, torch.bfloat16, torch.complex32):
        return own
    with RoundingEachStep(case.dtype):
        return _on_cpu(case, wide=False)


def _on_device(case: Case, device: str) -> Results:
    try:
        return Call(case, device).run()
    except Exception as error:
        if NO_SUCH_DTYPE.search(str(error)) or not _on_cpu(case, wide=False):
            raise NotComparable from error
        raise


def _complaint(name: str, got: Value, wanted: Value, excess: Any) -> str:
    if got.array.shape != wanted.array.shape:
        return f"{name} has the shape {got.array.shape} and not {wanted.array.shape}"
    worst = np.unravel_index(np.argmax(excess), excess.shape)
    values = f"{got.array[worst].item():.7g} where {wanted.array[worst].item():.7g} is right"
    return f"{name} has {values}; {(excess > 0).sum()} of its {excess.size} values are off"


def judge(case: Case, scope: Scope) -> str | None:
    """Returns what is wrong, or None. An error of the device's is raised."""
    wanted = _on_cpu(case, wide=True)
    if not (wanted or case.reference):
        wanted = _on_cpu(case, wide=False)
    if not wanted:
        raise NotComparable
    got = _on_device(case, scope.device)
    misses = _misses(case, got, wanted)
    if not misses:
        return None
    if not case.reference and _is_random(case):
        raise NotComparable
    # The CPU cannot excuse itself, and it cannot excuse a miss of an independent reference.
    own = None if scope.on_cpu or case.reference else _on_cpu_in_same_dtype(case)
    for name, excess in misses.items():
        allowed = 0
        if own:
            allowed = _same_dtype_allowance(case, got[name], wanted[name], own[name])
        if (excess > allowed).any():
            allowed = allowed + _last_bit_allowance(case, name, got[name], wanted[name])
        if (excess > allowed).any():
            left = np.where(excess > allowed, excess, 0)
            return _complaint(name, got[name], wanted[name], left)
    return None
