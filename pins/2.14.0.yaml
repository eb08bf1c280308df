format: 1
description: PyTorch 2.14.0 on AMD's ROCm 7.14, the ROCm of its official wheels.
verified:
  level: planned
  note: >
    Not built. The HIP set-up and the back end were checked against the release's own wheel, the
    switches and requirements only against nearby commits. The image has not been pulled, and its
    rocBLAS may lack the targets before gfx908: configure then stops, and --image takes another.
version: 2.14.0
releases: ">=2.13"
source:
  git: https://github.com/pytorch/pytorch.git
  commit: 2b3ec34829036a65cd9d1398ea72a0167dc37470
toolchain: rocm7.14-ubuntu24.04
locks:
  rocm: "7.14"
# Those of AMD's own nightly builds of PyTorch.
targets: [gfx900, gfx906, gfx908, gfx90a, gfx942, gfx950, gfx1010, gfx1011, gfx1012, gfx1030,
          gfx1031, gfx1032, gfx1033, gfx1034, gfx1035, gfx1036, gfx1100, gfx1101, gfx1102, gfx1103,
          gfx1150, gfx1151, gfx1152, gfx1153, gfx1200, gfx1201]
patches: [no-miopen-batch-norm]
# docs/internals/later-pins.md says what each of these was read against.
corrections:
  - batch-norm-gradient-sums-in-float
  - fused-sgd-after-a-skipped-step
  - scan-many-short-rows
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
  - read-any-nonzero-byte-as-true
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
era:
  backend: scikit-build-core
features:
  BUILD_TEST: false
  # These two download AOTriton while they build, and a build has no network.
  USE_FLASH_ATTENTION: false
  USE_MEM_EFF_ATTENTION: false
  USE_MAGMA: false
  USE_MPI: false
  USE_NVSHMEM: false
  USE_ROCM_CK_SDPA: false
environment:
  BLAS: OpenBLAS
requirements: [build, numpy, packaging>=24.2, PyYAML, scikit-build-core>=1.0, "setuptools>=77,<82",
               six, typing-extensions>=4.10]
companions:
  vision: vision-0.29.0
  audio: audio-2.11.0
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
