format: 1
reason: >
  Debian has no rocm-core/rocm_version.h, so the pin generates one at the top of the tree. Without
  this, CMake would read hip_version.h, whose patch number makes ROCm 6.4.3 count as 10.38.
edits:
  - file: cmake/public/LoadHIP.cmake
    find: PATHS ${ROCM_INCLUDE_DIRS}
    replace: PATHS ${ROCM_INCLUDE_DIRS} ${PROJECT_SOURCE_DIR}
