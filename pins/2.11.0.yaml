format: 1
description: PyTorch 2.11.0 on AMD's ROCm 6.3. The newest that owners report to work on gfx906.
verified:
  level: planned
  note: >
    Not built. The commit, the search for ROCm and link-rocm-smi were checked against the release's
    own wheel, the other patch and the switches only against nearby commits. The image has not been
    pulled. Upstream builds this release with ROCm 7.2; users report that it works with 6.3 on
    gfx906.
version: 2.11.0
releases: ">=2.11,<2.13"
source:
  git: https://github.com/pytorch/pytorch.git
  commit: 70d99e998b4955e0049d13a98d77ae1b14db1f45
toolchain: rocm6.3-ubuntu24.04
locks:
  rocm: "6.3"
targets: [gfx900, gfx906, gfx908, gfx90a, gfx942, gfx1030, gfx1100, gfx1101, gfx1102, gfx1200,
          gfx1201]
patches: [guard-grouped-gemm-call, link-rocm-smi, no-miopen-batch-norm]
# docs/internals/later-pins.md says what each of these was read against.
corrections:
  - batch-norm-gradient-sums-in-float
  - fence-reductions-across-blocks
  - foreach-many-complex-scalars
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
  - trap-out-of-line-on-gfx11
features:
  BUILD_TEST: false
  # These two download AOTriton while they build, and a build has no network.
  USE_FLASH_ATTENTION: false
  USE_MEM_EFF_ATTENTION: false
  USE_MAGMA: false
  USE_MPI: false
  USE_ROCM_CK_SDPA: false
environment:
  BLAS: OpenBLAS
requirements: [numpy, packaging, PyYAML, requests, "setuptools>=77,<82", six,
               typing-extensions>=4.10]
companions:
  vision: vision-0.26.0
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
