format: 1
extends: vision-0.22.1
version: 0.29.0
torch: ==2.14.*
source:
  git: https://github.com/pytorch/vision.git
  commit: fc73f5a8567734ffa4c988b24d5432f0d3005974
