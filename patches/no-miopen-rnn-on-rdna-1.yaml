format: 1
reason: >
  MIOpen sums an RNN's bias gradients with a kernel that it compiles for a fixed list of targets.
  RDNA 1 is not among them, so backward raises miopenStatusUnknownError there
  (jc1122/pytorch-gfx1010 also routes RNNs around MIOpen). Those cards take torch's own cells.
corrects:
  area: layers
  reproduced: simulated
  symptom: >
    On RDNA 1, an LSTM's backward raised `miopenStatusUnknownError`.
edits:
  - file: aten/src/ATen/native/RNN.cpp
    find: |2
          return is_miopen_acceptable;
    replace: |2
      #ifdef USE_ROCM
          if (is_miopen_acceptable && detail::getCUDAHooks().hasCUDA() &&
              detail::getCUDAHooks().isGPUArch(input.device().index(), {"gfx101"})) return false;
      #endif
          return is_miopen_acceptable;
