"""What is not compared, each with its reason."""

import re


def _all(reason: str, *names: str) -> dict[str, str]:
    return dict.fromkeys(names, reason)


LEFT_OUT = {
    **_all(
        "its values are whatever the memory held",
        *("empty", "empty_like", "empty_permuted", "empty_strided"),
        *("new_empty", "new_empty_strided", "resize_", "resize_as_"),
    ),
    "sparse.mm.reduce": "torch has it for the CPU alone",
    "Muon": "it computes in bfloat16, whatever the dtype of its weights",
}
OWN_LAYOUT_ONLY = _all(
    "it reads the memory around its input",
    *("as_strided", "as_strided.partial_views", "as_strided_copy", "as_strided_scatter"),
)
_POLYNOMIALS = (
    *(f"{shift}chebyshev_polynomial_{kind}" for shift in ("", "shifted_") for kind in "tuvw"),
    *("hermite_polynomial_h", "hermite_polynomial_he"),
    *("laguerre_polynomial_l", "legendre_polynomial_p"),
)
NO_EXTREMES = {
    **_all(
        "C++ leaves open which integer a value beyond the range becomes",
        *("byte", "char", "short", "int", "long"),
    ),
    **_all("its degree is such an integer", *(f"special.{name}" for name in _POLYNOMIALS)),
}
NO_GRADIENT = {
    "logcumsumexp": "the table's inputs are near 10,000, which leaves their gradient three digits",
}
OTHER_IN_NUMPY = _all("NumPy divides by n, and torch by n - 1", "std", "var")
NOT_ON_THE_CPU = _all(
    "its formula loses more digits than the limit allows, and the CPU cannot excuse itself",
    *("nn.functional.ctc_loss", "nn.CTCLoss", "nn.functional.scaled_dot_product_attention"),
    *("cov", "linalg.det.singular"),
)
REFUSES_A_NUMBER = re.compile(r"same device|CPU scalar|\.is_cuda\(\)")
"""The error of an operator, such as hypot, that has no kernel for a single value on the CPU."""
