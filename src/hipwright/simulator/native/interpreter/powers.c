/* The vector unit's exponents, logarithms and sines. libm would take one lane at a time, so these
   are series in doubles, whose error is below a thousandth of a float's last bit. */

#include "vector.h"

#include <float.h>
#include <math.h>

static inline double two_to(i32 exponent) { return bits_double((u64)(1023 + exponent) << 52); }

static inline double power_of_two(float value) {
    float within = value < -200 ? -200 : value < 200 ? value : 200, whole = rintf(within);
    double x = (within - whole) * M_LN2, coefficient = 1.0 / 362880, sum = coefficient;
    for (int term = 9; term > 0; term--)
        sum = sum * x + (coefficient *= term);
    return sum * two_to((i32)whole);
}

static inline float logarithm(float value) {
    /* value = mantissa * 2 ** exponent, with the mantissa between the roots of 1/2 and 2. */
    u64 bits = double_bits(value);
    i32 exponent = (i32)((bits - double_bits(M_SQRT1_2)) >> 32) >> 20;
    double mantissa = bits_double(bits - ((u64)exponent << 52));
    double x = (mantissa - 1) / (mantissa + 1), sum = 0;
    for (int term = 15; term > 0; term -= 2)
        sum = 1.0 / term + sum * (x * x);
    float usual = exponent + 2 / M_LN2 * x * sum;
    float special = value == 0 ? -INFINITY : value < 0 ? NAN : value;
    return ((value > 0) & (value < INFINITY)) ? usual : special;
}

/* Of at most a quarter of a turn. */
static inline double small_sine(double turns) {
    double x = 2 * M_PI * turns, sum = 1;
    for (int term = 17; term > 1; term -= 2)
        sum = 1 - sum * (x * x * (1.0 / (term * (term - 1))));
    return x * sum;
}

static inline float sine(float turns) {
    float rest = turns - rintf(turns), mirrored = copysignf(0.5f, rest) - rest;
    float result = small_sine(fabsf(rest) > 0.25f ? mirrored : rest);
    return turns == 0 ? turns : result;
}

UP_TO_32(exp, NONE, NONE, a != a ? a : (float)power_of_two(a));
UP_TO_32(log, NONE, NONE, logarithm(a));
/* Their argument is in whole turns. */
UP_TO_32(sin, NONE, NONE, sine(a));
UP_TO_32(cos, NONE, NONE, small_sine(0.25 - fabsf(a - rintf(a))));

/* As frexp, which leaves 0, an infinity and a NaN as they are, with the exponent 0. */
#define SPLITTING(T, Bits, SMALLEST, DIGITS, HALFS_EXPONENT)                                       \
    static inline T mantissa_##T(T value, i32 *exponent) {                                         \
        T size = MAX(value, -value), factor = size < SMALLEST ? 0x1p64f : 1;                       \
        Bits bits = T##_bits(value * factor);                                                      \
        i32 excess = (i32)(bits << 1 >> DIGITS) - HALFS_EXPONENT;                                  \
        i32 whole = size < SMALLEST ? excess - 64 : excess;                                        \
        T mantissa = bits_##T(bits - ((Bits)excess << (DIGITS - 1)));                              \
        bool is_usual = (size > 0) & (size < INFINITY);                                            \
        *exponent = is_usual ? whole : 0;                                                          \
        return is_usual ? mantissa : value;                                                        \
    }                                                                                              \
    static inline i32 exponent_##T(T value) {                                                      \
        i32 exponent;                                                                              \
        mantissa_##T(value, &exponent);                                                            \
        return exponent;                                                                           \
    }
SPLITTING(float, u32, FLT_MIN, FLT_MANT_DIG, 126)
SPLITTING(double, u64, DBL_MIN, DBL_MANT_DIG, 1022)

UP_TO_32(frexp_mant, NONE, NONE, mantissa_float(a, &(i32){0}));
UNARY(v_frexp_mant_f64, F64, mantissa_double(a, &(i32){0}));
VECTOR(v_frexp_exp_i32_f32, I32, F32, NONE, NONE, exponent_float(a));
VECTOR(v_frexp_exp_i32_f64, I32, F64, NONE, NONE, exponent_double(a));
LIKE(v_frexp_exp_i16_f16, v_frexp_exp_i32_f32, I16, F16, NONE, NONE, 0);

/* Only the second product can round. */
static inline double scaled(double value, i32 by) {
    i32 exponent;
    double mantissa = mantissa_double(value, &exponent);
    i32 sum = CLAMP(exponent + CLAMP(by, -4000, 4000), -2000, 2000);
    return mantissa * two_to(sum >> 1) * two_to(sum - (sum >> 1));
}

UP_TO_32(ldexp, I32, I16, (a * two_to(CLAMP(b, -400, 400))));
VECTOR(v_ldexp_f64, F64, F64, I32, NONE, scaled(a, b));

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
