"""Faults of the kinds that a card has had. Each spares float64, which is the reference."""

import os
import resource
from functools import wraps

import torch

F = torch.nn.functional
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def plant(module, name):
    def decorate(fault):
        right = getattr(module, name)

        @wraps(right)
        def planted(first, *arguments, **keywords):
            if first.dtype in (torch.float64, torch.complex128):
                return right(first, *arguments, **keywords)
            return fault(right, first, *arguments, **keywords)

        setattr(module, name, planted)

    return decorate


def with_gradient_times(tensor, factor):
    return tensor.detach() + factor * (tensor - tensor.detach())


@plant(F, "batch_norm")
def off_by_a_hundredth_on_large_odd_planes(right, x, *arguments, **keywords):
    plane = x[0, 0].numel()
    factor = 1.01 if plane > 1024 and plane % 4 else 1
    return right(with_gradient_times(x, factor), *arguments, **keywords)


@plant(F, "group_norm")
def half_the_weight_gradient_of_a_large_batch(right, x, groups, weight, *arguments):
    return right(x, groups, with_gradient_times(weight, 0.5 if len(x) > 128 else 1), *arguments)


@plant(F, "avg_pool2d")
def wrong_gradient_for_channels_last(right, x, *arguments, **keywords):
    is_hit = keywords.get("padding") and x.stride(1) == 1
    return right(with_gradient_times(x, 0.9 if is_hit else 1), *arguments, **keywords)


@plant(torch._VF, "lstm")
def ignores_dropout(right, x, *arguments):
    return right(x, *(0.0 if isinstance(value, float) else value for value in arguments))


@plant(torch, "dot")
def zero_for_complex_vectors(right, x, y):
    return right(x, y) * (not x.is_complex())


@plant(torch, "argmin")
def overlooks_nan(right, x, *arguments, **keywords):
    return right(x.nan_to_num(float("inf"), float("inf"), -float("inf")), *arguments, **keywords)


@plant(torch, "tanh")
def reads_beyond_its_input(right, x):
    is_hit = x.storage_offset() == 1 and x.is_contiguous()
    return right(x) + 0 * x.detach().as_strided((), (), 0) if is_hit else right(x)


@plant(torch, "fmod")
def takes_the_sign_of_a_number(right, x, divisor, **keywords):
    return (right if torch.is_tensor(divisor) else torch.remainder)(x, divisor, **keywords)


@plant(torch.Tensor, "index_add_")
def skips_a_place_in_three_dimensions(right, x, dim, places, rows):
    if x.dim() == 3 and len(places) > 16:
        places, rows = places[1:], rows.narrow(dim, 1, len(places) - 1)
    return right(x, dim, places, rows)


@plant(torch, "poisson")
def repeats_its_draws(right, rates):
    return right(rates, torch.Generator().manual_seed(0))


@plant(torch, "cummin")
def aborts(*_, **__):
    os.abort()


@plant(torch, "sinh")
def raises_on_the_first_call(right, x, calls=[]):  # noqa: B006
    calls.append(x)
    if len(calls) == 1:
        raise RuntimeError("HIP error: invalid configuration argument")
    return right(x)
