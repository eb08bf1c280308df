format: 1
reason: >
  Debian has no rocm-core/rocm_version.h, so PyTorch reads the one that the pin generates.
edits:
  - file: cmake/public/LoadHIP.cmake
    find: ${ROCM_INCLUDE_DIRS}/rocm-core/rocm_version.h
    replace: ${CMAKE_CURRENT_LIST_DIR}/rocm_version.h
  - file: aten/src/ATen/cuda/tunable/Tunable.cpp
    find: <rocm-core/rocm_version.h>
    replace: <cmake/public/rocm_version.h>
  # The wheel's copy of LoadHIP.cmake reads it too, when a CMake project finds torch.
  - file: CMakeLists.txt
    find: ${PROJECT_SOURCE_DIR}/cmake/public/LoadHIP.cmake
    replace: ${PROJECT_SOURCE_DIR}/cmake/public/LoadHIP.cmake cmake/public/rocm_version.h
  - file: setup.py
    find: '"share/cmake/Caffe2/public/*.cmake",'
    replace: '"share/cmake/Caffe2/public/*",'
