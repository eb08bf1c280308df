format: 1
name: torch-scatter
package: torch-scatter
version: 2.1.2
torch: ">=1.8"
source:
  sdist: torch_scatter-2.1.2.tar.gz
  sha256: 69b3aa435f2424ac6a1bfb6ff702da6eb73b33ca0db38fb26989c74159258e47
patches: [torch-scatter-by-ninja, torch-scatter-shuffles-halves]
environment:
  FORCE_CUDA: "1"
  # Its GPU libraries hold the CPU's code too, and it loads no others if they are there.
  FORCE_ONLY_CUDA: "1"
# Its shuffles go by groups of 32 lanes. These segments cross such groups, and waves of 64.
gpu_check: |
  import torch, torch_scatter
  torch.manual_seed(0)
  values, index = torch.randn(700), torch.randint(9, (700,)).sort().values
  starts = torch.searchsorted(index, torch.arange(10))
  calls = {torch_scatter.scatter: index, torch_scatter.segment_coo: index, torch_scatter.segment_csr: starts}
  for call, groups in calls.items():
      for reduce in ("sum", "mean", "min", "max"):
          found = call(values.cuda(), groups.cuda(), reduce=reduce)
          torch.testing.assert_close(found.cpu(), call(values, groups, reduce=reduce), atol=1e-4, rtol=1e-4)
