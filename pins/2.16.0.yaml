format: 1
description: PyTorch 2.16.0 on Debian's ROCm 7.2. The newest pin, and it needs no container engine.
verified:
  level: probed
  note: >
    Not built. The LoadHIP.cmake, hipify and kernel headers of the release's own wheel pass with
    compression for gfx906 and gfx1030, where four kernels give the CPU's values on simulated cards.
    For the other 11 targets they pass without compression, and no values are compared. That is on
    this pin's toolchain. The switches and requirements were checked only against nearby commits.
    ROCm's libraries launch on a simulated gfx906.
version: 2.16.0
releases: ">=2.13"
source:
  git: https://github.com/pytorch/pytorch.git
  # The one that the release's wheels were built from, which need not be its tag's.
  commit: 3136e671b6655d0fc6b0ac390914ce030fdb473c
toolchain: debian-rocm7.2
locks:
  rocm: "7.2"
  compiler: "22.1"
  host_compiler: "14.2"
# Those that Debian's rocBLAS has kernels for, but for gfx803, which ROCm 7 refuses.
targets: [gfx900, gfx906, gfx908, gfx90a, gfx942, gfx1010, gfx1030, gfx1100, gfx1101, gfx1102,
          gfx1151, gfx1200, gfx1201]
pythons: ["3.11", "3.12", "3.13", "3.14"]
patches: [no-miopen-batch-norm]
# docs/internals/later-pins.md says what each of these was read against.
corrections:
  - fused-sgd-after-a-skipped-step
  - survive-amdsmi
  - import-amdsmi-within-its-hook
  - tell-emulated-bfloat16
  - fused-sgd-dampens-from-second-step
  - factorise-by-lapack
corrections_where_found:
  - add-any-layout-to-nested
  - add-csr-in-place
  - average-large-windows-in-float
  - complex-infinity-norm-gradient
  - conjugate-factors-of-sparse-products
  - det-gradient-of-singular-matrices
  - contiguous-rnn-output-for-miopen
  - cpu-average-gradient-in-float
  - cpu-index-put-sums-in-float
  - embedding-bag-scale-by-own-count
  - exact-gelu-in-fused-encoder
  - exact-integer-linspace
  - foreach-copy-into-mixed-dtypes
  - foreach-max-of-negatives
  - foreach-max-of-minus-infinity
  - group-norm-multiplies-in-float
  - group-norm-on-64-lanes
  - hardsigmoid-keeps-nan
  - index-gradient-sums-in-float-2.7
  - index-put-past-a-dimension-of-one
  - int8-product-by-rocblas
  - keep-float64-digits
  - launch-under-2-32-threads
  - nonzero-static-of-nothing
  - split-rms-norm-launches-too
  - layer-norm-with-bias-alone
  - max-pool-index-of-minus-infinity-2.7
  - nearest-gradient-follows-forward
  - no-miopen-conv-relu-fusion
  - no-miopen-rnn-with-dropout
  - no-miopen-rnn-beyond-32-bits
  - no-miopen-rnn-on-rdna-1-2.9
  - offsets-past-2-31
  - pad-avg-pool-channels-last-gradient
  - read-any-nonzero-byte-as-true-2.16
  - renorm-each-embedding-once
  - resampling-gradient-sums-in-float
  - rnn-state-in-any-layout
  - round-halves-in-float
  - scan-halves-in-float
  - shuffle-channels-in-any-layout
  - sort-every-nan-last
  - split-and-cat-in-any-layout
  - split-real-ffts
  - sum-conv-gradients-in-float32
  - sum-nll-loss-in-float
  - nll-loss-from-optional-weight
  - truncate-exact-quotients
  - wait-for-the-whole-block
  - zeta-in-float64
  - trap-out-of-line-on-gfx11
era:
  backend: scikit-build-core
features:
  BUILD_TEST: false
  # These two download AOTriton while they build, and a build has no network.
  USE_FLASH_ATTENTION: false
  USE_MEM_EFF_ATTENTION: false
  # Debian has no roctracer, and its RCCL lacks the older cards.
  USE_KINETO: false
  USE_NCCL: false
  USE_MAGMA: false
  USE_MPI: false
  USE_NVSHMEM: false
  # These build on Composable Kernel, which is written for AMD's clang, and this is Debian's.
  USE_MSLK: false
  USE_ROCM_CK_GEMM: false
  USE_ROCM_CK_SDPA: false
environment:
  BLAS: OpenBLAS
requirements: [build, numpy, packaging>=24.2, PyYAML, scikit-build-core>=1.1.1,
               "setuptools>=77,<82", six, typing-extensions>=4.15]
companions:
  vision: vision-0.29.2
  audio: audio-2.11.1
gaps:
  gfx1010:
    batch_norm: MIOpen's batch norm does not compile, so the wheel uses torch's own kernels for it.
notes:
  - >
    Most corrections could not be read against this release. The build applies each where it finds
    the faulty lines, and names the others before it compiles. Verify may reject the wheel.
  - >
    The CPU's LAPACK computes Cholesky, LU, LDL, QR, SVD, eigenvalues and least squares, since
    rocSOLVER gets some wrong. That is slow for large matrices.
run_requirements: [numpy]
disk_gib: 20
fallback: 2.6.0-debian
