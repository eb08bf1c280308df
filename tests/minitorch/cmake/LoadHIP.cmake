list(APPEND CMAKE_MODULE_PATH $ENV{ROCM_PATH}/lib/${CMAKE_LIBRARY_ARCHITECTURE}/cmake/hip)
# FindHIP would start hipconfig, and that clang, for each of these.
set(HIP_PLATFORM amd CACHE STRING "")
set(HIP_COMPILER clang CACHE STRING "")
set(HIP_RUNTIME rocclr CACHE STRING "")
find_package(HIP MODULE QUIET)
if(NOT HIP_FOUND)
  # As in PyTorch, this is no error.
  set(USE_ROCM OFF)
endif()
message(STATUS "  USE_ROCM : ${USE_ROCM}")

set(ROCM_ARCH $ENV{PYTORCH_ROCM_ARCH})
list(APPEND HIP_CLANG_FLAGS -fno-gpu-rdc -std=c++17)
foreach(arch ${ROCM_ARCH})
  list(APPEND HIP_CLANG_FLAGS --offload-arch=${arch})
endforeach()
