/* The vector unit's comparisons. Each asks whether a and b stand in one of a set of relations. */

#include "vector.h"

#include <float.h>
#include <math.h>

enum { NEVER = 0, LOWER = 1, SAME = 2, HIGHER = 4, UNORDERED = 8, ALWAYS = 15 };

#define IN_ORDER(relations)                                                                        \
    ((relations) == LOWER              ? a < b                                                     \
     : (relations) == SAME             ? a == b                                                    \
     : (relations) == HIGHER           ? a > b                                                     \
     : (relations) == (LOWER | SAME)   ? a <= b                                                    \
     : (relations) == (HIGHER | SAME)  ? a >= b                                                    \
     : (relations) == (LOWER | HIGHER) ? (a < b) | (a > b)                                         \
                                       : (relations) != NEVER && (a <= b) | (a > b))
#define HOLDS(relations)                                                                           \
    ((relations) & UNORDERED ? !IN_ORDER(ALWAYS - (relations)) : IN_ORDER(relations))

#define BOTH(name, function, A, B)                                                                 \
    LIKE(v_cmp_##name, function, BIT, A, B, NONE, 0);                                              \
    LIKE(v_cmpx_##name, function, BIT, A, B, NONE, SETS_EXEC)
/* Two integers of 64 bits compare as their upper words do, or else as their lower ones. */
#define HOLDS_OF_WORDS(T32, sign, relations)                                                       \
    ({                                                                                             \
        u32 a_low = A_LOW ^ sign, b_low = B_LOW ^ sign;                                            \
        UNUSED T32##_lane a = A_HIGH == B_HIGH ? a_low : A_HIGH,                                   \
                          b = A_HIGH == B_HIGH ? b_low : B_HIGH;                                   \
        HOLDS(relations);                                                                          \
    })
#define OF(name, T, holds)                                                                         \
    LANE_FUNCTION(0, name, BIT, T, T, NONE, holds)                                                 \
    BOTH(name, name, T, T)
#define OF_THREE_SIZES(name, letter, T16, T32, T64, holds, holds_of_64)                            \
    OF(name##_##letter##32, T32, holds);                                                           \
    OF(name##_##letter##64, T64, holds_of_64);                                                     \
    BOTH(name##_##letter##16, name##_##letter##32, T16, T16)
#define OF_FLOATS(name, relations)                                                                 \
    OF_THREE_SIZES(name, f, F16, F32, F64, HOLDS(relations), HOLDS(relations))
#define OF_INTEGERS(name, relations)                                                               \
    OF_THREE_SIZES(name, u, U16, U32, U64, HOLDS(relations), HOLDS_OF_WORDS(U32, 0, relations));   \
    OF_THREE_SIZES(name, i, I16, I32, I64, HOLDS(relations),                                       \
                   HOLDS_OF_WORDS(I32, 1u << 31, relations))
#define OF_ALL(name, relations)                                                                    \
    OF_FLOATS(name, relations);                                                                    \
    OF_INTEGERS(name, relations)

OF_ALL(f, NEVER);
OF_ALL(lt, LOWER);
OF_ALL(eq, SAME);
OF_ALL(le, LOWER | SAME);
OF_ALL(gt, HIGHER);
OF_ALL(ge, HIGHER | SAME);
OF_INTEGERS(ne, LOWER | HIGHER);
OF_INTEGERS(t, ALWAYS);
OF_FLOATS(lg, LOWER | HIGHER);
OF_FLOATS(o, ALWAYS - UNORDERED);
OF_FLOATS(u, UNORDERED);
OF_FLOATS(nge, UNORDERED | LOWER);
OF_FLOATS(nlg, UNORDERED | SAME);
OF_FLOATS(ngt, ALWAYS - HIGHER);
OF_FLOATS(nle, UNORDERED | HIGHER);
OF_FLOATS(neq, ALWAYS - SAME);
OF_FLOATS(nlt, ALWAYS - LOWER);
OF_FLOATS(tru, ALWAYS);

/* The bit of a number's class. 0 is a signalling NaN and 1 a quiet one. 2 to 9 run from minus to
   plus infinity: infinite, normal, subnormal and zero, and the same again in reverse. */
#define CLASS(size, smallest, is_negative, is_quiet)                                               \
    ({                                                                                             \
        u32 rank = (size > 0) + (size >= smallest) + (size == INFINITY);                           \
        u32 of_number = (is_negative) ? 5 - rank : 6 + rank, of_nan = is_quiet;                    \
        size != size ? of_nan : of_number;                                                         \
    })
#define FLOAT_CLASS(smallest)                                                                      \
    CLASS(fabsf(a), smallest, float_bits(a) >> 31, float_bits(a) >> 22 & 1)
#define DOUBLE_CLASS CLASS(fabs(a), DBL_MIN, double_bits(a) >> 63, double_bits(a) >> 51 & 1)
LANE_FUNCTION(0, class_f16, BIT, F16, U32, NONE, b >> FLOAT_CLASS(0x1p-14f) & 1)
LANE_FUNCTION(0, class_f32, BIT, F32, U32, NONE, b >> FLOAT_CLASS(FLT_MIN) & 1)
LANE_FUNCTION(0, class_f64, BIT, F64, U32, NONE, b >> DOUBLE_CLASS & 1)
BOTH(class_f16, class_f16, F16, U32);
BOTH(class_f32, class_f32, F32, U32);
BOTH(class_f64, class_f64, F64, U32);
