format: 1
description: Debian 13's PyTorch 2.6.0 on Debian's ROCm 6.4, with OpenBLAS and torch.distributed.
verified:
  level: computed
  computes_on: [gfx803, gfx900, gfx906, gfx1010, gfx1030]
  note: >
    Whole wheels for gfx803, gfx900, gfx906, gfx1010 and gfx1030 pass the checks of every operator
    on a simulated card. Nothing has run on a GPU.
version: 2.6.0
source:
  debian:
    package: pytorch
    version: 2.6.0+dfsg-7
    files:
      pytorch_2.6.0+dfsg.orig.tar.xz: 099a9601bc40d67656e75735c44abedb0fbe92d08817852ab7472eebb7e6ddff
      pytorch_2.6.0+dfsg-7.debian.tar.xz: 3290d4e5168b6e44191882213f61ad41c134a912fe11a44364c2e74f81f68af0
    # It makes every version 2.6.0+debian.
    skip_patches: [2000-version.patch]
toolchain: debian-rocm6.4
host_compiler: clang
# Each of these, or a header of its own, clashes with a neighbour's header.
compile_alone:
  - aten/src/ATen/native/Memory.cpp
  - aten/src/ATen/native/TensorCompare.cpp
  - aten/src/ATen/native/UnfoldBackward.cpp
  - aten/src/ATen/native/layer_norm.cpp
  - torch/csrc/distributed/c10d/control_plane/WorkerServer.cpp
  - torch/csrc/jit/frontend/tracer.cpp
  - torch/csrc/jit/serialization/export.cpp
  - torch/csrc/jit/tensorexpr/loopnest_randomization.cpp
locks:
  rocm: "6.4"
  compiler: "21.1"
  host_compiler: "14.2"
# Those that Debian's rocBLAS has kernels for.
targets: [gfx803, gfx900, gfx906, gfx908, gfx90a, gfx1010, gfx1030, gfx1100, gfx1101, gfx1102]
pythons: ["3.10", "3.11", "3.12", "3.13"]
patches:
  - find-hip-in-multiarch
  - own-rocm-version-header
  - no-composable-kernel
  - no-gloo-hip
  - system-libuv
  - export-what-gcc-exports
  - let-openmp-threads-sleep
  - rccl-2.13
  - nccl-macros-for-host-files
  - nan-check-traps
  - roctracer-in-rocm-path
  - trace-hip-calls-of-any-process
  # Faults of PyTorch's own kernels. Each patch says what it corrects.
  - add-any-layout-to-nested
  - add-csr-in-place
  - average-large-windows-in-float
  - batch-norm-gradient-sums-in-float
  - broadcast-index-put-values
  - cat-many-channels-last
  - complex-infinity-norm-gradient
  - conjugate-factors-of-sparse-products
  - cpu-average-gradient-in-float
  - cpu-dot-multiplies-in-float
  - cpu-index-put-sums-in-float
  - det-gradient-of-singular-matrices
  - embedding-bag-checks-negative-indices
  - embedding-bag-scale-by-own-count
  - even-randint-over-large-ranges
  - exact-gelu-in-fused-encoder
  - exact-integer-linspace
  - foreach-copy-into-mixed-dtypes
  - foreach-many-complex-scalars
  - foreach-max-of-negatives
  - foreach-max-of-minus-infinity
  - fused-sgd-after-a-skipped-step
  - fused-sgd-dampens-from-second-step
  - group-norm-multiplies-in-float
  - group-norm-on-64-lanes
  - hardsigmoid-keeps-nan
  - index-gradient-sums-in-float
  - index-put-past-a-dimension-of-one
  - keep-float64-digits
  - launch-under-2-32-threads
  - layer-norm-with-bias-alone
  - max-pool-index-of-minus-infinity
  - nearest-gradient-follows-forward
  - nonzero-static-of-nothing
  - offsets-past-2-31
  - pad-avg-pool-channels-last-gradient
  - read-any-nonzero-byte-as-true
  - renorm-each-embedding-once
  - resampling-gradient-sums-in-float
  - rms-norm-keeps-its-eps
  - round-halves-in-float
  - scan-halves-in-float
  - scan-many-short-rows
  - shuffle-channels-in-any-layout
  - softmax-of-unaligned-short-rows
  - softmax-on-32-lanes
  - sort-every-nan-last
  - split-and-cat-in-any-layout
  - sum-nll-loss-in-float
  - trap-on-failed-kernel-assertions
  - truncate-exact-quotients
  - wait-for-the-whole-block
  - zeta-in-float64
  # Faults and gaps of ROCm's libraries.
  - no-miopen-batch-norm
  - no-miopen-rnn-with-dropout
  - no-miopen-rnn-beyond-32-bits
  - no-miopen-rnn-on-rdna-1
  - sum-conv-gradients-in-float32
  - split-real-ffts
  - scale-before-eigh
  - svd-by-lapack
  - cholesky-without-magma
  - lstsq-without-magma
  - ldl-by-lapack
  - eig-without-magma
  - int8-product-by-rocblas
  - lu-with-right-pivots
  - redo-underflowed-reflections
  - contiguous-rnn-output-for-miopen
  - rnn-state-in-any-layout
  - no-miopen-conv-relu-fusion
  # Speed and memory.
  - attention-in-chunks
  - fused-encoder-in-chunks
  - no-warning-about-attention-kernels
  - large-convolutions-without-timing
  - winograd-convolutions
  # What other packages need of torch.
  - check-compiled-indices
  - extensions-without-a-compiler
  - extensions-without-gfx8-faults
  - infer-schema-of-builtin-lists
  - name-the-right-triton
  - survive-amdsmi
  - tell-emulated-bfloat16
  - triton-adapter
  - triton-on-gcn
generate:
  - file: cmake/public/rocm_version.h
    reason: Debian has no rocm-core, whose header tells PyTorch the ROCm version.
    run: |
      set -- $(echo "$HIPWRIGHT_ROCM_VERSION" | tr . ' ')
      cat > cmake/public/rocm_version.h <<END
      #pragma once
      #define ROCM_VERSION_MAJOR $1
      #define ROCM_VERSION_MINOR $2
      #define ROCM_VERSION_PATCH $3
      #define ROCM_BUILD_INFO "$HIPWRIGHT_ROCM_VERSION"
      END
  - file: torch/csrc/jit/serialization/mobile_bytecode_generated.h
    reason: The header in the source is for another version of FlatBuffers than Debian's.
    run: |
      cd torch/csrc/jit/serialization
      flatc --cpp --gen-mutable --scoped-enums mobile_bytecode.fbs
features:
  USE_DISTRIBUTED: true
  USE_GLOO: true
  USE_KINETO: true
  USE_MKLDNN: true
  USE_NCCL: true
  USE_OPENMP: true
  USE_SYSTEM_LIBS: true
  USE_TENSORPIPE: true
  BUILD_TEST: false
  USE_FBGEMM: false
  USE_FLASH_ATTENTION: false
  USE_GFLAGS: false
  USE_GLOG: false
  USE_ITT: false
  USE_MAGMA: false
  USE_MEM_EFF_ATTENTION: false
  USE_MPI: false
  USE_NNPACK: false
  USE_PYTORCH_QNNPACK: false
  USE_XNNPACK: false
environment:
  BLAS: OpenBLAS
  ONNX_NAMESPACE: onnx
cmake:
  # BLAS=OpenBLAS skips the test that sets this, and a complex dot product is then 0.
  BLAS_USE_CBLAS_DOT: "ON"
  # Debian turns this on. A wheel cannot hold the links that it makes, so it would hold copies.
  HAVE_SOVERSION: "OFF"
  # Without it, a build directory that was configured with ON would keep that.
  LIBKINETO_NOROCTRACER: "OFF"
companions:
  vision: vision-0.21-debian
  audio: audio-2.6-debian
  cupy: cupy-13
gaps:
  gfx1010:
    batch_norm: MIOpen's batch norm does not compile. The wheel does not use it.
notes:
  - Debian strips MIOpen's assembly kernels and tuning databases, so convolutions are slower
    than with AMD's ROCm, and the first one of a shape may compile for seconds.
  - RCCL is Debian's 5.4.3, which matches NCCL 2.13. Its communicators always block, and
    ProcessGroupNCCL.Options has no config.
known_failures:
  # It runs only where there is no GPU, and a ROCm build always says that it has bfloat16.
  - test_bf16_supported_on_cpu
run_requirements: [numpy]
check_requirements: [triton==3.2.0]
disk_gib: 10
# What scripts/check_batches.py prints for this source with these patches.
checked_unity_builds: [
  "0181124087f5", "020e893e9483", "040038ea96a4", "048826965ff9", "0d2d1f99a6e4", "0d397c45a91a", "15676e692249",
  "1688d1081f54", "16d7866a281e", "1ab490ba8e0b", "1ba2d8958bbe", "1d1de439e98b", "1d9e57be6ba9", "1f1fd361e745",
  "1f615940af1f", "20702fcf176e", "20f1ac6788ec", "21a0e3ba21f4", "22fe74a8a04e", "23fea8a8d5c7", "24a00a65086f",
  "263be9ade054", "2a7ec1b1c334", "2bba71586cae", "2cfa348b94b9", "30cb6c4716ee", "36f792f3ad9e", "3dd1b28b787e",
  "43d86467cb4e", "43f60c285816", "440cf99016dc", "4480928306a5", "44a8513cedd3", "44bf8888cb10", "45641b7d5dd7",
  "45837ca2205a", "49709d949207", "498bb764e6a9", "4d3c169a4dd8", "4eee8c459388", "502ae09f2086", "552d71e1a729",
  "5567ce02b87a", "57cd9452f3bc", "58a4aade9961", "60661667eb85", "61fd4d9ae847", "63a97fa14e6d", "64c9872320b7",
  "667df354a16f", "66860e40f433", "68deb91efc48", "6af1d961375a", "6ddeaa38e0df", "6e8f2bcc591b", "6f1b662d33e2",
  "73ba8d0b6736", "76fd94a7bc48", "774f93739609", "777247ad178a", "78d655eb560f", "7aabe47c7b43", "7c35c8f87d2b",
  "7d12785ad137", "7d8cfbc2c57c", "7dd12905ed7c", "7fa4a6e55cd0", "814d82d8cda9", "8388535bb3f2", "8407511e93e8",
  "8812e4cd9b5e", "8888a276f2a8", "889457bc451b", "89697768e6d9", "89ee9e351c5b", "8fa30a07c260", "94ab4677a94a",
  "99146a67df9f", "9b5c3ad6505c", "9e11fa714374", "a1a354861bb6", "a2e43ed5227f", "a38eba102efd", "a47a0b873d67",
  "a8275ba6df88", "abe58e7cdf98", "ac0c5897d357", "af35e07af6f6", "b097d3e97b4d", "b2a034ceae2e", "b30474d057f7",
  "b90c0fdc2637", "b9b2e3b5b02f", "bc9b2aaf2d61", "be79d0b914bd", "c1f6ec51c815", "c35828f9351b", "c5fba13becf9",
  "c68de25d72d5", "c891c7a06b0e", "cb0467422078", "d08c3b2c2bd2", "d257daa95f2d", "d4eceda7e146", "d536ce27319f",
  "d6f601087641", "d8bc8dda44f8", "d9936fc66d21", "da01b6288f5b", "dc132e1dcb79", "dc88bc825fe6", "e59d4945d815",
  "e5f7f6c5d9c5", "e832b7ffb3f9", "ea4c047f5aef", "eaa8ef28f2f7", "eb1ba573ddd0", "ef7f38f59ac9", "efca3920a9f0",
  "effc729f1adf", "f0df45619a9f", "f949f3039d44", "fcb025736528", "fd58eac23868", "fe032653d6ba", "ff610d0bc158"]
