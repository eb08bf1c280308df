/* The vector unit's conversions between types. */

#include "vector.h"

#include <math.h>

#define CONVERSION(name, R, A, value) VECTOR(v_cvt_##name, R, A, NONE, NONE, value)
#define SAME_AS(name, other, R, A) LIKE(v_cvt_##name, v_cvt_##other, R, A, NONE, NONE, 0)
/* What is out of range gives the nearest integer, and a NaN gives 0. */
#define TRUNCATED(value, low, high) ((value) != (value) ? 0 : CLAMP((double)(value), low, high))

CONVERSION(f32_i32, F32, I32, a);
CONVERSION(f32_u32, F32, U32, a);
CONVERSION(f64_i32, F64, I32, a);
CONVERSION(f64_u32, F64, U32, a);
SAME_AS(f16_i16, f32_i32, F16, I16);
SAME_AS(f16_u16, f32_i32, F16, U16);
CONVERSION(f32_ubyte0, F32, I32, a & 255);
CONVERSION(f32_ubyte1, F32, I32, a >> 8 & 255);
CONVERSION(f32_ubyte2, F32, I32, a >> 16 & 255);
CONVERSION(f32_ubyte3, F32, I32, a >> 24 & 255);

CONVERSION(f32_f64, F32, F64, a);
CONVERSION(f64_f32, F64, F32, a);
CONVERSION(f32_f16, F32, F16, a);
SAME_AS(f16_f32, f32_f16, F16, F32);

CONVERSION(i32_f32, I32, F32, TRUNCATED(a, INT32_MIN, INT32_MAX));
CONVERSION(u32_f32, U32, F32, TRUNCATED(a, 0, UINT32_MAX));
CONVERSION(i32_f64, I32, F64, TRUNCATED(a, INT32_MIN, INT32_MAX));
CONVERSION(u32_f64, U32, F64, TRUNCATED(a, 0, UINT32_MAX));
CONVERSION(i16_f16, I16, F16, TRUNCATED(a, INT16_MIN, INT16_MAX));
CONVERSION(u16_f16, U16, F16, TRUNCATED(a, 0, UINT16_MAX));
CONVERSION(flr_i32_f32, I32, F32, TRUNCATED(floorf(a), INT32_MIN, INT32_MAX));
CONVERSION(rpi_i32_f32, I32, F32, TRUNCATED(floor(a + 0.5), INT32_MIN, INT32_MAX));

static inline u32 half_toward_zero(float value) {
    u32 nearest = float_half(value);
    return nearest - (fabsf(half_float(nearest)) > fabsf(value));
}

#define PAIR(name, T, half_of) VECTOR(name, U32, T, T, NONE, (u16)half_of(a) | half_of(b) << 16)
#define AS_U16(value) MIN(value, UINT16_MAX)
#define AS_I16(value) CLAMP(value, INT16_MIN, INT16_MAX)
PAIR(v_pack_b32_f16, F16, float_half);
PAIR(v_cvt_pkrtz_f16_f32, F32, half_toward_zero);
PAIR(v_cvt_pk_u16_u32, U32, AS_U16);
PAIR(v_cvt_pk_i16_i32, I32, AS_I16);
