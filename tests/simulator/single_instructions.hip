// Runs each instruction of single_instructions.py on the card, and its meaning on the host.
// CASES(CASE) comes before this file. It prints "COUNT agree" if all is well.
#include <hip/hip_runtime.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <random>
#include <string>

const int LANES = 32, WAVES = 24;
typedef uint32_t Words __attribute__((ext_vector_type(4)));
union Value {
    Words words;
    uint8_t u8[16];
    int8_t i8[16];
    uint16_t u16[8], b16[8];
    int16_t i16[8];
    _Float16 f16[8];
    uint32_t u32[4], b32[4];
    int32_t i32[4];
    float f32[4];
    uint64_t u64[2], b64[2];
    int64_t i64[2];
    double f64[2];
};
// The operands, the result's registers, and the memory that the lane's addresses point at.
struct Lane {
    Value A, B, C, R, M;
};

__global__ void on_card(Lane *lanes, int which, bool is_shared) {
    __shared__ Words shared[LANES];
    Lane &lane = lanes[blockIdx.x * LANES + threadIdx.x];
    Words &own = shared[threadIdx.x], result = lane.R.words;
    own = lane.M.words;
    Words buffer = {uint32_t(uint64_t(lanes)), uint32_t(uint64_t(lanes) >> 32), ~0u, 0x31014000};
    uint32_t offset = (char *)&lane.M - (char *)lanes;
    switch (which) {
#define CASE(number, kind, text, meaning)                                                          \
    case number:                                                                                   \
        asm volatile(text "\n s_waitcnt vmcnt(0) lgkmcnt(0)"                                       \
                     : "+{v[12:15]}"(result)                                                       \
                     : "{v[0:3]}"(lane.A.words), "{v[4:7]}"(lane.B.words),                         \
                       "{v[8:11]}"(lane.C.words), "{v[16:17]}"(&lane.M),                           \
                       "{v18}"(uint32_t(uint64_t(&own))), "{v19}"(offset), "{s[48:51]}"(buffer)    \
                     : "s40", "s41", "s42", "s43", "s44", "s45", "s46", "vcc", "scc", "memory");   \
        break;
#ifdef __HIP_DEVICE_COMPILE__
        CASES(CASE)
#endif
#undef CASE
    }
    lane.R.words = result;
    if (is_shared)
        lane.M.words = own;
}

template <class T> T least(T a, T b) { return a != a || b < a ? b : a; }
template <class T> T most(T a, T b) { return a != a || b > a ? b : a; }
template <class T> T saturated(double x, T low, T high) {
    return x != x ? 0 : x < low ? low : x > high ? high : T(x);
}

static std::mt19937_64 draw(1);

template <class T> T sample() {
    if constexpr (std::is_integral_v<T>) {
        uint64_t any = draw(), kinds[] = {any, any, any >> draw() % 64, any % 3, -7ul, 0xfff9};
        return kinds[draw() % 6];
    } else {
        double any = int(draw() % 40001 - 20000) / 64.0;
        double kinds[] = {any, any, any, any / 64, 2.5, 0, INFINITY, -INFINITY, NAN};
        return kinds[draw() % 9];
    }
}

// Equal operands are common, so that comparisons and exchanges go both ways.
template <class T> Lane drawn() {
    Lane lane;
    for (size_t at = 0; at < sizeof lane; at += sizeof(T)) {
        T value = sample<T>();
        memcpy((char *)&lane + at, &value, sizeof value);
    }
    if (draw() % 4 == 0)
        lane.A = lane.B;
    if (draw() % 3 == 0)
        lane.M = lane.B;
    return lane;
}

template <class T> bool is_same(const Lane &got, const Lane &wanted) {
    for (size_t at = 0; at < sizeof got; at += sizeof(T)) {
        T x, y;
        memcpy(&x, (char *)&got + at, sizeof x), memcpy(&y, (char *)&wanted + at, sizeof y);
        if (memcmp(&x, &y, sizeof x) && (x == x || y == y))
            return false;
    }
    return true;
}

template <class T> bool agrees(Lane *lanes, int which, const char *text, void (*meaning)(Lane &)) {
    static Lane wanted[WAVES * LANES];
    bool is_scalar = strstr(text, "v_readfirstlane");
    for (int i = 0; i < WAVES * LANES; i++) {
        wanted[i] = lanes[i] = is_scalar && i % LANES ? lanes[i - 1] : drawn<T>();
        meaning(wanted[i]);
    }
    on_card<<<WAVES, LANES>>>(lanes, which, !strncmp(text, "ds_", 3));
    if (hipDeviceSynchronize())
        exit(2);
    for (int i = 0; i < WAVES * LANES; i++)
        if (!is_same<T>(lanes[i], wanted[i])) {
            printf("%s\n  gives %lx and memory %lx for %lx %lx %lx, and on the host %lx and %lx\n",
                   text, *lanes[i].R.u64, *lanes[i].M.u64, *lanes[i].A.u64, *lanes[i].B.u64,
                   *lanes[i].C.u64, *wanted[i].R.u64, *wanted[i].M.u64);
            return false;
        }
    return true;
}

int main() {
    Lane *lanes;
    if (hipHostMalloc(&lanes, sizeof(Lane) * WAVES * LANES))
        return 2;
    int agreed = 0;
#define CASE(number, kind, text, meaning)                                                          \
    agreed += agrees<std::decay_t<decltype(*lanes->A.kind)>>(lanes, number, text, [](Lane &lane) { \
        auto &[A, B, C, R, M] = lane;                                                              \
        auto &a = *A.kind, &b = *B.kind, &c = *C.kind, &r = *R.kind, &m = *M.kind;                 \
        auto &scc = R.u32[2];                                                                      \
        UNWRAPPED meaning;                                                                         \
    });
#define UNWRAPPED(...) __VA_ARGS__
#ifndef __HIP_DEVICE_COMPILE__
    CASES(CASE)
#endif
    printf("%d agree\n", agreed);
}
