format: 1
extends: vision-0.22.1
version: 0.26.0
torch: ==2.11.*
source:
  git: https://github.com/pytorch/vision.git
  commit: 336d36e8db990a905498c73933e35231876e28bc
