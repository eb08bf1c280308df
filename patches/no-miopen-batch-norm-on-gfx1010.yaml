format: 1
reason: >
  MIOpen's batch norm does not compile for gfx1010, since it uses instructions that only earlier
  cards have. On that card torch takes its own kernels, so a script needs no change.
edits:
  - file: aten/src/ATen/native/Normalization.cpp
    find: "&& detail::getCUDAHooks().compiledWithMIOpen()"
    replace: |-
      && detail::getCUDAHooks().compiledWithMIOpen()
            && !detail::getCUDAHooks().isGPUArch(input.device().index(), {"gfx101"})
