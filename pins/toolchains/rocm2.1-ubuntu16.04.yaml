format: 1
kind: container
description: AMD's image of February 2019, with ROCm 2.1 (hcc) on Ubuntu 16.04.
image: docker.io/rocm/pytorch:rocm2.1_ubuntu16.04_pytorch_gfx906
setup:
  # The image lists an apt source of AMD's that is gone, and all that it needs is Ubuntu's.
  - rm -f /etc/apt/sources.list.d/* && sed -i '/radeon\.com/d' /etc/apt/sources.list
  - apt-get update
  # The image's default Python is likely 2.7.
  - apt-get install -y --no-install-recommends libopenblas-dev python3-dev python3-venv
# Its own pip is too old to pick releases that run on Python 3.5.
requirements: [pip==20.3.4]
environment:
  ROCM_PATH: /opt/rocm
  ROCM_HOME: /opt/rocm
  HCC_HOME: /opt/rocm/hcc
  HIP_PATH: /opt/rocm/hip
  HIP_PLATFORM: hcc
