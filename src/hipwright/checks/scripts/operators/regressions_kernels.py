"""Faults of PyTorch's own kernels that give a wrong value, or an error, at an ordinary size."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from . import F, np, torch
from .case import Case, Scope, Unit
from .inputs import call, constant, normal, whole, with_nan
from .known import by_name, known, known_on_both

gradient = torch.autograd.grad
NAN, INF = float("nan"), float("inf")


def _group_norm_large_batch(_: Scope) -> Iterator[Case]:
    for shape in ((129, 24), (129, 6, 4, 4)):
        yield call("", F.group_norm, normal(*shape), 3, normal(shape[1]), normal(shape[1]))


def _layer_norm_bias_alone(_: Scope) -> Iterator[Case]:
    yield call("", F.layer_norm, normal(200, 16), (16,), None, normal(16))


def _softmax_long_rows(_: Scope) -> Iterator[Case]:
    """It can fail only on a card with 32 lanes."""
    for length in (1136, 1137, 2032):
        yield call("", F.softmax, constant(2, length), dim=1)


def _softmax_unaligned_rows(_: Scope) -> Iterator[Case]:
    """The second row starts between two aligned pairs, and is shorter than its thread block."""
    for function in (F.softmax, F.log_softmax):
        for length in (513, 781):
            rows = torch.randn(3, length, requires_grad=True)
            yield call(function.__name__, function, rows, dim=1).rounded_to(torch.float64)


def _hardsigmoid_nan(_: Scope) -> Iterator[Case]:
    for function in (F.hardsigmoid, F.hardswish):
        yield call(function.__name__, function, torch.tensor([NAN, -4, 1, 4]))


def _missing_barriers(_: Scope) -> Iterator[Case]:
    """These are races, so each shows only if a block's waves run in an unlucky order."""
    labels = torch.tensor([100, 70])
    yield call("multi_margin_loss", F.multi_margin_loss, normal(2, 130), labels)
    lists = F.pad(labels[:, None], (0, 129), value=-1)
    yield call("multilabel_margin_loss", F.multilabel_margin_loss, normal(2, 130), lists)
    yield call("embedding", F.embedding, whole(5, 1100), normal(5, 4))


def _avg_pool_channels_last(_: Scope) -> Iterator[Case]:
    yield replace(call("", F.avg_pool2d, normal(2, 4, 8, 8), 3, 1, 1), layout="channels last")


def _max_pool_minus_infinity(_: Scope) -> Iterator[Case]:
    case = call("", F.max_pool2d, torch.full((1, 4, 4, 4), -INF), 2, return_indices=True)
    yield replace(case, layout="channels last")


def _nearest_gradient(_: Scope) -> Iterator[Case]:
    def uses_that_differ(line: Any, **options: Any) -> Any:
        """The gradient of a sum counts how often each pixel was used."""
        resized = F.interpolate(line.requires_grad_(), **options)
        counted = gradient(resized.sum(), line)[0].cpu().flatten()
        return (counted != resized.cpu().long().flatten().bincount(minlength=line.numel())).sum()

    sizes = ((2, {"scale_factor": 1.25}), (9, {"scale_factor": 0.6}), (14, {"size": 46}))
    for length, size in (*sizes, (26, {"size": 44}), (20, {"size": 33})):
        for mode in ("nearest", "nearest-exact"):
            for dims in (1, 2, 3) if length < 15 else (1, 2):
                pixels = torch.arange(float(length**dims)).view(1, 1, *[length] * dims)
                differing = partial(uses_that_differ, mode=mode, **size)
                yield from known_on_both(f"{mode} {size}", differing, 0, pixels)


def _bytes_as_bool(_: Scope) -> Iterator[Case]:
    raw = whole(5, 100).byte()
    truth = raw.numpy() != 0
    order = np.argsort(truth, kind="stable")
    yield known("sort", lambda a: a.view(torch.bool).sort(stable=True).indices, order, raw)

    def unfolded(image: Any) -> Any:
        return F.unfold(image.view(torch.bool), 1).view(torch.uint8).flatten() != 0

    yield known("unfold", unfolded, truth, raw.view(1, 1, 10, 10))


def _sort_negative_nan(scope: Scope) -> Iterator[Case]:
    for length in (20, 300, 5000):
        yield call("sort", lambda a: a.sort().values, with_nan(length))
    values = constant(100).index_fill(0, torch.tensor(3), -NAN)
    yield call("topk", lambda a: a.topk(40).values, values)
    yield call("median", torch.median, values)
    # The CPU's unique has its own way with NaN.
    if not scope.on_cpu:
        yield known("unique", torch.unique, np.sort(values.numpy()), values)


def _cat_many_channels_last(_: Scope) -> Iterator[Case]:
    parts = [constant(2, 2, 2, 2) for _ in range(130)]
    for dim in (1, 2):
        yield replace(call("", torch.cat, parts, dim=dim), layout="channels last")


def _index_put_unit_dimension(_: Scope) -> Iterator[Case]:
    def accumulated(memory: Any, columns: Any) -> Any:
        view = memory.as_strided((2, 1, 5), (5, 10, 1))
        torch.ops.aten.index_put_(view, [None, None, columns], memory.new_ones(2, 1, 2), True)
        return memory

    yield call("", accumulated, torch.zeros(40), torch.tensor([1, 3]))


def _index_put_broadcast_values(_: Scope) -> Iterator[Case]:
    rows = torch.tensor([0, 2, 2])
    for indices, shape in (([rows], (5,)), ([rows], (3, 1, 1)), ([None, None, rows], (4, 1))):
        arguments = (constant(3, 4, 5), indices, constant(*shape), True)
        yield call(f"values of {shape}", torch.ops.aten.index_put, *arguments)


def _embedding_max_norm(_: Scope) -> Iterator[Case]:
    def rescaled(table: Any, words: Any, width: int) -> Any:
        F.embedding(words, table[:, :width], max_norm=1.0)
        return table

    for width in (12, 6):
        yield call("", rescaled, constant(4, 12) * 5, torch.tensor([[0, 1]] * 8), width=width)


def _embedding_bag_frequency(_: Scope) -> Iterator[Case]:
    def table_gradient(table: Any, words: Any) -> Any:
        bag = F.embedding_bag(words, table.requires_grad_(), mode="sum", scale_grad_by_freq=True)
        return gradient(bag.sum(), table)[0].flatten()

    words = torch.tensor([[0, 0, 0, 2, 4, 4]])
    yield from known_on_both("", table_gradient, [1.0, 0, 1, 0, 1], torch.zeros(5, 1), words)


def _randint_large_range(_: Scope) -> Iterator[Case]:
    def sixths_in_first_third(numbers: Any) -> Any:
        drawn = torch.randint_like(numbers, 3 * 2**30).cpu()
        return (6 * (drawn < 2**30).float().mean()).round()

    yield from known_on_both("", sixths_in_first_third, 2.0, whole(1, 4000))


def _complex_infinity_norm(_: Scope) -> Iterator[Case]:
    def nans_in_gradient(function: Any, rows: Any) -> Any:
        output = function(rows.requires_grad_())
        return gradient(output, rows, torch.ones_like(output))[0].isnan().sum()

    rows = torch.randn(16, 8, dtype=torch.complex64)
    renorm = partial(torch.renorm, p=INF, dim=0, maxnorm=0.5)
    norm = partial(torch.linalg.vector_norm, ord=INF, dim=1, dtype=torch.complex128)
    for label, function in (("renorm", renorm), ("vector_norm", norm)):
        yield from known_on_both(label, partial(nans_in_gradient, function), 0, rows)


def _integer_ranges(_: Scope) -> Iterator[Case]:
    def spaced(function: Any, arguments: Any, like: Any) -> Any:
        return function(*arguments, dtype=like.dtype, device=like.device)

    for function, arguments, right in (
        (torch.linspace, (0, 2, 99), np.arange(99) // 49),
        (torch.linspace, (0, 2, 151), np.arange(151) // 75),
        (torch.linspace, (3, -3, 10), [3, 2, 1, 1, 0, 0, -1, -1, -2, -3]),
        (torch.linspace, (1, 2**40 + 1, 5), np.arange(5) * 2**38 + 1),
        (torch.logspace, (0, 15, 16), 10 ** np.arange(16)),
        (torch.logspace, (0, 30, 31, 3), 3 ** np.arange(31)),
    ):
        label, values = f"{function.__name__}{arguments}", partial(spaced, function, arguments)
        yield from known_on_both(label, values, right, whole(1, 1))


def _truncated_whole_quotient(_: Scope) -> Iterator[Case]:
    """In float32, 41 times its reciprocal is less than 1. In float64 that holds for 49."""
    for divisor, dtype in ((41.0, torch.float32), (49.0, torch.float64)):
        truncated = partial(torch.div, other=divisor, rounding_mode="trunc")
        yield known(f"{divisor}", truncated, np.arange(9.0), torch.arange(9, dtype=dtype) * divisor)


def _sparse_product_with_conjugate(_: Scope) -> Iterator[Case]:
    def product(layout: Any, sparse: Any, dense: Any) -> Any:
        return torch.addmm(
            0 * dense, sparse.cpu().to_sparse(layout=layout).to(dense.device), dense.mH
        )

    sparse, dense = torch.eye(3, dtype=torch.complex64), torch.full((3, 3), 1j)
    for layout in (torch.sparse_coo, torch.sparse_csr):
        right = np.full((3, 3), -1j)
        yield from known_on_both(str(layout), partial(product, layout), right, sparse, dense)


def _csr_add_in_place(_: Scope) -> Iterator[Case]:
    def compressed(matrix: Any) -> Any:
        """The CPU adds these only with MKL, so there they stay dense."""
        return matrix if matrix.is_cpu else matrix.cpu().to_sparse_csr().to(matrix.device)

    def into_second(*matrices: Any) -> Any:
        first, second = map(compressed, matrices)
        return torch.add(first, second, out=second)

    def into_earlier_sum(*matrices: Any) -> Any:
        first, second = map(compressed, matrices)
        return (first + first).add_(second), first

    for function in (into_second, into_earlier_sum):
        yield call(function.__name__, function, torch.eye(4), torch.ones(4, 4).triu(1))


def _foreach_copy_mixed(_: Scope) -> Iterator[Case]:
    def copies(source: Any) -> Any:
        dtypes = (torch.float32, torch.bfloat16, torch.float64)
        targets = [torch.zeros_like(source, dtype=dtype) for dtype in dtypes]
        torch._foreach_copy_(targets, [source] * 3)
        return targets

    yield call("", copies, torch.arange(1.0, 9.0))


def _foreach_max_negative(_: Scope) -> Iterator[Case]:
    yield call("", torch._foreach_max, [torch.full((70000,), -2.0), torch.full((4,), -3.0)])
    yield call("-inf", torch._foreach_max, [torch.full((70000,), -np.inf), torch.ones(4)])


def _foreach_complex_scalars(_: Scope) -> Iterator[Case]:
    tensors = [torch.randn(2, dtype=torch.complex128) for _ in range(80)]
    yield call("", torch._foreach_mul, tensors, [float(factor) for factor in range(80)])


def _fused_sgd_skipped_step(_: Scope) -> Iterator[Case]:
    def after_two_steps(weights: Any, dampening: float) -> Any:
        weights.grad = torch.ones_like(weights)
        sgd = torch.optim.SGD([weights], lr=0.1, momentum=0.9, dampening=dampening, fused=True)
        # This fills new memory with NaN.
        torch.use_deterministic_algorithms(True)
        try:
            for has_overflowed in (1, 0):
                sgd.found_inf = weights.new_full((), has_overflowed)
                sgd.step()
        finally:
            torch.use_deterministic_algorithms(False)
        return weights

    for dampening in (0, 0.5):
        yield known(f"{dampening=}", after_two_steps, np.full(8, 0.9), torch.ones(8), dampening)


def units() -> dict[str, Unit]:
    return by_name(
        _group_norm_large_batch,
        _layer_norm_bias_alone,
        _softmax_long_rows,
        _softmax_unaligned_rows,
        _hardsigmoid_nan,
        _missing_barriers,
        _avg_pool_channels_last,
        _max_pool_minus_infinity,
        _nearest_gradient,
        _bytes_as_bool,
        _sort_negative_nan,
        _cat_many_channels_last,
        _index_put_unit_dimension,
        _index_put_broadcast_values,
        _embedding_max_norm,
        _embedding_bag_frequency,
        _randint_large_range,
        _complex_infinity_norm,
        _integer_ranges,
        _truncated_whole_quotient,
        _sparse_product_with_conjugate,
        _csr_add_in_place,
        _foreach_copy_mixed,
        _foreach_max_negative,
        _foreach_complex_scalars,
        _fused_sgd_skipped_step,
    )
