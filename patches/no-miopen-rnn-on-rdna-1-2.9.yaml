format: 1
reason: >
  This is no-miopen-rnn-on-rdna-1 (jc1122/pytorch-gfx1010) for releases whose isGPUArch takes the
  device last. Read against CUDAHooksInterface.h in the wheels of 2.9.1, 2.11.0 and 2.14.0.
edits:
  - file: aten/src/ATen/native/RNN.cpp
    find: |2
          return is_miopen_acceptable;
    replace: |2
      #ifdef USE_ROCM
          if (is_miopen_acceptable && detail::getCUDAHooks().hasCUDA() &&
              detail::getCUDAHooks().isGPUArch({"gfx101"}, input.device().index())) return false;
      #endif
          return is_miopen_acceptable;
