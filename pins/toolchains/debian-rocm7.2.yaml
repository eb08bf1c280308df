format: 1
kind: rootfs
description: Debian 13 with ROCm 7.2 from experimental, which still serves gfx900 and gfx906.
debian:
  suite: trixie
  extra_suites: [sid, experimental]
  snapshot: 20261030T120000Z
  disk_gib: 8
  apt_flags: [--solver, "3.0", --no-strict-pinning]
  install:
    - [build-essential, ca-certificates, ccache, cmake, git, mold, ninja-build, pkgconf,
       libdrm-dev, libnuma-dev, python3-dev, python3-venv]
    # Also those that others bring along, or apt could take sid's ROCm 6.4 for them.
    - [hipcc/experimental, libamd-comgr-dev/experimental, libamd-comgr3/experimental,
       libamdhip64-dev/experimental, libhipblas-common-dev/experimental, libhipblas-dev/experimental,
       libhipblaslt-dev/experimental, libhipcub-dev/experimental, libhipfft-dev/experimental,
       libhiprand-dev/experimental, libhipsolver-dev/experimental, libhipsparse-dev/experimental,
       libhsa-runtime-dev/experimental, libmiopen-dev/experimental, librocblas-dev/experimental,
       librocfft-dev/experimental, librocm-core-dev/experimental, librocm-smi-dev/experimental,
       librocprim-dev/experimental, librocrand-dev/experimental, librocsolver-dev/experimental,
       librocsparse-dev/experimental, librocthrust-dev/experimental, libroctx-dev/experimental]
    # PyTorch includes amdsmi.h from 2.13 on, and its CMake does not check for it.
    - [libamd-smi-dev/sid, libopenblas-dev]
additions:
  # hipSOLVER's CMake package fails without this library, and does not depend on it.
  - install: [[libhipsolver-fortran1/experimental]]
environment:
  # Debian leaves out the sources of these kernels, so a 3 by 3 convolution would fail to compile.
  MIOPEN_DEBUG_CONV_WINOGRAD: "0"
