/* The steps around a division's Newton iterations: scale the operands so that nothing overflows or
   is subnormal, undo that in the last FMA, and put in the special cases. */

#include "vector.h"

#include <float.h>
#include <math.h>

static inline int float_exponent(float value) { return float_bits(value) >> 23 & 0xff; }
static inline int double_exponent(double value) { return double_bits(value) >> 52 & 0x7ff; }

/* `value` is either operand. The flag says that only one is scaled, and so the quotient is too. */
#define STEPS(T, Wider, fused, wider_fused, SMALLEST, FACTOR, FAR, DIGITS, UNDERFLOW)              \
    static inline T scaled_##T(T value, T below, T above, u32 *flag) {                             \
        int distance = T##_exponent(above) - T##_exponent(below);                                  \
        bool is_huge = distance >= FAR, is_subnormal = !T##_exponent(below);                       \
        bool has_tiny_inverse = fabs(below) > 1 / SMALLEST;                                        \
        bool is_tiny = !is_subnormal && fabs(above) * FACTOR < SMALLEST * FACTOR * fabs(below);    \
        *flag = below != 0 && above != 0 && (is_huge || is_tiny);                                  \
        return below == 0 || above == 0        ? NAN                                               \
               : is_huge                       ? (value == below ? value * FACTOR : value)         \
               : is_subnormal                  ? value * FACTOR                                    \
               : has_tiny_inverse && is_tiny   ? (value == below ? value / FACTOR : value)         \
               : has_tiny_inverse              ? value / FACTOR                                    \
               : is_tiny                       ? (value == above ? value * FACTOR : value)         \
               : T##_exponent(above) <= DIGITS ? value * FACTOR                                    \
                                               : value;                                            \
    }                                                                                              \
    static inline T unscaled_##T(T a, T b, T quotient, bool is_scaled) {                           \
        Wider factor = fabs(quotient) >= 1 ? FACTOR : 1 / FACTOR;                                  \
        return is_scaled ? (T)(wider_fused(a, b, quotient) * factor) : fused(a, b, quotient);      \
    }                                                                                              \
    static inline T fixed_##T(T quotient, T below, T above) {                                      \
        T sign = !signbit(below) == !signbit(above) ? 1 : -1;                                      \
        if (!isfinite(below) || !isfinite(above) || below == 0 || above == 0)                      \
            return above / below;                                                                  \
        if (T##_exponent(above) - T##_exponent(below) < UNDERFLOW)                                 \
            return sign * 0;                                                                       \
        return sign * (isfinite(quotient) ? fabs(quotient) : INFINITY);                            \
    }
STEPS(float, double, fmaf, fma, FLT_MIN, 0x1p64f, 96, 23, -150)
STEPS(double, long double, fma, fmal, DBL_MIN, 0x1p128, 768, 53, -1075)

WITH(GIVES_FLAG, v_div_scale_f32, F32, F32, F32, F32, scaled_float(a, b, c, &FLAG));
WITH(GIVES_FLAG, v_div_scale_f64, F64, F64, F64, F64, scaled_double(a, b, c, &FLAG));
WITH(TAKES_VCC, v_div_fmas_f32, F32, F32, F32, F32, unscaled_float(a, b, c, FLAG));
WITH(TAKES_VCC, v_div_fmas_f64, F64, F64, F64, F64, unscaled_double(a, b, c, FLAG));
TERNARY(v_div_fixup_f32, F32, fixed_float(a, b, c));
TERNARY(v_div_fixup_f64, F64, fixed_double(a, b, c));
LIKE(v_div_fixup_f16, v_div_fixup_f32, F16, F16, F16, F16, KEEPS_HALF);
LIKE(v_div_fixup_legacy_f16, v_div_fixup_f32, F16, F16, F16, F16, 0);
