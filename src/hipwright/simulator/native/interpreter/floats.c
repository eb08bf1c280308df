/* The vector unit's floating-point arithmetic. Subnormals are never flushed, and what the card
   approximates is rounded well here. */

#include "vector.h"

#include <math.h>

#define FUNCTION(name, of_float, of_double)                                                        \
    UP_TO_32(name, NONE, NONE, of_float);                                                          \
    UNARY(v_##name##_f64, F64, of_double)
#define OPERATOR(name, value)                                                                      \
    UP_TO_32(name, F32, F16, value);                                                               \
    OF_DOUBLES(v_##name##_f64, F64, NONE, value);                                                  \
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
OF_DOUBLES(v_fma_f64, F64, F64, fma(a, b, c));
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
SPELLING(v_fmaak_f32, v_fma_f32, F32, 0);
SPELLING(v_fmamk_f32, v_fma_f32, F32, 0);
SPELLING(v_fmac_f16, v_fma_f16, F16, ACCUMULATES);
SPELLING(v_fmaak_f16, v_fma_f16, F16, 0);
SPELLING(v_fmamk_f16, v_fma_f16, F16, 0);
SPELLING(v_pk_fmac_f16, v_fma_f16, F16, ACCUMULATES | PACKED);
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
LIKE(v_dot2c_f32_f16, v_dot2_f32_f16, F32, HALVES, HALVES, F32, ACCUMULATES);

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
