"""Count one group of cases for card_counts.py: ``counts.py GROUP (patched | unpatched)``.

Each case is a line of JSON. `unpatched` makes the same wheel take the paths that its patches
replace.
"""

import json
import os
import resource
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F  # noqa: N812

MIB = 2**20
# The channels and the side of the image.
RESNET_50 = ((64, 56), (128, 28), (256, 14), (512, 7))
STABLE_DIFFUSION = ((320, 64), (640, 32), (1280, 16), (1280, 8))


def report(case: str, cost: str, **kernels: str) -> None:
    print(json.dumps({"case": case, "cost": cost, "kernels": kernels}), flush=True)


def normal(*shape: int, dtype: Any = torch.float32) -> Any:
    return torch.randn(shape).to(dtype).cuda()


@contextmanager
def counted(case: str) -> Iterator[None]:
    """Report the wave instructions and the bytes of the launches within."""
    profile = Path(os.environ["HIPWRIGHT_PROFILE"])
    torch.cuda.synchronize()
    profile.write_text("", "utf-8")
    yield
    torch.cuda.synchronize()
    instructions: Counter[str] = Counter()
    moved: Counter[str] = Counter()
    for line in profile.read_text("utf-8").splitlines():
        kernel, executed, size = line.split()
        instructions[kernel] += int(executed)
        moved[kernel] += int(size)
    kernels = {kernel: cost(count, moved[kernel]) for kernel, count in instructions.most_common(6)}
    report(case, cost(instructions.total(), moved.total()), **kernels)


def cost(instructions: int, moved: int) -> str:
    return f"{instructions / 1e6:.1f} / {moved / MIB:.0f}"


def take_miopens_layers() -> None:
    """A convolution's gradients cannot be sent back to MIOpen."""

    def convolve(images: Any, weight: Any, bias: Any, *geometry: Any) -> Any:
        stride, padding, dilation, groups = geometry
        times = torch.backends.cudnn.benchmark
        return torch.miopen_convolution(
            images, weight, bias, padding, stride, dilation, groups, times, False
        )

    def normalise(images: Any, mean: Any, variance: Any, weight: Any, bias: Any, *rest: Any) -> Any:
        return torch.miopen_batch_norm(images, weight, bias, mean, variance, *rest)[0]

    # MIOpen's default, which the wheel changes only where the variable is not set.
    os.environ["MIOPEN_FIND_MODE"] = "DYNAMIC_HYBRID"
    F.conv2d, F.batch_norm = convolve, normalise


def take_all_scores_at_once() -> None:
    os.environ["TORCH_SDPA_CHUNK_SCORES"] = str(2**40)


def take_im2col() -> None:
    torch.backends.cudnn.enabled = False


def attend(heads: int, tokens: int, backward: bool, is_causal: bool = False) -> None:
    parts = [normal(1, heads, tokens, 64, dtype=torch.half) for _ in range(3)]
    for part in parts:
        part.requires_grad_(backward)
    output = F.scaled_dot_product_attention(*parts, is_causal=is_causal)
    if backward:
        output.backward(output.detach())


def attention_memory() -> None:
    for tokens in (8192, 32768):
        for backward in (False, True):
            torch.cuda.reset_peak_memory_stats()
            try:
                attend(8, tokens, backward)
                peak = f"{torch.cuda.max_memory_allocated() / MIB:.0f} MiB"
            except torch.OutOfMemoryError:
                peak = "out of memory"
            direction = "with backward" if backward else "forward"
            report(f"Peak of attention, 8 heads, {tokens:,} tokens, {direction}", peak)


def attention() -> None:
    for mask in ("unmasked", "causal"):
        for backward in (False, True):
            direction = "with backward" if backward else "forward"
            with counted(f"Attention, 1 head, 6,144 tokens, {mask}, {direction}"):
                attend(1, 6144, backward, mask == "causal")


def first_calls() -> None:
    layer = torch.nn.Conv2d(64, 64, 3, padding=1, bias=False).cuda()
    images = normal(2, 64, 28, 28)
    with counted("First two calls of a 3 x 3 layer, 2 x 64 x 28 x 28"):
        layer(images)
        layer(images)


def later_calls() -> None:
    """None of these layers goes to MIOpen, so a first call launches what a later one does."""
    # rocBLAS clears its workspace once.
    normal(8, 8) @ normal(8, 8)
    models = (
        ("ResNet-50", RESNET_50, 16, torch.float32),
        ("Stable Diffusion", STABLE_DIFFUSION, 2, torch.float16),
    )
    for model, layers, batch, dtype in models:
        for channels, side in layers:
            images = normal(batch, channels, side, side, dtype=dtype)
            weight = normal(channels, channels, 3, 3, dtype=dtype)
            with counted(f"{model}, {batch} x {channels} x {side} x {side}"):
                F.conv2d(images, weight, padding=1)


def first_step() -> None:
    import torchvision

    model = torchvision.models.resnet18().cuda()
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    model(normal(8, 3, 224, 224)).sum().backward()
    torch.cuda.synchronize()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    report("Compilers' CPU time in ResNet-18's first step", f"{seconds:.1f} s")


def batch_norm() -> None:
    for channels, side in ((64, 56), (256, 14)):
        layer = torch.nn.BatchNorm2d(channels).cuda()
        images = normal(16, channels, side, side).requires_grad_()
        with counted(f"Batch norm with backward, 16 x {channels} x {side} x {side}"):
            output = layer(images)
            output.backward(output.detach())


UNPATCH = {
    attention_memory: take_all_scores_at_once,
    attention: take_all_scores_at_once,
    first_calls: take_miopens_layers,
    later_calls: take_im2col,
    first_step: take_miopens_layers,
    batch_norm: take_miopens_layers,
}

if __name__ == "__main__":
    _, name, variant = sys.argv
    (group,) = (group for group in UNPATCH if group.__name__ == name)
    if variant == "unpatched":
        UNPATCH[group]()
    group()
