format: 1
extends: audio-2.7.1
version: 2.11.1
torch: ">=2.11"
source:
  git: https://github.com/pytorch/audio.git
  commit: 455331b1b3bb4aabfe3228f6f911fc3f11ae93b1
