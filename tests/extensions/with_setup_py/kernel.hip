#include <hip/hip_runtime.h>

__global__ void fill(float* out, float value, int rounds) {
  // The count is not known, so clang warns that it cannot unroll this.
#pragma clang loop unroll(full)
  for (int i = 0; i < rounds; i++) out[i * blockDim.x + threadIdx.x] = value;
}

// Returns HIP's status.
extern "C" int launch(unsigned threads) {
  float* out;
  if (hipError_t status = hipMalloc(&out, 2 * threads * sizeof(float))) return status;
  fill<<<1, threads>>>(out, 1.0f, 2);
  hipError_t status = hipGetLastError();
  return status ? status : hipDeviceSynchronize();
}
