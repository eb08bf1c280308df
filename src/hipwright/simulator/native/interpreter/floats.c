/* The vector unit's floating-point arithmetic. Subnormals are never flushed, and what the card
   approximates is rounded well here. */

#include "vector.h"

#include <math.h>

/* A float has digits enough that rounding it again gives the right float16, but for an FMA. */
#define UP_TO_32(name, B32, B16, value)                                                            \
    VECTOR(v_##name##_f32, F32, F32, B32, NONE, value);                                            \
    LIKE(v_##name##_f16, v_##name##_f32, F16, F16, B16, NONE, 0)
#define FUNCTION(name, of_float, of_double)                                                        \
    UP_TO_32(name, NONE, NONE, of_float);                                                          \
    UNARY(v_##name##_f64, F64, of_double)
#define OPERATOR(name, value)                                                                      \
    UP_TO_32(name, F32, F16, value);                                                               \
    BINARY(v_##name##_f64, F64, value);                                                            \
    LIKE(v_pk_##name##_f16, v_##name##_f32, F16, F16, F16, NONE, PACKED)

/* A number wins over a NaN, and -0 is less than 0. */
#define ORDERING(T, bits, of_bits)                                                                 \
    static inline T least_##T(T a, T b) {                                                          \
        return a == b ? of_bits(bits(a) | bits(b)) : a < b || b != b ? a : b;                      \
    }                                                                                              \
    static inline T greatest_##T(T a, T b) {                                                       \
        return a == b ? of_bits(bits(a) & bits(b)) : a > b || b != b ? a : b;                      \
    }
ORDERING(float, float_bits, bits_float)
ORDERING(double, double_bits, bits_double)
#define LEAST(a, b) _Generic(a, float: least_float, double: least_double)(a, b)
#define GREATEST(a, b) _Generic(a, float: greatest_float, double: greatest_double)(a, b)

OPERATOR(add, a + b);
OPERATOR(mul, (a * b));
OPERATOR(min, LEAST(a, b));
OPERATOR(max, GREATEST(a, b));
UP_TO_32(sub, F32, F16, a - b);
UP_TO_32(subrev, F32, F16, b - a);
BINARY(v_mul_legacy_f32, F32, a == 0 || b == 0 ? 0 : a * b);

static inline float middle(float a, float b, float c) {
    float lower = LEAST(a, b), upper = LEAST(GREATEST(a, b), c);
    return a != a || b != b || c != c ? LEAST(lower, c) : GREATEST(lower, upper);
}

#define OF_THREE(name, value)                                                                      \
    TERNARY(v_##name##_f32, F32, value);                                                           \
    LIKE(v_##name##_f16, v_##name##_f32, F16, F16, F16, F16, KEEPS_HALF)
OF_THREE(min3, least_float(LEAST(a, b), c));
OF_THREE(max3, greatest_float(GREATEST(a, b), c));
OF_THREE(med3, middle(a, b, c));

/* A "mad" rounds its product, and an "fma" does not. */
TERNARY(v_mad_f32, F32, (a * b) + c);
TERNARY(v_mad_f16, F16, half_float(float_half((a) * (b))) + c);
TERNARY(v_fma_f32, F32, fmaf(a, b, c));
TERNARY(v_fma_f64, F64, fma(a, b, c));
TERNARY(v_fma_f16, F16, rounded_to_odd(c + ((double)a * b)));
#define SPELLING(name, other, T, traits) LIKE(name, other, T, T, T, T, traits)
SPELLING(v_mac_f32, v_mad_f32, F32, ACCUMULATES);
SPELLING(v_madak_f32, v_mad_f32, F32, 0);
SPELLING(v_madmk_f32, v_mad_f32, F32, 0);
SPELLING(v_mac_f16, v_mad_f16, F16, ACCUMULATES | KEEPS_HALF);
SPELLING(v_madak_f16, v_mad_f16, F16, KEEPS_HALF);
SPELLING(v_madmk_f16, v_mad_f16, F16, KEEPS_HALF);
SPELLING(v_mad_legacy_f16, v_mad_f16, F16, 0);
SPELLING(v_fmac_f32, v_fma_f32, F32, ACCUMULATES);
SPELLING(v_fma_legacy_f16, v_fma_f16, F16, 0);
SPELLING(v_pk_fma_f16, v_fma_f16, F16, PACKED);

#define MIXING(name)                                                                               \
    LIKE(name##_mix_f32, name##_f32, F32, F32, F32, F32, MIXED);                                   \
    LIKE(name##_mixlo_f16, name##_f32, F16, F32, F32, F32, MIXED | KEEPS_HALF);                    \
    LIKE(name##_mixhi_f16, name##_f32, F16, F32, F32, F32, MIXED | KEEPS_HALF | TO_HIGH_HALF)
MIXING(v_mad);
MIXING(v_fma);
VECTOR(v_dot2_f32_f16, F32, HALVES, HALVES, F32,
       (double)(half_float(a) * half_float(b)) + half_float(a >> 16) * half_float(b >> 16) + c);

FUNCTION(trunc, truncf(a), trunc(a));
FUNCTION(floor, floorf(a), floor(a));
FUNCTION(ceil, ceilf(a), ceil(a));
FUNCTION(rndne, rintf(a), rint(a));
/* Never 1, and a NaN stays one. */
#define BELOW(limit, value) ((value) > (limit) ? (limit) : (value))
UNARY(v_fract_f16, F16, BELOW(1 - 0x1p-11f, a - floorf(a)));
UNARY(v_fract_f32, F32, BELOW(1 - 0x1p-24f, a - floorf(a)));
UNARY(v_fract_f64, F64, BELOW(1 - 0x1p-53, a - floor(a)));

FUNCTION(rcp, 1 / a, 1 / a);
LIKE(v_rcp_iflag_f32, v_rcp_f32, F32, F32, NONE, NONE, 0);
FUNCTION(sqrt, sqrtf(a), sqrt(a));
FUNCTION(rsq, 1 / sqrt(a), 1 / sqrt(a));
UP_TO_32(exp, NONE, NONE, exp2f(a));
UP_TO_32(log, NONE, NONE, log2f(a));
/* Their argument is in whole turns. */
UP_TO_32(sin, NONE, NONE, a == 0 ? a : sin(2 * M_PI * (a - rintf(a))));
UP_TO_32(cos, NONE, NONE, cos(2 * M_PI * (a - rintf(a))));

static inline int exponent_of(double value) {
    int exponent = 0;
    if (isfinite(value))
        frexp(value, &exponent);
    return exponent;
}

FUNCTION(frexp_mant, frexpf(a, &(int){0}), frexp(a, &(int){0}));
VECTOR(v_frexp_exp_i32_f32, I32, F32, NONE, NONE, exponent_of(a));
VECTOR(v_frexp_exp_i32_f64, I32, F64, NONE, NONE, exponent_of(a));
LIKE(v_frexp_exp_i16_f16, v_frexp_exp_i32_f32, I16, F16, NONE, NONE, 0);
UP_TO_32(ldexp, I32, I16, (a * bits_double((u64)(1023 + CLAMP(b, -400, 400)) << 52)));
VECTOR(v_ldexp_f64, F64, F64, I32, NONE, ldexp(a, b));

/* The first 1201 bits after the point of 2 / pi. */
static const u64 TWO_OVER_PI[] = {
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
    0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
    0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000,
};

/* 53 bits of that, for reducing a sine's large argument. */
static double segment_for(double argument, u32 segment) {
    int exponent = double_bits(argument) >> 52 & 0x7ff;
    int first = 53 * (segment & 31) + MAX(exponent - 1077, 0);
    u64 bits = 0;
    for (size_t i = first; i < (size_t)first + 53; i++)
        bits = 2 * bits + (i / 64 < COUNT(TWO_OVER_PI) && TWO_OVER_PI[i / 64] << i % 64 >> 63);
    return ldexp(bits, -53 - first + (exponent >= 1968 ? 128 : 0));
}
VECTOR(v_trig_preop_f64, F64, F64, U32, NONE, segment_for(a, b));
