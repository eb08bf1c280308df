format: 1
reason: >
  On ROCm it calls HIP's shuffles, of which several fit at::Half equally well, so clang refuses the
  call. Its overloads for that type are only for CUDA's names. See rusty1s/pytorch_scatter#411.
edits:
  - file: csrc/cuda/utils.cuh
    find: "#define SHFL_UP_SYNC(mask, var, delta) __shfl_up(var, delta)"
    replace: |-
      template <typename T> using Shuffled = std::conditional_t<std::is_same_v<T, at::Half>, float, T>;
      #define SHFL_UP_SYNC(mask, var, delta) __shfl_up(Shuffled<decltype(var)>(var), delta)
  - file: csrc/cuda/utils.cuh
    find: "#define SHFL_DOWN_SYNC(mask, var, delta) __shfl_down(var, delta)"
    replace: "#define SHFL_DOWN_SYNC(mask, var, delta) __shfl_down(Shuffled<decltype(var)>(var), delta)"
