"""Build an extension with g++ against this torch, and use it."""

import os

import torch
from torch.utils.cpp_extension import load_inline

# const_data_ptr is among the templates that clang, left to itself, names otherwise than g++.
_SOURCE = """
#if defined(__clang__)
#error this is not g++
#endif
at::Tensor scaled(at::Tensor x) {
  TORCH_CHECK(x.dim() == 1, "one dimension");
  return torch::sigmoid(x) * x.const_data_ptr<float>()[0];
}
TORCH_LIBRARY(by_gcc, library) { library.def("scaled", scaled); }
"""

os.environ["CXX"] = "g++"
module = load_inline("by_gcc", _SOURCE, functions=["scaled"], build_directory=".")
x = torch.tensor([2.0, 0.0], requires_grad=True)
module.scaled(x).sum().backward()
torch.testing.assert_close(torch.ops.by_gcc.scaled(x), 2 * x.sigmoid())
torch.testing.assert_close(x.grad, 2 * x.sigmoid() * (1 - x.sigmoid()))
try:
    message = str(module.scaled(torch.ones(2, 2)))
except RuntimeError as error:
    message = str(error)
assert "one dimension" in message, "the extension's error did not reach Python"
