// One element-wise kernel and one reduction, written as ATen's own files are.
#define TORCH_ASSERT_NO_OPERATORS
#include <ATen/native/SharedReduceOps.h>

#include <ATen/native/cuda/Loops.cuh>
#include <ATen/native/cuda/Reduce.cuh>

namespace at::native {

struct ProbeSquare {
    __device__ float operator()(float value) const { return value * value; }
};

struct ProbeSum {
    __device__ float operator()(float left, float right) const { return left + right; }
};

void probe_square(TensorIteratorBase &iter) { gpu_kernel_nocast(iter, ProbeSquare{}); }

void probe_sum(TensorIterator &iter) {
    gpu_reduce_kernel<float, float>(iter, func_wrapper<float>(ProbeSum{}));
}

} // namespace at::native
