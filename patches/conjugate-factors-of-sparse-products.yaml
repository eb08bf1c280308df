format: 1
reason: >
  mm, addmm and bmm take a tensor whose conjugation is only a flag, and three of their sparse
  kernels read its memory without looking at that. The gradients of complex sparse products pass
  such tensors. No report is known; verify's checks found it.
corrects:
  area: linear algebra
  reproduced: simulated
  symptom: >
    A product of a sparse matrix ignored `conj()` and `mH` of its dense factor, and so did its gradients.
edits:
  - file: aten/src/ATen/native/sparse/SparseTensorMath.cpp
    find: |2-
      const Tensor& values, const Tensor& dense) {

        // r_ = alpha * sparse * dense
    replace: |2-
      const Tensor& values, const Tensor& factor) {
        const Tensor dense = factor.resolve_conj();

        // r_ = alpha * sparse * dense
  - file: aten/src/ATen/native/sparse/SparseCsrTensorMath.cpp
    find: |2-
          const Tensor& dense,
          const Tensor& r,
          Scalar alpha,
          Scalar beta) {
    replace: |2-
          const Tensor& factor,
          const Tensor& r,
          Scalar alpha,
          Scalar beta) {
        const Tensor dense = factor.resolve_conj();
  - file: aten/src/ATen/native/sparse/cuda/SparseCUDATensorMath.cu
    find: crow_indices, col_indices, values, dense);
    replace: crow_indices, col_indices, values, dense.resolve_conj());
