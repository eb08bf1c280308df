format: 1
name: cupy
package: cupy
version: 13.6.0
source:
  sdist: cupy-13.6.0.tar.gz
  sha256: 3cba30ae3dd32b5d5c6536e710cb98015227cd4ba83c46b3f1825a7ae55b6667
patches: [cupy-no-rocfft, cupy-portable-rocm]
requirements: ["Cython>=3,<3.2", fastrlock, setuptools<80]
environment:
  CUPY_INSTALL_USE_HIP: "1"
  CUPY_NUM_BUILD_JOBS: ${MAX_JOBS}
  CUPY_NUM_NVCC_THREADS: "1"
  HIPCC: ${PYTORCH_NVCC}
features_off: [NCCL]
check: |
  import cupy
  assert cupy.cuda.runtime.is_hip
