"""Faults of 16-bit arithmetic: float16 overflows above 65,504, and bfloat16 counts only to 256."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from . import F, np, torch
from .case import Case, Scope, Unit
from .inputs import call, constant
from .known import by_name, known, known_on_both, known_on_cpu

gradient = torch.autograd.grad
halves = partial(torch.ones, dtype=torch.float16)
bfloats = partial(torch.ones, dtype=torch.bfloat16)


def _half_convolution_batch_sum(scope: Scope) -> Iterator[Case]:
    def weight_gradient(images: Any) -> Any:
        weight = images.new_ones(2, 2, 3, 3).requires_grad_()
        return gradient(F.conv2d(images, weight).sum(), weight)[0]

    def without_miopen(images: Any) -> Any:
        with torch.backends.cudnn.flags(enabled=False):
            return weight_gradient(images)

    if scope.on_cpu:
        return
    for images in (bfloats(512, 2, 7, 7), halves(512, 2, 7, 7)):
        yield known(str(images.dtype), weight_gradient, np.full((2, 2, 3, 3), 512 * 25.0), images)
    images = bfloats(320, 2, 3, 3)
    yield known("without MIOpen", without_miopen, np.full((2, 2, 3, 3), 320.0), images)


def _half_batch_norm_sums(_: Scope) -> Iterator[Case]:
    def bias_gradient(images: Any) -> Any:
        weight, bias = torch.ones(2, 2, device=images.device, requires_grad=True)
        output = F.batch_norm(images, None, None, weight, bias, training=True)
        return gradient(output, bias, torch.full_like(output, 4096))[0]

    yield known("", bias_gradient, [4096.0 * 256] * 2, constant(4, 2, 8, 8).half())


def _half_group_norm_product(_: Scope) -> Iterator[Case]:
    rows = (constant(2, 8) * 400).requires_grad_()
    yield call("", lambda a: F.group_norm(a, 1) * 1000, rows).rounded_to(torch.float16)


def _half_rms_norm_eps(_: Scope) -> Iterator[Case]:
    normalised = partial(F.rms_norm, normalized_shape=(4,), eps=1e-8)
    yield from known_on_both("", normalised, np.zeros((2, 4)), 0 * halves(2, 4))


def _half_average_of_large_window(_: Scope) -> Iterator[Case]:
    def pooled_gradient(image: Any) -> Any:
        return gradient(F.avg_pool2d(image.requires_grad_(), 256) * 1024, image)[0][0, 0, 0]

    pooled = partial(F.adaptive_avg_pool2d, output_size=(1, 2))
    average = known("adaptive", pooled, np.ones((1, 2, 1, 2)), halves(1, 2, 256, 512))
    yield replace(average, layout="channels last")
    image = halves(1, 1, 256, 256)
    yield from known_on_both("gradient", pooled_gradient, np.full(256, 1 / 64), image)


def _half_scans_of_columns(_: Scope) -> Iterator[Case]:
    yield known("cumsum", lambda a: a.cumsum(0)[-1], [1000.0] * 2, bfloats(1000, 2))
    logarithm = [1 + math.log(1000)] * 2
    yield known("logcumsumexp", lambda a: a.logcumsumexp(0)[-1], logarithm, bfloats(1000, 2))
    factor = 1 + 2**-10
    yield known("cumprod", lambda a: a.cumprod(0)[-1], [factor**400] * 2, factor * halves(400, 2))


def _half_index_gradient(_: Scope) -> Iterator[Case]:
    def table_gradient(table: Any, rows: Any) -> Any:
        return gradient(table.requires_grad_()[rows].sum(), table)[0][0]

    rows = torch.zeros(512, dtype=torch.long)
    yield from known_on_both("", table_gradient, np.full(130, 512.0), bfloats(2, 130), rows)


def _half_resampling_gradient(scope: Scope) -> Iterator[Case]:
    """Every value of the output comes from one pixel, whose gradient is therefore their number."""

    def enlarged(mode: str, antialias: bool, size: int, pixel: Any) -> Any:
        output = F.interpolate(pixel.requires_grad_(), size, mode=mode, antialias=antialias)
        return gradient(output.sum(), pixel)[0].sum()

    def sampled(pixel: Any, places: Any) -> Any:
        output = F.grid_sample(pixel.requires_grad_(), places, align_corners=True)
        return gradient(output.sum(), pixel)[0].sum()

    if scope.on_cpu:
        return
    for mode, antialias, shape in (
        ("linear", False, (4096,)),
        ("bilinear", False, (64, 64)),
        ("bilinear", True, (64, 64)),
        ("bicubic", False, (64, 64)),
        ("bicubic", True, (64, 64)),
        ("trilinear", False, (16, 16, 16)),
    ):
        pixel = bfloats(1, 1, *[1] * len(shape))
        yield known(mode, partial(enlarged, mode, antialias, shape[0]), 4096.0, pixel)
    for shape in ((64, 64), (16, 16, 16)):
        pixel, places = bfloats(1, 1, *[1] * len(shape)), 0 * bfloats(1, *shape, len(shape))
        yield known("grid_sample", sampled, 4096.0, pixel, places)


def _half_mean_of_many_losses(_: Scope) -> Iterator[Case]:
    def relative_to_right(scores: Any, labels: Any) -> Any:
        """The loss, and the first score's gradient as a share of the right one."""
        loss = F.nll_loss(scores.requires_grad_(), labels)
        first = gradient(loss * 1024, scores)[0].flatten()[0]
        return torch.stack([loss.detach(), first * (labels.numel() / -1024)])

    for batch, *plane in ((66000,), (1, 256, 257)):
        labels = torch.zeros(batch, *plane, dtype=torch.long)
        scores = -halves(batch, 2, *plane)
        yield from known_on_both("nll_loss", relative_to_right, [1.0, 1.0], scores, labels)
    smoothed = partial(F.cross_entropy, label_smoothing=0.1)
    labels = torch.zeros(4000, dtype=torch.long)
    yield from known_on_both("smoothed", smoothed, math.log(8), halves(4000, 8), labels)


def _half_dot_on_cpu(_: Scope) -> Iterator[Case]:
    def twice_each_row(row: Any, column: Any) -> Any:
        return torch.addmv(row.new_zeros(2), torch.stack([row, row]), column, alpha=2)

    vectors = torch.tensor([[300, 300, 1], [300, -300, 1]], dtype=torch.float16)
    yield known_on_cpu("dot", torch.dot, 1.0, *vectors)
    yield known_on_cpu("addmv", twice_each_row, [2.0, 2.0], *vectors)


def _half_truncated_quotient(_: Scope) -> Iterator[Case]:
    """The quotient is 8.98, which is 9 in bfloat16."""
    truncated = partial(torch.div, rounding_mode="trunc")
    yield from known_on_both("", truncated, np.full(99, 8.0), 512 * bfloats(99), 57 * bfloats(99))


def units() -> dict[str, Unit]:
    return by_name(
        _half_convolution_batch_sum,
        _half_batch_norm_sums,
        _half_group_norm_product,
        _half_rms_norm_eps,
        _half_average_of_large_window,
        _half_scans_of_columns,
        _half_index_gradient,
        _half_resampling_gradient,
        _half_mean_of_many_losses,
        _half_dot_on_cpu,
        _half_truncated_quotient,
    )
