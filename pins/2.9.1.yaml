format: 1
description: PyTorch 2.9.1 on Debian's ROCm 6.4. The newest pin with linear algebra on the GPU.
verified:
  level: probed
  note: >
    Not built. The LoadHIP.cmake, hipify and kernel headers of the release's own wheel pass with
    compression for gfx803, gfx906 and gfx1030, where four kernels give the CPU's values on
    simulated cards. Without gfx8-has-64-lanes, the reduction is wrong on gfx803. Without the
    corrections, they pass for all ten targets, with no values compared. That is on 2.6.0-debian's
    toolchain, of which this one is a part. The switches were checked only against nearby commits.
version: 2.9.1
releases: ">=2.9,<2.11"
source:
  git: https://github.com/pytorch/pytorch.git
  commit: d38164a545b4a4e4e0cf73ce67173f70574890b6
toolchain: debian-rocm6.4-bare
locks:
  rocm: "6.4"
  compiler: "21.1"
  host_compiler: "14.2"
# Those that Debian's rocBLAS has kernels for.
targets: [gfx803, gfx900, gfx906, gfx908, gfx90a, gfx1010, gfx1030, gfx1100, gfx1101, gfx1102]
patches:
  - find-hip-in-multiarch
  - rocm-version-header-in-tree
  - link-rocm-smi
  - gfx8-has-64-lanes
  - no-miopen-batch-norm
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
  - no-miopen-rnn-on-rdna-1-2.9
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
  - split-rms-norm-launches-too
  - fence-reductions-across-blocks
  - keep-float64-digits
  - round-halves-in-float
  - shuffle-channels-in-any-layout
  - survive-amdsmi
  - import-amdsmi-within-its-hook
  - tell-emulated-bfloat16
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
  - softmax-of-unaligned-short-rows
  - trap-out-of-line-on-gfx11
  - truncate-exact-quotients
generate:
  - file: rocm-core/rocm_version.h
    reason: Debian has no rocm-core, whose header tells PyTorch the ROCm version.
    run: |
      set -- $(echo "$HIPWRIGHT_ROCM_VERSION" | tr . ' ')
      mkdir -p rocm-core
      cat > rocm-core/rocm_version.h <<END
      #pragma once
      #define ROCM_VERSION_MAJOR $1
      #define ROCM_VERSION_MINOR $2
      #define ROCM_VERSION_PATCH $3
      #define ROCM_BUILD_INFO "$HIPWRIGHT_ROCM_VERSION"
      END
features:
  BUILD_TEST: false
  # These two download AOTriton while they build, and a build has no network.
  USE_FLASH_ATTENTION: false
  USE_MEM_EFF_ATTENTION: false
  # The toolchain has neither roctracer nor RCCL.
  USE_KINETO: false
  USE_NCCL: false
  USE_MAGMA: false
  USE_MPI: false
  # It is written for AMD's clang, and this is Debian's.
  USE_ROCM_CK_GEMM: false
environment:
  BLAS: OpenBLAS
requirements: [numpy, packaging, PyYAML, requests, "setuptools>=70.1,<80", six,
               typing-extensions>=4.10]
companions:
  vision: vision-0.24.1
  audio: audio-2.9.1
gaps:
  gfx1010:
    batch_norm: MIOpen's batch norm does not compile, so the wheel uses torch's own kernels for it.
notes:
  - >
    Some corrections could not be read against this release. The build applies each where it finds
    the faulty lines, and names the others before it compiles. Verify may reject the wheel.
run_requirements: [numpy]
disk_gib: 20
fallback: 2.6.0-debian
