format: 1
reason: >
  With an integer dtype, linspace and logspace compute in float32 on a GPU, and then cut the
  fraction off (pytorch/pytorch#181807 and #82230). A rounded step puts a whole value just below
  itself in float64 too, so linspace now divides last, also on the CPU. ROCm's pow can miss a
  whole power by its last bit, as in 3 to the power of 1, so logspace takes the whole number there.
corrects:
  area: tensors
  reproduced: simulated
  symptom: >
    An integer `linspace` or `logspace` was off by one, and by more above 2**24.
edits:
  - file: aten/src/ATen/native/cuda/RangeFactories.cu
    find: |2-
            // Cast `end` and `start` to `float`, since range can be larger than scalar_t for integral types
            float step = (static_cast<float>(scalar_end) - static_cast<float>(scalar_start)) / (steps - 1);
            const int64_t halfway = steps / 2;
            gpu_kernel_with_index(r, [scalar_start, scalar_end, steps, step, halfway]GPU_LAMBDA(int64_t ind) -> scalar_t {
              if (ind < halfway) {
                return scalar_start + (step * ind);
              }

              return scalar_end - step * (steps - ind - 1);
    replace: |2-
            const double span = static_cast<double>(scalar_end) - static_cast<double>(scalar_start);
            gpu_kernel_with_index(r, [scalar_start, scalar_end, steps, span]GPU_LAMBDA(int64_t ind) -> scalar_t {
              const int64_t left = steps - 1 - ind;
              return ind < left ? scalar_start + span * ind / (steps - 1) : scalar_end - span * left / (steps - 1);
  - file: aten/src/ATen/native/cuda/RangeFactories.cu
    find: float scalar_base = static_cast<float>(base); // Use float to avoid promotion to double
    replace: const double scalar_base = base;
  - file: aten/src/ATen/native/cuda/RangeFactories.cu
    find: |2-
            float step = static_cast<float>(scalar_end - scalar_start) / (steps - 1);
            const int64_t halfway = steps / 2;
            gpu_kernel_with_index(r, [scalar_start, scalar_end, scalar_base, steps, step, halfway]GPU_LAMBDA(int64_t ind) -> scalar_t {
              if (ind < halfway) {
                return std::pow(scalar_base, scalar_start + step * ind);
              }
              return std::pow(scalar_base, scalar_end - step * (steps - ind - 1));
    replace: |2-
            const double step = static_cast<double>(scalar_end - scalar_start) / (steps - 1);
            gpu_kernel_with_index(r, [scalar_start, scalar_end, scalar_base, steps, step]GPU_LAMBDA(int64_t ind) -> scalar_t {
              const int64_t left = steps - 1 - ind;
              const double power = std::pow(scalar_base, ind < left ? scalar_start + step * ind : scalar_end - step * left);
              const double whole = std::round(power);
              return std::abs(power - whole) <= std::abs(whole) * 0x1p-51 ? whole : power;
  - file: aten/src/ATen/native/cpu/RangeFactoriesKernel.cpp
    find: |2-
        AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2(kHalf, kBFloat16, iter.dtype(), "linspace_cpu", [&]() {
    replace: |2-
        if (isIntegralType(iter.dtype(), false)) {
          return AT_DISPATCH_INTEGRAL_TYPES(iter.dtype(), "linspace_cpu", [&]() {
            const double start = scalar_start.to<scalar_t>();
            const double end = scalar_end.to<scalar_t>();
            int64_t next = 0;
            cpu_serial_kernel(iter, [&]() -> scalar_t {
              const int64_t ind = next++;
              const int64_t left = steps - 1 - ind;
              return ind < left ? start + (end - start) * ind / (steps - 1) : end - (end - start) * left / (steps - 1);
            });
          });
        }
        AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2(kHalf, kBFloat16, iter.dtype(), "linspace_cpu", [&]() {
