"""PyTorch's own tables of operators, modules and optimisers, from torch.testing._internal."""

import os
import sys
import unittest
from types import SimpleNamespace
from typing import Any

from .. import load
from . import torch


def table(module: str, name: str) -> list[Any]:
    # The tables then give the dtypes that ROCm has.
    os.environ["PYTORCH_TEST_WITH_ROCM"] = "1" if torch.version.hip else "0"
    # Only upstream's test classes use it, so users need not install it.
    stub: Any = SimpleNamespace(TestCase=unittest.TestCase)
    sys.modules.setdefault("expecttest", stub)
    # They import packaging, which torch does not require. hipwright has left its own copy there.
    sys.path.append(os.path.abspath("spare"))
    rows = list(getattr(load(f"torch.testing._internal.{module}"), name))
    # Importing them forbids what users do: setting a back end's flags.
    vars(torch.backends)["__allow_nonbracketed_mutation_flag"] = True
    return rows


def operators() -> dict[str, Any]:
    rows = table("common_methods_invocations", "op_db")
    return {".".join(filter(None, (row.name, row.variant_test_name))): row for row in rows}


def is_binary(row: Any) -> bool:
    return type(row).__name__ == "BinaryUfuncInfo"


def is_elementwise(row: Any) -> bool:
    return is_binary(row) or type(row).__name__ == "UnaryUfuncInfo"


def samples_of(row: Any, dtype: Any, has_gradient: bool, **options: Any) -> Any:
    """They are made on the CPU, so every card gets the same.

    `row.sample_inputs` would search Python's stack for a test case at each call.
    """
    return row.sample_inputs_func(row, "cpu", dtype, has_gradient, **options)
