format: 1
extends: vision-0.21-debian
version: 0.22.1
torch: ==2.7.*
source:
  git: https://github.com/pytorch/vision.git
  commit: 59a3e1f9f78cfe44cb989877cc6f4ea77c8a75ca
# Debian and Ubuntu both have these names.
debian_packages: [libjpeg-dev, libpng-dev, libwebp-dev]
