"""Kernels that have an instance for each dtype, number of dimensions, or power of two.

A thorough run tries these in every dtype, so the values are small whole numbers.
"""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

from . import torch
from .case import Case, Scope, Unit
from .inputs import FLOATS, INTEGERS, Family, call, normal, whole
from .not_unique import UNIQUE_FORMS
from .plans import dtypes_of

_REAL = (*FLOATS, *INTEGERS)
_ALL = (*_REAL, torch.bool, torch.complex32, torch.complex64, torch.complex128)
_INDICES = (torch.int64, torch.int32)


def _small(*shape: int) -> Any:
    return whole(7, *shape).float()


def _factors(*shape: int) -> Any:
    """Mostly ones, so that a product stays in range."""
    return (whole(8, *shape) == 0).float() + 1


def _reversed_in_memory(tensor: Any) -> Any:
    """Its dimensions cannot be merged."""
    order = list(reversed(range(tensor.dim())))
    return tensor.permute(order).contiguous().permute(order)


def _lines(length: int, make: Any = _small) -> Iterator[tuple[Any, int]]:
    """Tensors of one to four dimensions, each with the one that has this length."""
    yield make(length), 0
    yield make(length, 3), 0
    yield make(3, length), 1
    yield make(2, length, 3), 1
    yield make(2, 3, length).transpose(1, 2), 1
    yield _reversed_in_memory(make(2, 2, length, 3)), 2


def _selected_into(table: Any, dim: int, places: Any, out: Any) -> Any:
    return torch.index_select(table, dim, places, out=out)


def _indexing() -> Iterator[Case]:
    """Up to 16 places have kernels of their own."""
    for count, kind in product((5, 19), _INDICES):
        for (table, dim), (rows, _) in zip(_lines(11), _lines(count, _factors), strict=True):
            places = whole(11, count).to(kind)
            yield call(f"index_select, {kind}", _selected_into, table, dim, places, rows)
            yield call(f"index_add, {kind}", torch.Tensor.index_add_, table, dim, places, rows)
            for way in ("prod", "mean", "amin", "amax"):
                label = f"index_reduce, {kind}, {way}"
                yield call(label, torch.Tensor.index_reduce_, table, dim, places, rows, way)


def _ranks() -> Iterator[Case]:
    for name in ("topk", "kthvalue", "median"):
        function = partial(UNIQUE_FORMS[name], getattr(torch, name))
        rank = () if name == "median" else (4,)
        for values, dim in _lines(37):
            yield call(name, function, values, *rank, dim=dim)
    # Several blocks share a line of this length.
    top = partial(UNIQUE_FORMS["topk"], torch.topk)
    for shape, dim in (((20001,), 0), ((2, 20001), 1), ((2, 20001, 2), 1)):
        yield call("topk", top, _small(*shape), 4, dim=dim)
    for length in (2, 33, 129, 1025, 2049):
        yield call("mode", partial(UNIQUE_FORMS["mode"], torch.mode), _small(2, length), dim=-1)


def _sorts() -> Iterator[Case]:
    function = partial(UNIQUE_FORMS["sort"], torch.sort)
    for length, descending in product((17, 65, 257, 1025, 2049), (False, True)):
        lines = (_small(length), 0), (_small(length, 2), 0), (_small(2, length, 2), 1)
        for values, dim in lines:
            yield call("", function, values, dim=dim, descending=descending)
            if length == 17:
                yield call("", function, values, dim=dim, descending=descending, stable=True)
    for shape in ((4097,), (2, 4097)):
        for descending in (False, True):
            yield call("", torch.sort, _small(*shape), dim=-1, descending=descending, stable=True)


def _masked_softmax(scores: Any, mask: Any) -> Any:
    return torch._masked_softmax(scores, mask, 1, 2)


def _widened(function: Any, scores: Any) -> Any:
    return function(scores, 1, dtype=torch.promote_types(scores.dtype, torch.float32))


def _softmaxes() -> Iterator[Case]:
    for length in (2**power for power in range(11)):
        for function in (torch.softmax, torch.log_softmax):
            yield call(function.__name__, function, normal(3, length), dim=1)
            yield call(f"{function.__name__}, widened", _widened, function, normal(3, length))
        mask = (torch.arange(length) % 3 == 1).expand(3, length).contiguous()
        yield call("masked", _masked_softmax, normal(3, length), mask)


def _reductions() -> Iterator[Case]:
    """Along an outer dimension, a thread keeps four, two or one result, by the width."""
    functions = (
        *(torch.sum, torch.nansum, torch.mean, torch.var, torch.std_mean, torch.all, torch.any),
        *(torch.amax, torch.amin, torch.aminmax, torch.max, torch.min, torch.argmax, torch.argmin),
    )
    orders = (0, 1, 2, 3, float("inf"), -float("inf"))
    for width in (8, 6, 5):
        for function in functions:
            yield call(function.__name__, function, _small(9, width), dim=0)
        yield call("prod", torch.prod, _factors(9, width), dim=0)
        for order in orders:
            yield call("norm", torch.linalg.vector_norm, _small(9, width), ord=order, dim=0)


def _counting() -> Iterator[Case]:
    """rocPRIM reduces its last block with as few values in a thread as it can."""
    for length in (2**power + 1 for power in range(5, 14)):
        yield call("nonzero", torch.nonzero, _small(length))
    for length in (65, 5001):
        values = _small(length)
        for counts in (False, True):
            options = {"return_inverse": counts, "return_counts": counts}
            yield call("unique", torch.unique, values, **options)
            yield call("unique_consecutive", torch.unique_consecutive, values, **options)


def _copies() -> Iterator[Case]:
    for function in (torch.triu, torch.tril, torch.Tensor.triu_, torch.Tensor.tril_):
        yield call(function.__name__, function, _small(2, 7, 9), diagonal=1)
    for shape in ((16,), (2, 16), (2, 3, 16), (2, 2, 3, 16)):
        parts = [_small(*shape) for _ in range(3)]
        yield call("cat", torch.cat, parts, dim=-1)
        yield call("cat of odd parts", torch.cat, [part[..., 1:].clone() for part in parts], dim=-1)
        yield call("cat of slices", lambda a: torch.cat([part[..., ::2] for part in a], -1), parts)


def _cases(family: Family, dtypes: tuple[Any, ...], scope: Scope) -> Iterator[Case]:
    cases = list(family())
    for dtype in dtypes_of(scope, dtypes if scope.thorough else [torch.float32]):
        yield from (case.rounded_to(dtype) for case in cases)


def units() -> dict[str, Unit]:
    families = {
        "indexing": (_indexing, _ALL),
        "ranks": (_ranks, _REAL),
        "sorts": (_sorts, (*_REAL, torch.bool)),
        "softmaxes": (_softmaxes, FLOATS),
        "reductions": (_reductions, _ALL),
        "counting": (_counting, _ALL),
        "copies": (_copies, _ALL),
    }
    return {f"instances of {name}": partial(_cases, *family) for name, family in families.items()}
