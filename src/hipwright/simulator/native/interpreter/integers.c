/* The vector unit's integer and bit arithmetic. */

#include "vector.h"

UNARY(v_mov_b32, U32, a);
WITH(TAKES_FLAG, v_cndmask_b32, U32, U32, U32, NONE, FLAG ? b : a);

UNARY(v_not_b32, U32, ~a);
BINARY(v_and_b32, U32, (a & b));
BINARY(v_or_b32, U32, a | b);
BINARY(v_xor_b32, U32, a ^ b);
BINARY(v_xnor_b32, U32, ~(a ^ b));
TERNARY(v_or3_b32, U32, a | b | c);
TERNARY(v_xor3_b32, U32, a ^ b ^ c);
TERNARY(v_and_or_b32, U32, (a & b) | c);
TERNARY(v_bfi_b32, U32, (a & b) | (~a & c));

BINARY(v_lshlrev_b16, U16, b << (a & 15));
BINARY(v_lshrrev_b16, U16, b >> (a & 15));
BINARY(v_ashrrev_i16, I16, b >> (a & 15));
BINARY(v_lshlrev_b32, U32, b << (a & 31));
BINARY(v_lshrrev_b32, U32, b >> (a & 31));
BINARY(v_ashrrev_i32, I32, b >> (a & 31));
WITH(IN_WORDS, v_lshlrev_b64, U64, U32, U64, NONE, ({
         u32 low = B_LOW << (a & 31), high = B_HIGH << (a & 31) | B_LOW >> 1 >> (~a & 31);
         WORDS_OF(a & 32 ? 0 : low, a & 32 ? low : high);
     }));
VECTOR(v_lshrrev_b64, U64, U32, U64, NONE, b >> (u64)(a & 63));
VECTOR(v_ashrrev_i64, I64, U32, I64, NONE, b >> (u64)(a & 63));
TERNARY(v_lshl_or_b32, U32, a << (b & 31) | c);
TERNARY(v_alignbit_b32, U32, b >> (c & 31) | a << 1 << (~c & 31));
TERNARY(v_alignbyte_b32, U32, ((u64)a << 32 | b) >> 8 * (c & 3));

BINARY(v_bfm_b32, U32, ((1u << (a & 31)) - 1) << (b & 31));
TERNARY(v_bfe_u32, U32, a >> (b & 31) & ((1u << (c & 31)) - 1));
TERNARY(v_bfe_i32, I32, (c & 31) ? (i32)((u32)(a >> (b & 31)) << (-c & 31)) >> (-c & 31) : 0);
UNARY(v_bfrev_b32, U32, reversed(a) >> 32);
UNARY(v_ffbl_b32, U32, first_from_bottom(a));
UNARY(v_ffbh_u32, U32, first_from_top(a, 32));
UNARY(v_ffbh_i32, I32, first_from_top(a < 0 ? ~a : a, 32));
BINARY(v_bcnt_u32_b32, U32, b + __builtin_popcount(a));
BINARY(v_mbcnt_lo_u32_b32, U32,
       b + __builtin_popcount(a & (lane < 32 ? ~(~0u << (lane & 31)) : ~0u)));
BINARY(v_mbcnt_hi_u32_b32, U32,
       b + __builtin_popcount(a & (lane < 32 ? 0 : ~(~0u << (lane & 31)))));

/* 0 to 7 choose a byte, 8 to 11 repeat the sign of an odd one, 12 is 0, and the others are 255. */
static inline u32 chosen_byte(u32 high, u32 low, u32 choice) {
    u32 is_byte = -(choice < 8), is_sign = -(choice < 12) & ~is_byte;
    u32 byte = (choice & is_byte) | ((2 * choice + 1) & ~is_byte);
    u32 value = (byte & 4 ? high : low) >> 8 * (byte & 3) & 255;
    return ((value & is_byte) | (-(value >> 7) & is_sign) | -(choice > 12)) & 255;
}
#define PERMUTED(place) (chosen_byte(a, b, c >> place & 255) << place)
TERNARY(v_perm_b32, U32, PERMUTED(0) | PERMUTED(8) | PERMUTED(16) | PERMUTED(24));

BINARY(v_add_u32, U32, a + b);
BINARY(v_sub_u32, U32, a - b);
BINARY(v_subrev_u32, U32, b - a);
LIKE(v_add_i32, v_add_u32, I32, I32, I32, NONE, 0);
LIKE(v_sub_i32, v_sub_u32, I32, I32, I32, NONE, 0);
LIKE(v_add_u16, v_add_u32, U16, U16, U16, NONE, 0);
LIKE(v_sub_u16, v_sub_u32, U16, U16, U16, NONE, 0);
LIKE(v_subrev_u16, v_subrev_u32, U16, U16, U16, NONE, 0);
LIKE(v_add_i16, v_add_u32, I16, I16, I16, NONE, KEEPS_HALF);
LIKE(v_sub_i16, v_sub_u32, I16, I16, I16, NONE, KEEPS_HALF);
TERNARY(v_add3_u32, U32, a + b + c);
TERNARY(v_xad_u32, U32, (a ^ b) + c);
TERNARY(v_lshl_add_u32, U32, (a << (b & 31)) + c);
TERNARY(v_add_lshl_u32, U32, (a + b) << (c & 31));
TERNARY(v_sad_u32, U32, MAX(a, b) - MIN(a, b) + c);

BINARY(v_add_u32_clamp, U32, a + MIN(b, ~a));
BINARY(v_sub_u32_clamp, U32, a - MIN(a, b));
BINARY(v_subrev_u32_clamp, U32, b - MIN(a, b));
BINARY(v_add_i32_clamp, I32, CLAMP((i64)a + b, INT32_MIN, INT32_MAX));
BINARY(v_sub_i32_clamp, I32, CLAMP((i64)a - b, INT32_MIN, INT32_MAX));
BINARY(v_add_u16_clamp, U16, MIN(a + b, UINT16_MAX));
LIKE(v_sub_u16_clamp, v_sub_u32_clamp, U16, U16, U16, NONE, 0);
WITH(KEEPS_HALF, v_add_i16_clamp, I16, I16, I16, NONE, CLAMP(a + b, INT16_MIN, INT16_MAX));
WITH(KEEPS_HALF, v_sub_i16_clamp, I16, I16, I16, NONE, CLAMP(a - b, INT16_MIN, INT16_MAX));

static inline u32 add(u32 a, u32 b, u32 carry, u32 *carry_out) {
    u32 sum = a + b + carry;
    *carry_out = ((a & b) | ((a | b) & ~sum)) >> 31;
    return sum;
}

static inline u32 subtract(u32 a, u32 b, u32 borrow, u32 *borrow_out) {
    u32 difference = a - b - borrow;
    *borrow_out = ((~a & b) | ((~a | b) & difference)) >> 31;
    return difference;
}

#define CARRYING(traits, name, value) WITH(GIVES_FLAG | traits, name, U32, U32, U32, NONE, value)
CARRYING(0, v_add_co_u32, add(a, b, 0, &FLAG));
CARRYING(0, v_sub_co_u32, subtract(a, b, 0, &FLAG));
CARRYING(0, v_subrev_co_u32, subtract(b, a, 0, &FLAG));
CARRYING(TAKES_FLAG, v_addc_co_u32, add(a, b, FLAG, &FLAG));
CARRYING(TAKES_FLAG, v_subb_co_u32, subtract(a, b, FLAG, &FLAG));
CARRYING(TAKES_FLAG, v_subbrev_co_u32, subtract(b, a, FLAG, &FLAG));
CARRYING(0, v_add_co_u32_clamp, (FLAG = b > ~a) ? UINT32_MAX : a + b);
CARRYING(0, v_sub_co_u32_clamp, (FLAG = b > a) ? 0 : a - b);
CARRYING(0, v_subrev_co_u32_clamp, (FLAG = a > b) ? 0 : b - a);

/* The upper word of a product, from products that fit a lane. */
static inline u32 high_product(u32 a, u32 b) {
    u32 a_low = a & 0xffff, a_high = a >> 16, b_low = b & 0xffff, b_high = b >> 16;
    u32 middle = a_high * b_low + (a_low * b_low >> 16);
    return a_high * b_high + (middle >> 16) + ((a_low * b_high + (middle & 0xffff)) >> 16);
}

BINARY(v_mul_lo_u32, U32, (a * b));
BINARY(v_mul_hi_u32, U32, high_product(a, b));
BINARY(v_mul_hi_i32, I32, ((i64)a * b) >> 32);
LIKE(v_mul_lo_u16, v_mul_lo_u32, U16, U16, U16, NONE, 0);
LIKE(v_mul_u32_u24, v_mul_lo_u32, U32, U24, U24, NONE, 0);
LIKE(v_mul_i32_i24, v_mul_lo_u32, I32, I24, I24, NONE, 0);
LIKE(v_mul_hi_u32_u24, v_mul_hi_u32, U32, U24, U24, NONE, 0);
LIKE(v_mul_hi_i32_i24, v_mul_hi_i32, I32, I24, I24, NONE, 0);
VECTOR(v_mad_u32_u24, U32, U24, U24, U32, (a * b) + c);
LIKE(v_mad_i32_i24, v_mad_u32_u24, I32, I24, I24, I32, 0);
LIKE(v_mad_u32_u16, v_mad_u32_u24, U32, U16, U16, U32, 0);
LIKE(v_mad_i32_i16, v_mad_u32_u24, I32, I16, I16, I32, 0);
LIKE(v_mad_u16, v_mad_u32_u24, U16, U16, U16, U16, KEEPS_HALF);
LIKE(v_mad_i16, v_mad_u32_u24, I16, I16, I16, I16, KEEPS_HALF);
LIKE(v_mad_legacy_u16, v_mad_u32_u24, U16, U16, U16, U16, 0);
LIKE(v_mad_legacy_i16, v_mad_u32_u24, I16, I16, I16, I16, 0);
/* The flag is bit 64 of the sum. */
WITH(GIVES_FLAG | IN_WORDS, v_mad_u64_u32, U64, U32, U32, U64, ({
         u32 low = a * b + C_LOW;
         WORDS_OF(low, add(high_product(a, b), C_HIGH, low < C_LOW, &FLAG));
     }));
WITH(GIVES_FLAG, v_mad_i64_i32, I64, I32, I32, I64,
     (FLAG = (((i64)a * b) >> 1) + (c >> 1) + (a & b & c & 1) < 0, c + ((i64)a * b)));

#define ORDERING(sign, T16, T32)                                                                   \
    BINARY(v_min_##sign##32, T32, MIN(a, b));                                                      \
    BINARY(v_max_##sign##32, T32, MAX(a, b));                                                      \
    TERNARY(v_min3_##sign##32, T32, MIN(MIN(a, b), c));                                            \
    TERNARY(v_max3_##sign##32, T32, MAX(MAX(a, b), c));                                            \
    TERNARY(v_med3_##sign##32, T32, CLAMP(c, MIN(a, b), MAX(a, b)));                               \
    LIKE(v_min_##sign##16, v_min_##sign##32, T16, T16, T16, NONE, 0);                              \
    LIKE(v_max_##sign##16, v_max_##sign##32, T16, T16, T16, NONE, 0);                              \
    LIKE(v_min3_##sign##16, v_min3_##sign##32, T16, T16, T16, T16, KEEPS_HALF);                    \
    LIKE(v_max3_##sign##16, v_max3_##sign##32, T16, T16, T16, T16, KEEPS_HALF);                    \
    LIKE(v_med3_##sign##16, v_med3_##sign##32, T16, T16, T16, T16, KEEPS_HALF);                    \
    LIKE(v_pk_min_##sign##16, v_min_##sign##32, T16, T16, T16, NONE, PACKED);                      \
    LIKE(v_pk_max_##sign##16, v_max_##sign##32, T16, T16, T16, NONE, PACKED)
ORDERING(u, U16, U32);
ORDERING(i, I16, I32);

#define BOTH_HALVES(name, other, T) LIKE(name, other, T, T, T, NONE, PACKED)
BOTH_HALVES(v_pk_add_u16, v_add_u32, U16);
BOTH_HALVES(v_pk_add_i16, v_add_u32, I16);
BOTH_HALVES(v_pk_sub_u16, v_sub_u32, U16);
BOTH_HALVES(v_pk_sub_i16, v_sub_u32, I16);
BOTH_HALVES(v_pk_add_u16_clamp, v_add_u16_clamp, U16);
BOTH_HALVES(v_pk_add_i16_clamp, v_add_i16_clamp, I16);
BOTH_HALVES(v_pk_sub_u16_clamp, v_sub_u32_clamp, U16);
BOTH_HALVES(v_pk_sub_i16_clamp, v_sub_i16_clamp, I16);
BOTH_HALVES(v_pk_mul_lo_u16, v_mul_lo_u32, U16);
BOTH_HALVES(v_pk_lshlrev_b16, v_lshlrev_b16, U16);
BOTH_HALVES(v_pk_lshrrev_b16, v_lshrrev_b16, U16);
BOTH_HALVES(v_pk_ashrrev_i16, v_ashrrev_i16, I16);
LIKE(v_pk_mad_u16, v_mad_u32_u24, U16, U16, U16, U16, PACKED);
LIKE(v_pk_mad_i16, v_mad_u32_u24, I16, I16, I16, I16, PACKED);

/* T's shift to the right says whether the parts have a sign. */
#define DOT(name, T, bits)                                                                         \
    static inline T name##_of(u32 a, u32 b) {                                                      \
        T sum = 0;                                                                                 \
        for (int up = 0; up < 32; up += bits)                                                      \
            sum += ((T)(a << up) >> (32 - bits)) * ((T)(b << up) >> (32 - bits));                  \
        return sum;                                                                                \
    }                                                                                              \
    VECTOR(name, U32, U32, U32, U32, c + name##_of(a, b))
DOT(v_dot2_u32_u16, u32, 16);
DOT(v_dot2_i32_i16, i32, 16);
DOT(v_dot4_u32_u8, u32, 8);
DOT(v_dot4_i32_i8, i32, 8);
DOT(v_dot8_u32_u4, u32, 4);
DOT(v_dot8_i32_i4, i32, 4);
LIKE(v_dot4c_i32_i8, v_dot4_i32_i8, U32, U32, U32, U32, ACCUMULATES);
VECTOR(v_dot4_i32_i8_clamp, I32, U32, U32, I32,
       CLAMP((i64)c + v_dot4_i32_i8_of(a, b), INT32_MIN, INT32_MAX));
