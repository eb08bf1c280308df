"""The CPU's result in a 16-bit dtype, where it lacks a step of the call in that dtype."""

import re
from typing import Any

from .. import load
from . import torch
from .case import mapped

# torch's tables list a dtype as soon as one sample takes it.
NO_SUCH_DTYPE = re.compile(r"not implemented for '\w+'")


def _converted(value: Any, dtypes: dict[Any, Any]) -> Any:
    def convert(part: Any) -> Any:
        return part.to(dtypes.get(part.dtype, part.dtype)) if torch.is_tensor(part) else part

    return mapped(convert, value)


class RoundingEachStep(load("torch.utils._python_dispatch").TorchDispatchMode):  # type: ignore[misc]
    """A step that lacks the dtype is computed in 32 bits and rounded, as a GPU's kernel does it."""

    def __init__(self, dtype: Any) -> None:
        super().__init__()
        real = torch.float16 if dtype == torch.complex32 else dtype
        self.narrower = {torch.float32: real, torch.complex64: torch.complex32}
        self.wider = {narrow: wide for wide, narrow in self.narrower.items()}

    def _would_lose_its_result(self, step: Any, keywords: Any) -> bool:
        """It would write into a converted copy."""
        if "out" in keywords:
            return keywords["out"].dtype in self.wider
        return bool(step._schema.is_mutable)

    def __torch_dispatch__(self, step: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        try:
            return step(*args, **kwargs)
        except RuntimeError as error:
            if self._would_lose_its_result(step, kwargs) or not NO_SUCH_DTYPE.search(str(error)):
                raise
        args, kwargs = _converted((args, kwargs), self.wider)
        return _converted(step(*args, **kwargs), self.narrower)
