format: 1
description: PyTorch 2.7.1 on AMD's ROCm 6.3, the ROCm of its official wheels.
verified:
  level: planned
  note: >
    Not built. The commit and the search for ROCm were checked against the release's own wheel,
    the switches only against nearby commits. The image has not been pulled.
version: 2.7.1
releases: ">=2.4,<2.11"
source:
  git: https://github.com/pytorch/pytorch.git
  commit: e2d141dbde55c2a4370fac5165b0561b6af4798b
toolchain: rocm6.3-ubuntu24.04
locks:
  rocm: "6.3"
# 2.7 always compiles Composable Kernel, which fails for targets that it does not list.
targets: [gfx900, gfx906, gfx908, gfx90a, gfx942, gfx1030, gfx1100, gfx1101, gfx1102, gfx1200,
          gfx1201]
# Only the later releases that extend this pin need it.
patches: [link-rocm-smi]
generate:
  - file: third_party/nccl/unused
    reason: Some commits of 2.7 clone NVIDIA's NCCL, also for ROCm, unless its folder is there.
    run: mkdir -p third_party/nccl && touch third_party/nccl/unused
features:
  BUILD_TEST: false
  # These two download AOTriton while they build, and a build has no network.
  USE_FLASH_ATTENTION: false
  USE_MEM_EFF_ATTENTION: false
  USE_MAGMA: false
  USE_MPI: false
environment:
  BLAS: OpenBLAS
requirements: [numpy, packaging, PyYAML, requests, "setuptools>=70.1,<80", six,
               typing-extensions>=4.10, wheel]
companions:
  vision: vision-0.22.1
  audio: audio-2.7.1
run_requirements: [numpy]
disk_gib: 20
fallback: 2.6.0-debian
