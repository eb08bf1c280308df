format: 1
extends: vision-0.22.1
version: 0.24.1
torch: ==2.9.*
source:
  git: https://github.com/pytorch/vision.git
  commit: d801a34632023859a0a274803d6abaf0a45d77a5
