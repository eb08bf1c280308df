format: 1
reason: >
  g++ exports the specialisations of a template that is only declared, in spite of
  -fvisibility=hidden. clang hides them, and an extension that calls one would not load.
edits:
  - file: aten/src/ATen/native/BatchLinearAlgebra.h
    regex: true
    find: ^void (lapack(?!Lstsq)|blas)
    replace: TORCH_API void \1
    applied: TORCH_API void lapackLu
  - file: aten/src/ATen/native/BatchLinearAlgebra.cpp
    regex: true
    find: ^void lapackCholeskySolve
    replace: TORCH_API void lapackCholeskySolve
  - file: caffe2/perfkernels/embedding_lookup_idx.h
    regex: true
    find: ^void EmbeddingLookupIdx
    replace: __attribute__((visibility("default"))) void EmbeddingLookupIdx
  - file: torch/csrc/autograd/engine.cpp
    regex: true
    find: ^(\w.*_input_metadata\(const T& thing\);)
    replace: TORCH_API \1
    applied: TORCH_API bool has_input_metadata
