format: 1
extends: audio-2.7.1
version: 2.11.0
torch: ">=2.11"
source:
  git: https://github.com/pytorch/audio.git
  commit: 34c52a67e8941bbd8e6adaca0eb0b9eabec11d78
