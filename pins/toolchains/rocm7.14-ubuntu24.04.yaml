format: 1
kind: container
description: AMD's image of ROCm 7.14.
image: docker.io/rocm/dev-ubuntu-24.04:7.14.0-full
setup:
  - apt-get update
  - >
    apt-get install -y --no-install-recommends build-essential ccache cmake git libdrm-dev
    libnuma-dev libopenblas-dev ninja-build pkg-config python3-dev python3-venv
  # This release's packages do not tell the loader where their libraries are.
  - echo /opt/rocm/lib > /etc/ld.so.conf.d/hipwright-rocm.conf && ldconfig
environment:
  ROCM_PATH: /opt/rocm
