format: 1
reason: >
  With USE_ROCM_CK_GEMM off, a dead branch still calls into Composable Kernel. Only the optimiser
  removes it, so a wheel of the quick profile would have an undefined symbol.
edits:
  - file: aten/src/ATen/native/cuda/GroupedBlas.cpp
    regex: true
    find: ^ *at::hip::detail::group_gemm_ck\(.*\);$
    replace: |-
      #ifdef USE_ROCM_CK_GEMM // not left to the optimiser
      \g<0>
      #endif
    applied: // not left to the optimiser
