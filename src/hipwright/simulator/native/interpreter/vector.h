/* How the tables of vector arithmetic are written. A row gives the types of the result and of the
   sources a, b and c, and what one lane computes. It sees a float16 as a float, and a narrow
   integer as one of 32 bits. vector.c adds the steps that bring its operands into that form. */

#pragma once

#include "instruction.h"

typedef u32 NONE_lane, BIT_lane, U16_lane, U24_lane, U32_lane, HALVES_lane;
typedef i32 I16_lane, I24_lane, I32_lane;
typedef float F16_lane, F32_lane;
typedef u64 U64_lane;
typedef i64 I64_lane;
typedef double F64_lane;

enum vector_trait {
    TAKES_FLAG = 1,    /* Its last operand has a bit for each lane, which is FLAG. */
    TAKES_VCC = 2,     /* The same, though it does not name the operand. */
    GIVES_FLAG = 4,    /* Its second operand gets each lane's FLAG. */
    ACCUMULATES = 8,   /* c is the destination as it was. */
    KEEPS_HALF = 16,   /* On Vega it leaves the other half of its destination as it is. */
    TO_HIGH_HALF = 32, /* Its result goes into the upper half. */
    PACKED = 64,       /* It works on both halves of its operands. */
    MIXED = 128,       /* op_sel_hi says which sources are float16. */
    SETS_EXEC = 256,   /* The result of its comparison becomes the active lanes. */
    IN_WORDS = 512,    /* Its result of 64 bits is given by WORDS_OF. */
};
#define FLAG flag
/* A row can take 64 bits as the two words that the registers hold, which vectorises better. */
#define A_LOW first[lane]
#define B_LOW second[lane]
#define C_LOW third[lane]
#define A_HIGH first[LANES + lane]
#define B_HIGH second[LANES + lane]
#define C_HIGH third[LANES + lane]
#define WORDS_OF(low, high) (upper = (high), (u32)(low))

/* modifiers.c */
bool prepare_vector(struct instruction *in, struct syntax *syntax);

/* shuffles.c: DPP, by which each lane takes its first source from another. */
/* NULL if the instruction has none. */
const struct shuffle *take_shuffle(struct syntax *syntax);
/* Returns the lanes that may be written. */
u64 shuffle_lanes(const struct wave *wave, const struct shuffle *shuffle, const u32 *restrict from,
                  u32 *restrict to);

/* vector.c. Writes the instruction's steps, and returns where the next one goes. */
struct step *plan_vector(const struct instruction *in, struct step *next);
/* These take the result from its room to the active lanes. */
run_function put_active, put_active_wide;

/* constants.c. Each constant that rows read is kept once, spread over all lanes. */
extern lane_values constants[][2] __attribute__((visibility("hidden")));
/* A place with this bit is among the constants, and any other is in the wave. */
#define IN_CONSTANTS (1u << 31)
/* 0 if there is no room for it. */
u32 place_of_constant(u64 value);

#define AT(place) ((u32 *)((u8 *)wave + (place)))
#define SOURCE_AT(place)                                                                           \
    ((const u32 *)(((place) & IN_CONSTANTS ? (uintptr_t)constants - IN_CONSTANTS                   \
                                           : (uintptr_t)wave) +                                    \
                   (place)))

/* A value of 64 bits has its upper half in the next register. */
#define WIDE_LANE(values) ((values)[lane] | (u64)(values)[LANES + lane] << 32)
#define READ_LANE(T, values)                                                                       \
    _Generic((T##_lane)0,                                                                          \
        float: bits_float((values)[lane]),                                                         \
        double: bits_double(WIDE_LANE(values)),                                                    \
        u64: WIDE_LANE(values),                                                                    \
        i64: WIDE_LANE(values),                                                                    \
        default: (values)[lane])
#define WRITE_LANE(T, values, value)                                                               \
    do {                                                                                           \
        T##_lane written = (value);                                                                \
        u64 bits = _Generic(written,                                                               \
            float: float_bits(written),                                                            \
            double: double_bits(written),                                                          \
            default: (u64)written);                                                                \
        (values)[lane] = bits;                                                                     \
        if (T >= U64)                                                                              \
            (values)[LANES + lane] = bits >> 32;                                                   \
    } while (0)

/* With all lanes active, the result is written in place. A row that takes flags takes its
   lanes in halves, since a mask of 32 bits vectorises best. */
#define LANE_FUNCTION(traits, name, R, A, B, C, value)                                             \
    static void name(struct wave *wave, const struct step *step) {                                 \
        const u32 *first = SOURCE_AT(step->from[0]), *second = SOURCE_AT(step->from[1]),           \
                  *third = SOURCE_AT(step->from[2]);                                               \
        u64 given =                                                                                \
            (traits) & (TAKES_FLAG | TAKES_VCC) ? pair_at(wave, step->in->flags_in.number) : 0;    \
        bool is_in_place = R == BIT || !(~pair_at(wave, EXEC) & wave->all_lanes);                  \
        u32 *result = is_in_place ? AT(step->to) : wave->vectors[RESULT_ROOM];                     \
        u32 *flags = wave->vectors[FLAG_ROOM];                                                     \
        enum { PARTS = (traits) & (TAKES_FLAG | TAKES_VCC) ? 2 : 1 };                              \
        _Pragma("GCC unroll 2") for (int half = 0; half < PARTS; half++)                           \
            INDEPENDENT for (int bit = 0; bit < LANES / PARTS; bit++) {                            \
            int lane = 32 * half + bit;                                                            \
            UNUSED u32 flag = PARTS > 1 && (u32)(given >> 32 * half) & BIT_OF[bit];                \
            UNUSED A##_lane a = READ_LANE(A, first);                                               \
            UNUSED B##_lane b = READ_LANE(B, second);                                              \
            UNUSED C##_lane c = READ_LANE(C, third);                                               \
            u32 upper = 0;                                                                         \
            R##_lane computed = (value);                                                           \
            if ((traits) & IN_WORDS)                                                               \
                result[lane] = computed, result[LANES + lane] = upper;                             \
            else if (R != BIT)                                                                     \
                WRITE_LANE(R, result, computed);                                                   \
            if (R == BIT || (traits) & GIVES_FLAG)                                                 \
                flags[lane] = -(R == BIT ? (u32)computed : flag);                                  \
        }                                                                                          \
        if (R == BIT || (traits) & GIVES_FLAG)                                                     \
            set_mask(wave, step->in->flags_out.number,                                             \
                     LANES_WHERE(CHUNK_OF(flags)) & active(wave));                                 \
        if (__builtin_expect(is_in_place, true))                                                   \
            NEXT_STEP;                                                                             \
        else                                                                                       \
            (R >= U64 ? put_active_wide : put_active)(wave, step);                                 \
    }
/* A row whose operands are all doubles. Read as 64 bits, a register holds the words of two lanes,
   which masks and shifts can join with no shuffle. */
#define OF_DOUBLES(name, B, C, value)                                                              \
    static inline u64 name##_of(u64 first, u64 second, u64 third) {                                \
        UNUSED double a = bits_double(first), b = bits_double(second), c = bits_double(third);     \
        return double_bits(value);                                                                 \
    }                                                                                              \
    static void name(struct wave *wave, const struct step *step) {                                 \
        const u64 *first = (const u64 *)SOURCE_AT(step->from[0]),                                  \
                  *second = (const u64 *)SOURCE_AT(step->from[1]),                                 \
                  *third = (const u64 *)SOURCE_AT(step->from[2]);                                  \
        bool is_in_place = !(~pair_at(wave, EXEC) & wave->all_lanes);                              \
        u64 *result = (u64 *)(is_in_place ? AT(step->to) : wave->vectors[RESULT_ROOM]);            \
        INDEPENDENT for (int two = 0; two < LANES / 2; two++) {                                    \
            u64 even = name##_of(EVEN_LANE(first), EVEN_LANE(second), EVEN_LANE(third));           \
            u64 odd = name##_of(ODD_LANE(first), ODD_LANE(second), ODD_LANE(third));               \
            result[two] = LOWER_WORDS(even, odd),                                                  \
            result[LANES / 2 + two] = UPPER_WORDS(even, odd);                                      \
        }                                                                                          \
        if (is_in_place)                                                                           \
            NEXT_STEP;                                                                             \
        else                                                                                       \
            put_active_wide(wave, step);                                                           \
    }                                                                                              \
    LIKE(name, name, F64, F64, B, C, 0)
#define LOWER_WORDS(x, y) (((x) & UINT32_MAX) | (y) << 32)
#define UPPER_WORDS(x, y) ((x) >> 32 | ((y) & ~(u64)UINT32_MAX))
#define EVEN_LANE(values) LOWER_WORDS((values)[two], (values)[LANES / 2 + two])
#define ODD_LANE(values) UPPER_WORDS((values)[two], (values)[LANES / 2 + two])
/* A row that computes as another does. */
#define LIKE(name, other, R, A, B, C, its_traits)                                                  \
    OPCODE(name, prepare_vector, other, its_traits, .types = {R, A, B, C})
#define WITH(its_traits, name, R, A, B, C, value)                                                  \
    LANE_FUNCTION(its_traits, name, R, A, B, C, value)                                             \
    LIKE(name, name, R, A, B, C, its_traits)
#define VECTOR(name, R, A, B, C, value) WITH(0, name, R, A, B, C, value)
#define UNARY(name, T, value) VECTOR(name, T, T, NONE, NONE, value)
#define BINARY(name, T, value) VECTOR(name, T, T, T, NONE, value)
/* A float has digits enough that rounding it again gives the right float16, but for an FMA. */
#define UP_TO_32(name, B32, B16, value)                                                            \
    VECTOR(v_##name##_f32, F32, F32, B32, NONE, value);                                            \
    LIKE(v_##name##_f16, v_##name##_f32, F16, F16, B16, NONE, 0)
#define TERNARY(name, T, value) WITH(KEEPS_HALF, name, T, T, T, T, value)
