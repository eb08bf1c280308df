format: 1
kind: container
description: AMD's image of ROCm 6.3, its last release with rocBLAS kernels for gfx906.
image: docker.io/rocm/dev-ubuntu-24.04:6.3.4-complete
setup:
  - apt-get update
  - >
    apt-get install -y --no-install-recommends build-essential ccache cmake git libdrm-dev
    libnuma-dev libopenblas-dev ninja-build pkg-config python3-dev python3-venv
environment:
  ROCM_PATH: /opt/rocm
