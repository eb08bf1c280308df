// Kernels that use what random expressions do not. Each has its answer worked out on the host.
// With no argument, it prints "right" or "WRONG" for each. An argument names a kernel that fails.
#include <hip/hip_runtime.h>

#include <cassert>
#include <cmath>
#include <cstdio>
#include <string>

const int GROUP = 320, GROUPS = 5, ITEMS = GROUP * GROUPS;
#define ITEM int(blockIdx.x * blockDim.x + threadIdx.x)
#define KERNEL(name) __global__ void name(double *out, int one)

KERNEL(barriers) {
    __shared__ short values[GROUP];
    values[threadIdx.x] = ITEM;
    __syncthreads();
    out[ITEM] = values[GROUP - one - threadIdx.x];
}

__device__ unsigned long long total;
KERNEL(atomics) {
    __shared__ int highest, count;
    __shared__ float sum;
    highest = -9, count = 0, sum = 0;
    __syncthreads();
    atomicMax(&highest, -int(threadIdx.x) - one);
    atomicAdd(&sum, 0.5f);
    atomicCAS(&count, 0, 7);
    atomicAdd(&total, 1ull << 33);
    __syncthreads();
    atomicAdd(&out[ITEM % 64], highest + sum + count);
}

KERNEL(shuffles) {
    int next = __shfl_xor(ITEM, one), swizzled = __builtin_amdgcn_ds_swizzle(ITEM, 0x081f);
    int before = __builtin_amdgcn_update_dpp(-5, ITEM, 0x111, 15, 15, false);
    int row = __builtin_amdgcn_update_dpp(0, ITEM, 0x142, 10, 15, false);
    out[ITEM] = next + 2 * swizzled + 3 * before + 4 * row + __popcll(__ballot(ITEM % 4 == one));
}

__device__ __attribute__((noinline)) int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
KERNEL(calls) { out[ITEM] = fibonacci(ITEM % 7 + one); }

__device__ __attribute__((noinline)) void fill(long *anywhere, int count, int start) {
    for (int i = 0; i < count; i++)
        anywhere[i] = start + i;
}
KERNEL(scratch) {
    __shared__ long shared[GROUP][2];
    long own[40];
    fill(own, 40, ITEM);
    fill(shared[threadIdx.x], 2, 5);
    out[ITEM] = own[ITEM * one % 40] + shared[threadIdx.x][one];
}

KERNEL(indexed_registers) {
    typedef int sixteen __attribute__((ext_vector_type(16)));
    sixteen values = ITEM;
    values[one + 4] = 3;
    values[ITEM % 16] += 2;
    out[ITEM] = values[one * 5] + values[ITEM / 2 % 16];
}

KERNEL(packed) {
    typedef _Float16 halves __attribute__((ext_vector_type(2)));
    typedef short shorts __attribute__((ext_vector_type(2)));
    halves h = {_Float16(ITEM % 16), _Float16(one)};
    shorts s = {short(ITEM), short(-one)};
    h = h * h.yx - h.xx * halves{2, 3}, s = (s * s.yx + s) >> short(one);
    out[ITEM] = fmaf(h.x, h.y, one) + s.x + s.y;
#ifdef __gfx906__
    out[ITEM] += __builtin_amdgcn_fdot2(h, -h, 0, false) + float(h.x) * h.x + float(h.y) * h.y;
    out[ITEM] +=
        __builtin_amdgcn_sdot4(0x02ff0000 + ITEM % 99, 0x03040001, 0, false) - ITEM % 99 - 2;
#endif
}

template <class T> __host__ __device__ double functions_of(T x) {
    return exp(-x / 99) + log(x) + sin(x) + cos(x * x) + tanh(x / 500) + sqrt(x) + erf(x / 700) +
           pow(x, T(0.3)) + atan2(x, T(400)) + fmod(x, T(3.25));
}
KERNEL(functions) { out[ITEM] = functions_of<float>(ITEM + one); }
KERNEL(double_functions) { out[ITEM] = functions_of<double>(ITEM + one) + sin(ITEM * 1e40); }

KERNEL(stray) { out[(1l << 36) * one] = 1; }
KERNEL(doubtful) { assert(ITEM != one); }
KERNEL(cubic) { out[ITEM] = __builtin_amdgcn_cubeid(one, 2, 3); }

static double *run(void (*kernel)(double *, int)) {
    static double back[ITEMS], *out;
    if (hipMalloc(&out, sizeof back) || hipMemset(out, 0, sizeof back))
        exit(2);
    kernel<<<GROUPS, GROUP>>>(out, 1);
    if (hipMemcpy(back, out, sizeof back, hipMemcpyDeviceToHost))
        exit(2);
    return back;
}

#define CHECK(name, tolerance, ...)                                                                \
    {                                                                                              \
        double *got = run(name);                                                                   \
        int i = 0;                                                                                 \
        while (i < ITEMS && std::abs(got[i] - (__VA_ARGS__)) <= tolerance)                         \
            i++;                                                                                   \
        i == ITEMS ? puts(#name ": right") : printf(#name ": WRONG at %d, %g\n", i, got[i]);       \
    }

int main(int count, char **words) {
    if (count > 1) {
        std::string name = words[1];
        return !run(name == "stray" ? stray : name == "doubtful" ? doubtful : cubic);
    }
    const int FIBONACCI[] = {1, 1, 2, 3, 5, 8, 13};
    CHECK(barriers, 0, i / GROUP * GROUP + GROUP - 1 - i % GROUP);
    CHECK(atomics, 0, i < 64 ? ITEMS / 64 * (-1 + GROUP / 2 + 7) : 0);
    unsigned long long sum = 0;
    (void)hipMemcpyFromSymbol(&sum, total, sizeof sum);
    puts(sum == (1ull << 33) * ITEMS ? "wide atomics: right" : "wide atomics: WRONG");
    CHECK(shuffles, 0,
          (i ^ 1) + 2 * (i ^ 2) + 3 * (i % 16 ? i - 1 : -5) + 4 * (i & 16 ? (i & ~15) - 1 : 0) +
              16);
    CHECK(calls, 0, FIBONACCI[i % 7]);
    CHECK(scratch, 0, i + i % 40 + 6);
    CHECK(indexed_registers, 0,
          3 + 2 * (i % 16 == 5) + (i / 2 % 16 == 5 ? 3 : i) + 2 * (i / 2 % 16 == i % 16));
    CHECK(packed, 0, 2 * (i % 16) * (i % 16) + 1 + ((-i - 1) >> 1));
    CHECK(functions, 2e-5, functions_of<float>(i + 1));
    CHECK(double_functions, 1e-13, functions_of<double>(i + 1) + sin(i * 1e40));
}
