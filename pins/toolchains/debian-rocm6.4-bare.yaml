format: 1
kind: rootfs
description: Debian 13 with ROCm 6.4 from sid, for a source that brings its own third_party.
# This is debian-rocm6.4 without Debian's copies of PyTorch's libraries. CMake would take their
# headers, ideep's and oneDNN's for two, before those of the submodules.
has: {python: "3.13", glibc: "2.43"}
debian:
  suite: trixie
  extra_suites: [sid]
  snapshot: 20261030T120000Z
  disk_gib: 13
  apt_flags: [--solver, "3.0", --no-strict-pinning]
  install:
    - [build-essential, ca-certificates, ccache, cmake, git, mold, ninja-build, pkgconf,
       libnuma-dev, librocm-smi-dev, libroctx-dev, python3-dev, python3-venv]
    - [hipcc/sid, libamd-comgr-dev/sid, libamdhip64-dev/sid, libhipblas-dev/sid,
       libhipblaslt-dev/sid, libhipcub-dev/sid, libhipfft-dev/sid, libhiprand-dev/sid,
       libhipsolver-dev/sid, libhipsparse-dev/sid, libmiopen-dev/sid, librocblas-dev/sid,
       librocprim-dev/sid, librocrand-dev/sid, librocsolver-dev/sid, librocsparse-dev/sid,
       librocthrust-dev/sid]
    - [libopenblas-dev]
