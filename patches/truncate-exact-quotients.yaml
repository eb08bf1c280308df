format: 1
reason: >
  With rounding_mode="trunc", the last bit of a quotient decides the result. A GPU multiplies by the
  reciprocal of a Python number, and 41 times that of 41 is below 1. Both devices round a quotient
  of two 16-bit tensors first, so 8.98 becomes 9. No report is known; verify's checks found both.
corrects:
  area: tensors
  reproduced: simulated
  symptom: >
    `div(rounding_mode="trunc")` was off by one: 41 by 41.0 gave 0, and 512 by 57 in bfloat16 gave 9.
edits:
  - file: aten/src/ATen/native/cuda/BinaryDivTruncKernel.cu
    find: auto inv_b = accscalar_t(1.0) / iter.scalar_value<accscalar_t>(2);
    replace: auto divisor = iter.scalar_value<accscalar_t>(2);
  - file: aten/src/ATen/native/cuda/BinaryDivTruncKernel.cu
    find: |2-
      [inv_b] GPU_LAMBDA(scalar_t a) -> scalar_t {
                  return std::trunc(a * inv_b);
    replace: |2-
      [divisor] GPU_LAMBDA(scalar_t a) -> scalar_t {
                  return std::trunc(a / divisor);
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
