format: 1
name: audio
package: torchaudio
version: 2.6.0
torch: ==2.6.*
source:
  debian:
    package: pytorch-audio
    version: 2.6.0-1
    files:
      pytorch-audio_2.6.0.orig.tar.gz: 3335d8fcf58c26acf3c628d751103b59226e01c91847ce56efb2a4e7ae8351ef
      pytorch-audio_2.6.0-1.debian.tar.xz: 9fce900503c6746d5963937d7d09e11adf755ec1d95045720027abff456587a5
requirements: [setuptools<80]
environment:
  BUILD_SOX: "0"
  USE_FFMPEG: "0"
features_off: [SoX, FFmpeg]
no_gpu_code: >
  torchaudio 2.6 has kernels of its own for CUDA only. On ROCm it computes with torch's.
check: |
  import torch, torchaudio
  assert torchaudio._extension._IS_TORCHAUDIO_EXT_AVAILABLE
  impulse = torch.tensor([1.0, 0, 0])
  decay = torchaudio.functional.lfilter(impulse, torch.tensor([1, -0.5]), torch.tensor([1.0, 0]))
  assert decay.tolist() == [1, 0.5, 0.25], decay
