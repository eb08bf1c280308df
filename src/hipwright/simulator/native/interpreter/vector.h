/* How the tables of vector arithmetic are written. A row gives the types of the result and of the
   sources a, b and c, and what one lane computes. It sees a float16 as a float, and a narrow
   integer as one of 32 bits. vector.c does the rest: operands, modifiers and inactive lanes. */

#pragma once

#include "instruction.h"
#include "numbers.h"

typedef u32 NONE_lane, BIT_lane, U16_lane, U24_lane, U32_lane, HALVES_lane;
typedef i32 I16_lane, I24_lane, I32_lane;
typedef float F16_lane, F32_lane;
typedef u64 U64_lane;
typedef i64 I64_lane;
typedef double F64_lane;

enum vector_trait {
    TAKES_FLAG = 1,     /* Its last operand has a bit for each lane, which is FLAG. */
    TAKES_VCC = 2,      /* The same, though it does not name the operand. */
    GIVES_FLAG = 4,     /* Its second operand gets each lane's FLAG. */
    ACCUMULATES = 8,    /* c is the destination as it was. */
    KEEPS_HALF = 16,    /* On Vega it leaves the other half of its destination as it is. */
    TO_HIGH_HALF = 32,  /* Its result goes into the upper half. */
    PACKED = 64,        /* It works on both halves of its operands. */
    MIXED = 128,        /* op_sel_hi says which sources are float16. */
    SETS_EXEC = 256,    /* The result of its comparison becomes the active lanes. */
    RELATION_BIT = 4096 /* Multiples of this are a constant c. */
};
#define FLAG flags[lane]

/* DPP: each lane takes its first source from another. */
struct shuffle {
    i8 source[LANES]; /* -1 where there is none. */
    u64 enabled;
    bool fills_with_zero;
};

/* modifiers.c */
bool prepare_vector(struct instruction *in, struct syntax *syntax);
/* shuffles.c. NULL if the instruction has none. */
const struct shuffle *take_shuffle(struct syntax *syntax);
/* vector.c */
run_function run_vector, run_plain, run_packed;
void write_lanes(u32 *restrict to, const u32 *restrict from, u64 enabled);

#define LANE_FUNCTION(name, R, A, B, C, value)                                                     \
    static void name(void *restrict result, const void *restrict first,                            \
                     const void *restrict second, const void *restrict third,                      \
                     UNUSED u32 *restrict flags) {                                                 \
        EACH_LANE {                                                                                \
            UNUSED A##_lane a = ((const A##_lane *)first)[lane];                                   \
            UNUSED B##_lane b = ((const B##_lane *)second)[lane];                                  \
            UNUSED C##_lane c = ((const C##_lane *)third)[lane];                                   \
            ((R##_lane *)result)[lane] = (value);                                                  \
        }                                                                                          \
    }
/* A row that computes as another does. */
#define LIKE(name, other, R, A, B, C, its_traits)                                                  \
    OPCODE(name, prepare_vector, run_vector, its_traits, other, .types = {R, A, B, C})
#define WITH(its_traits, name, R, A, B, C, value)                                                  \
    LANE_FUNCTION(name, R, A, B, C, value)                                                         \
    LIKE(name, name, R, A, B, C, its_traits)
#define VECTOR(name, R, A, B, C, value) WITH(0, name, R, A, B, C, value)
#define UNARY(name, T, value) VECTOR(name, T, T, NONE, NONE, value)
#define BINARY(name, T, value) VECTOR(name, T, T, T, NONE, value)
#define TERNARY(name, T, value) WITH(KEEPS_HALF, name, T, T, T, T, value)
