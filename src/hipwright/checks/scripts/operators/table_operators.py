"""Every operator and foreach function of PyTorch's tables, on the tables' own samples."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from . import exceptions, tables, torch
from .case import Case, Scope, Unit, flattened
from .judge import NotComparable
from .layouts import AS_GIVEN
from .not_unique import TIES_MATTER, UNIQUE_FORMS
from .plans import Share, chosen, dtypes_of, share_of_table, tensors_in

_EXTREMES = (0.0, 1e-30, 1e-7, 1e-3, 0.5, 1.0, 1.5, 2.5, 20.0, 90.0, 1e4, 1e30, float("inf"))
# These, and most complex functions, are compiled on first use. That takes a second for each dtype
# and layout, so only a thorough run tries them all.
_COMPILED_AT_RUN_TIME = re.compile(
    r"special\.(?!xlog|ndtr$).*|(polygamma|mvlgamma|jiterator).*|(masked\.)?prod"
    r"|digamma|lgamma|erfinv|i0|sinc|exp2|gcd|lcm|fft\.(?!i?fftshift).*|i?stft"
)
_FOREACH_KINDS = ("unary", "binary", "pointwise", "reduce", "other")
# More than one thread block's share, and no multiple of any vector's width.
_LONG = 4099


def _arguments(sample: Any) -> tuple[Any, ...]:
    return (sample.input, *sample.args)


def _label(number: int, arguments: Any) -> str:
    shapes = [str(list(tensor.shape)) for tensor in tensors_in(arguments)[:3]]
    return " ".join([f"sample {number}", *shapes])


def _has_ties(tensor: Any) -> bool:
    return bool(tensor.detach().double().unique().numel() < tensor.numel())


def _case(name: str, row: Any, number: int, sample: Any, dtype: Any) -> Case:
    arguments = _arguments(sample)
    case = Case(_label(number, arguments), row.op, arguments, sample.kwargs, dtype)
    case = replace(case, elementwise=tables.is_elementwise(row))
    if name in TIES_MATTER and _has_ties(sample.input):
        # The gradient goes to whichever of the equal values was chosen.
        case = replace(case, differentiated=lambda results: ())
    if name in UNIQUE_FORMS:
        return replace(case, function=partial(UNIQUE_FORMS[name], row.op))
    if name in TIES_MATTER:
        return case
    return replace(case, differentiated=sample.output_process_fn_grad)


def cases_of(name: str, row: Any, dtype: Any, has_gradient: bool) -> list[Case]:
    samples = tables.samples_of(row, dtype, has_gradient)
    return [_case(name, row, number, sample, dtype) for number, sample in enumerate(samples)]


def _into_wider(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    """With an output of another dtype, torch takes the kernels that convert as they store."""
    result = function(*arguments, **keywords)
    dtype = torch.complex128 if result.is_complex() else torch.float64
    wider = function(*arguments, **keywords, out=torch.empty_like(result, dtype=dtype))
    # It is no more exact for that: the cosine of an integer is computed in float32.
    return wider.cpu().to(result.dtype)


def _elementwise_cases(name: str, row: Any, usual: Case, scope: Scope) -> Iterator[Case]:
    """`usual` is a case whose tensors all have one shape."""

    def with_tensors(label: str, change: Callable[[Any], Any]) -> Case:
        arguments = [change(part) if torch.is_tensor(part) else part for part in usual.arguments]
        return replace(usual, label=label, arguments=arguments)

    def long(tensor: Any) -> Any:
        values = tensor.detach().flatten()[torch.arange(_LONG) % tensor.numel()]
        return values.requires_grad_(tensor.requires_grad)

    for layout in (AS_GIVEN, "shifted by 1", "shifted by 2") if scope.thorough else (AS_GIVEN,):
        yield replace(with_tensors(f"{_LONG} values", long), layout=layout)
    is_usual = usual.dtype == torch.float32 and not _COMPILED_AT_RUN_TIME.fullmatch(name)
    if row.supports_out and (scope.thorough or is_usual):
        wider = with_tensors("into a wider dtype", torch.Tensor.detach)
        for layout in (AS_GIVEN, "strided"):
            yield replace(wider, function=partial(_into_wider, usual.function), layout=layout)
    # A step on the way can overflow, which only the CPU's result in the same dtype excuses.
    if usual.dtype.is_floating_point and not scope.on_cpu and name not in exceptions.NO_EXTREMES:
        values = torch.tensor([*_EXTREMES, *(-value for value in _EXTREMES), float("nan")])
        values = values.to(usual.dtype)
        grids = iter(torch.meshgrid([values] * len(tensors_in(usual.arguments)), indexing="ij"))
        yield with_tensors("extreme values", lambda tensor: next(grids).contiguous())


def _has_one_shape(case: Case) -> bool:
    tensors = tensors_in([case.arguments, case.keywords])
    return all(tensor.shape == tensors[0].shape and tensor.numel() > 4 for tensor in tensors)


def _in_dtype(name: str, row: Any, dtype: Any, share: Share, scope: Scope) -> Iterator[Case]:
    has_gradient = dtype in row.supported_backward_dtypes(torch.device(scope.device).type)
    cases = cases_of(name, row, dtype, has_gradient and name not in exceptions.NO_GRADIENT)
    for case in chosen(cases, share):
        if case.layout == AS_GIVEN or name not in exceptions.OWN_LAYOUT_ONLY:
            yield case
    usual = next(filter(_has_one_shape, cases), None) if tables.is_elementwise(row) else None
    if usual:
        yield from _elementwise_cases(name, row, usual, scope)


def _operator(name: str, row: Any, scope: Scope) -> Iterator[Case]:
    if scope.on_cpu and name in exceptions.NOT_ON_THE_CPU:
        return
    supported = row.supported_dtypes(torch.device(scope.device).type)
    for place, dtype in enumerate(dtypes_of(scope, supported)):
        is_complex_function = dtype.is_complex and tables.is_elementwise(row)
        if scope.thorough or not (is_complex_function or _COMPILED_AT_RUN_TIME.fullmatch(name)):
            yield from _in_dtype(name, row, dtype, share_of_table(scope, place == 0), scope)
        elif is_complex_function:
            cases = cases_of(name, row, dtype, has_gradient=False)
            yield from islice(filter(_has_one_shape, cases), 1)
        elif place == 0:
            yield from _in_dtype(name, row, dtype, Share(2, 0), scope)


def _beside(
    number: Any, is_first: bool, function: Callable[..., Any], tensor: Any, **keywords: Any
) -> Any:
    try:
        return function(*((number, tensor) if is_first else (tensor, number)), **keywords)
    except RuntimeError as error:
        if exceptions.REFUSES_A_NUMBER.search(str(error)):
            raise NotComparable from error
        raise


def _with_a_number(name: str, row: Any, scope: Scope) -> Iterator[Case]:
    """An operator of two tensors has further kernels for a number on either side."""
    for dtype in dtypes_of(scope, row.supported_dtypes(torch.device(scope.device).type)):
        if dtype.is_complex and not scope.thorough:
            continue
        usual = next(filter(_has_one_shape, cases_of(name, row, dtype, has_gradient=False)))
        for is_first in (False, True):
            tensor, other = usual.arguments[::-1] if is_first else usual.arguments
            # A single value on the CPU takes the same kernels, and more operators accept it.
            number = other.flatten()[0]
            if row.supports_one_python_scalar or (row.supports_rhs_python_scalar and not is_first):
                number = number.item()
            function = partial(_beside, number, is_first, row.op)
            alone = replace(usual, function=function, arguments=[tensor])
            for case in _elementwise_cases(name, row, alone, scope):
                yield replace(case, label=f"{case.label} {'after' if is_first else 'before'} it")


def operators() -> dict[str, Unit]:
    units: dict[str, Unit] = {}
    for name, row in tables.operators().items():
        if name not in exceptions.LEFT_OUT:
            units[name] = partial(_operator, name, row)
        if tables.is_binary(row) and not _COMPILED_AT_RUN_TIME.fullmatch(name):
            units[f"{name} with a number"] = partial(_with_a_number, name, row)
    return units


def _in_place(function: Callable[..., Any], first: Any, *others: Any, **keywords: Any) -> Any:
    function(first, *others, **keywords)
    return first


def _joined(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    """One result in place of dozens, which is quicker to fetch and to compare."""
    return torch.cat([part.flatten() for part in flattened(function(*arguments, **keywords))])


def _foreach(row: Any, scope: Scope) -> Iterator[Case]:
    variants = {"in place": row.inplace_variant and partial(_in_place, row.inplace_variant)}
    if row.supports_out:
        variants["new tensors"] = row.op
    for dtype in dtypes_of(scope, row.dtypes):
        samples = tables.samples_of(row, dtype, False, num_input_tensors=[5])
        for number, sample in enumerate(samples):
            arguments = [list(part) if type(part) is list else part for part in _arguments(sample)]
            for variant, function in variants.items():
                if function:
                    label, joined = f"sample {number}, {variant}", partial(_joined, function)
                    yield Case(label, joined, arguments, sample.kwargs, dtype, elementwise=True)


def foreach_functions() -> dict[str, Unit]:
    names = [f"foreach_{kind}_op_db" for kind in _FOREACH_KINDS]
    rows = [row for name in names for row in tables.table("common_methods_invocations", name)]
    return {row.name: partial(_foreach, row) for row in rows}
