format: 1
extends: audio-2.7.1
version: 2.9.1
torch: ==2.9.*
source:
  git: https://github.com/pytorch/audio.git
  commit: a224ab24a7f4797f6707051257265e223e12576f
