format: 1
reason: >
  PyTorch 2.8 to 2.12 call rsmi_init, and get its library only through RCCL. With USE_NCCL off, the
  build would end well and `import torch` would fail (pytorch/pytorch#158725).
edits:
  - file: cmake/public/LoadHIP.cmake
    find: find_library(ROCM_ROCTX_LIB roctx64 HINTS ${ROCM_PATH}/lib)
    replace: |-
      find_library(ROCM_ROCTX_LIB roctx64 HINTS ${ROCM_PATH}/lib)
          find_library(ROCM_SMI_LIB rocm_smi64 HINTS ${ROCM_PATH}/lib)
          list(APPEND Caffe2_HIP_DEPENDENCY_LIBS ${ROCM_SMI_LIB})
