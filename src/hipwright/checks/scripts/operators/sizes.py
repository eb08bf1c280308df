"""Operators at sizes on both sides of their kernels' thresholds. The tables' samples are tiny."""

from . import (
    instances,
    sizes_algebra,
    sizes_attention,
    sizes_convolutions,
    sizes_layers,
    sizes_rare,
    sizes_tensors,
)
from .case import Unit


def units() -> dict[str, Unit]:
    return (
        sizes_layers.units()
        | sizes_attention.units()
        | sizes_convolutions.units()
        | sizes_algebra.units()
        | sizes_tensors.units()
        | sizes_rare.units()
        | instances.units()
    )
