format: 1
extends: audio-2.6-debian
version: 2.7.1
torch: ==2.7.*
source:
  git: https://github.com/pytorch/audio.git
  commit: 95c61b4168fc5133be8dd8c1337d929d066ae6cf
environment:
  BUILD_SOX: "0"
  USE_FFMPEG: "0"
  USE_ROCM: "0"
no_gpu_code: torchaudio's few kernels of its own are left out. On the GPU it computes with torch's.
