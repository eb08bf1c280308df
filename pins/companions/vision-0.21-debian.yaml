format: 1
name: vision
package: torchvision
version: 0.21.0
torch: ==2.6.*
source:
  debian:
    package: pytorch-vision
    version: 0.21.0-3
    files:
      pytorch-vision_0.21.0.orig.tar.gz: 0a4a967bbb7f9810f792cd0289a07fb98c8fb5d1303fae8b63e3a6b05d720058
debian_packages: [libjpeg62-turbo-dev, libpng-dev, libwebp-dev]
# Its setup.py imports pkg_resources.
requirements: [setuptools<80]
environment:
  # With no GPU in the machine, it would leave its kernels out.
  FORCE_CUDA: "1"
  TORCHVISION_INCLUDE: ${HIPWRIGHT_DEBIAN}/include
  TORCHVISION_LIBRARY: ${HIPWRIGHT_DEBIAN}/lib/x86_64-linux-gnu
  TORCHVISION_USE_FFMPEG: "0"
  TORCHVISION_USE_NVJPEG: "0"
  TORCHVISION_USE_VIDEO_CODEC: "0"
features_off: [video decoding, JPEG on the GPU]
check: |
  import torch, torchvision
  boxes = torch.tensor([[0, 0, 10, 10], [1, 1, 10, 10], [20, 20, 30, 30.0]])
  kept = torchvision.ops.nms(boxes, torch.tensor([0.9, 0.8, 0.7]), 0.5)
  assert kept.tolist() == [0, 2], kept
  assert torch._C._dispatch_has_kernel_for_dispatch_key("torchvision::nms", "CUDA")
  image = torch.arange(192, dtype=torch.uint8).reshape(3, 8, 8)
  assert torchvision.io.decode_image(torchvision.io.encode_png(image)).equal(image)
  assert torchvision.io.decode_image(torchvision.io.encode_jpeg(image)).shape == image.shape
