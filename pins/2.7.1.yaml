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
# Only the later releases that extend this pin need the first.
patches: [link-rocm-smi, no-miopen-batch-norm]
# docs/internals/later-pins.md says what each of these was read against.
corrections:
  - batch-norm-gradient-sums-in-float
  - cholesky-without-magma
  - contiguous-rnn-output-for-miopen
  - embedding-bag-scale-by-own-count
  - foreach-copy-into-mixed-dtypes
  - foreach-many-complex-scalars
  - foreach-max-of-negatives
  - fused-sgd-after-a-skipped-step
  - group-norm-multiplies-in-float
  - group-norm-on-64-lanes
  - hardsigmoid-keeps-nan
  - index-put-past-a-dimension-of-one
  - int8-product-by-rocblas
  - launch-under-2-32-threads
  - layer-norm-with-bias-alone
  - ldl-by-lapack
  - lstsq-without-magma
  - lu-with-right-pivots
  - nearest-gradient-follows-forward
  - no-miopen-rnn-with-dropout
  - no-miopen-rnn-beyond-32-bits
  - no-miopen-rnn-on-rdna-1
  - pad-avg-pool-channels-last-gradient
  - read-any-nonzero-byte-as-true
  - redo-underflowed-reflections
  - renorm-each-embedding-once
  - scale-around-eigh
  - scan-halves-in-float
  - scan-many-short-rows
  - sort-every-nan-last
  - split-real-ffts
  - sum-conv-gradients-in-float32
  - svd-by-lapack
  - wait-for-the-whole-block
  - softmax-on-32-lanes
  - trap-on-failed-kernel-assertions
  - keep-float64-digits
  - round-halves-in-float
  - shuffle-channels-in-any-layout
  - tell-emulated-bfloat16
  - survive-amdsmi
  - import-amdsmi-within-its-hook
  - exact-gelu-in-fused-encoder
  - fused-sgd-dampens-from-second-step
  - index-gradient-sums-in-float-2.7
  - max-pool-index-of-minus-infinity-2.7
  - rnn-state-in-any-layout
  - split-and-cat-in-any-layout
  - sum-nll-loss-in-float
  - nll-loss-from-optional-weight
  - zeta-in-float64
corrections_where_found:
  - add-any-layout-to-nested
  - add-csr-in-place
  - average-large-windows-in-float
  - broadcast-index-put-values
  - cat-many-channels-last
  - complex-infinity-norm-gradient
  - conjugate-factors-of-sparse-products
  - det-gradient-of-singular-matrices
  - cpu-average-gradient-in-float
  - cpu-dot-multiplies-in-float
  - cpu-index-put-sums-in-float
  - eig-without-magma
  - embedding-bag-checks-negative-indices
  - exact-integer-linspace
  - foreach-max-of-minus-infinity
  - no-miopen-conv-relu-fusion
  - nonzero-static-of-nothing
  - offsets-past-2-31
  - resampling-gradient-sums-in-float
  - rms-norm-keeps-its-eps
  - softmax-of-unaligned-short-rows
  - trap-out-of-line-on-gfx11
  - truncate-exact-quotients
generate:
  - file: third_party/nccl/unused
    reason: Some commits of 2.7 clone NVIDIA's NCCL, also for ROCm, unless its folder is there.
    run: mkdir -p third_party/nccl && touch third_party/nccl/unused
pythons: ["3.10", "3.11", "3.12", "3.13"]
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
notes:
  - >
    Some corrections could not be read against this release. The build applies each where it finds
    the faulty lines, and names the others before it compiles. Verify may reject the wheel.
run_requirements: [numpy]
disk_gib: 20
fallback: 2.6.0-debian
