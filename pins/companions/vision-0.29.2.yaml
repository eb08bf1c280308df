format: 1
extends: vision-0.22.1
version: 0.29.2
torch: ">=2.14"
source:
  git: https://github.com/pytorch/vision.git
  commit: f12281517f1b2f6255904639b027c9436f3e5008
