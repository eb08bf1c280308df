"""Time the forward pass of one network."""

import time

from . import answer, networks
from .torch_checks import start

WARM_UP_RUNS = 3
WARM_UP_SECONDS = 0.5


def bench(network: str, batch: int, device: str, runs: int) -> "list[float]":
    """The seconds that each run took."""
    torch = start(device)
    model = torch.nn.Sequential(*getattr(networks, network)()).eval().to(device)
    images = torch.randn(batch, 3, 224, 224).to(device)

    def timed() -> float:
        started = time.perf_counter()
        model(images)
        if device != "cpu":
            # A call returns once its kernels are queued.
            torch.cuda.synchronize()
        return time.perf_counter() - started

    with torch.no_grad():
        # This first pass also compiles kernels. The next ones let the card's clock rise.
        if not torch.isfinite(model(images).cpu()).all():
            raise RuntimeError("the network's output is not finite")
        warm_up = [timed() for _ in range(WARM_UP_RUNS)]
        while sum(warm_up) < WARM_UP_SECONDS:
            warm_up.append(timed())
        return [timed() for _ in range(runs)]


if __name__ == "__main__":
    answer(bench)
