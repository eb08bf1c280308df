format: 1
reason: >
  A division with rounding_mode="trunc" rounds the quotient to 16 bits before it cuts the fraction
  off, so 8.98 becomes 9. With a Python number as the divisor, both devices use float32 already.
  No report is known; verify's checks found it.
corrects:
  area: half precision
  reproduced: simulated
  symptom: >
    `div(rounding_mode="trunc")` of two 16-bit tensors was too large by one just below a whole quotient.
edits:
  - file: aten/src/ATen/native/cuda/BinaryDivTruncKernel.cu
    find: return std::trunc(a / b);
    replace: return std::trunc(static_cast<at::acc_type<scalar_t, true>>(a) / b);
  - file: aten/src/ATen/native/cpu/BinaryOpsKernel.cpp
    find: |2-
        } else {
          AT_DISPATCH_FLOATING_TYPES_AND2(
              kBFloat16, kHalf, dtype, "div_trunc_cpu", [&]() {
    replace: |2-
        } else if (at::isReducedFloatingType(dtype)) {
          AT_DISPATCH_REDUCED_FLOATING_TYPES(dtype, "div_trunc_cpu", [&]() {
            cpu_kernel(iter, [](scalar_t a, scalar_t b) -> scalar_t {
              return std::trunc(static_cast<float>(a) / static_cast<float>(b));
            });
          });
        } else {
          AT_DISPATCH_FLOATING_TYPES(
              dtype, "div_trunc_cpu", [&]() {
