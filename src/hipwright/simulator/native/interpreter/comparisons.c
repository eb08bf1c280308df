/* The vector unit's comparisons. Each asks whether a and b stand in one of a set of relations. */

#include "vector.h"

#include <float.h>
#include <math.h>

enum { LOWER = 1, SAME = 2, HIGHER = 4, UNORDERED = 8, ALWAYS = 15, NEVER = 16 };

#define RELATION(T)                                                                                \
    LANE_FUNCTION(relation_##T, BIT, T, T, U32,                                                    \
                  !!(c & (a < b    ? LOWER                                                         \
                          : a == b ? SAME                                                          \
                          : a > b  ? HIGHER                                                        \
                                   : UNORDERED)))
RELATION(U32)
RELATION(I32)
RELATION(F32)
RELATION(U64)
RELATION(I64)
RELATION(F64)

#define BOTH(name, function, A, B, C, traits)                                                      \
    LIKE(v_cmp_##name, function, BIT, A, B, C, traits);                                            \
    LIKE(v_cmpx_##name, function, BIT, A, B, C, traits | SETS_EXEC)
#define OF(name, T, Lane, relations)                                                               \
    BOTH(name, relation_##Lane, T, T, U32, (relations) * RELATION_BIT)
#define OF_FLOATS(name, relations)                                                                 \
    OF(name##_f16, F16, F32, relations);                                                           \
    OF(name##_f32, F32, F32, relations);                                                           \
    OF(name##_f64, F64, F64, relations)
#define OF_INTEGERS(name, relations)                                                               \
    OF(name##_u16, U16, U32, relations);                                                           \
    OF(name##_i16, I16, I32, relations);                                                           \
    OF(name##_u32, U32, U32, relations);                                                           \
    OF(name##_i32, I32, I32, relations);                                                           \
    OF(name##_u64, U64, U64, relations);                                                           \
    OF(name##_i64, I64, I64, relations)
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

/* 0 is a signalling NaN and 1 a quiet one. 2 to 9 run from minus to plus infinity: infinite,
   normal, subnormal and zero, and the same again in reverse. */
static inline u32 class_of(double size, double smallest, bool is_negative, bool is_quiet) {
    u32 rank = (size > 0) + (size >= smallest) + (size == INFINITY);
    return size != size ? is_quiet : is_negative ? 5 - rank : 6 + rank;
}

#define FLOAT_CLASS(smallest)                                                                      \
    class_of(fabsf(a), smallest, float_bits(a) >> 31, float_bits(a) >> 22 & 1)
LANE_FUNCTION(class_f16, BIT, F16, U32, NONE, b >> FLOAT_CLASS(0x1p-14) & 1)
LANE_FUNCTION(class_f32, BIT, F32, U32, NONE, b >> FLOAT_CLASS(FLT_MIN) & 1)
LANE_FUNCTION(class_f64, BIT, F64, U32, NONE,
              b >> class_of(fabs(a), DBL_MIN, double_bits(a) >> 63, double_bits(a) >> 51 & 1) & 1)
BOTH(class_f16, class_f16, F16, U32, NONE, 0);
BOTH(class_f32, class_f32, F32, U32, NONE, 0);
BOTH(class_f64, class_f64, F64, U32, NONE, 0);
