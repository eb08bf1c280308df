/* A value for each lane of a wave, and masks with a bit for each. A wave of 32 lanes has room for
   64 too, and nothing reads its upper half. */

#pragma once

#include "numbers.h"

#define LANES 64
#define EACH_LANE for (int lane = 0; lane < LANES; lane++)
#define EACH_LANE_IN(mask)                                                                         \
    for (u64 left = (mask), lane; left && (lane = __builtin_ctzll(left), true); left &= left - 1)

/* Before a loop in which a lane may overwrite its own sources, and no other lane's. */
#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

typedef u32 lane_values[LANES] __attribute__((aligned(64)));

/* As many lanes as the CPU's widest register holds. No compiler finds the instruction that gathers
   their signs by itself. */
#if defined __AVX512DQ__
#define CHUNK 16
#define SIGNS(values) __builtin_ia32_cvtd2mask512(values)
#elif defined __AVX2__
#define CHUNK 8
#define SIGNS(values) __builtin_ia32_movmskps256((float __attribute__((vector_size(32))))(values))
#else
#define CHUNK 4
#define SIGNS(values) __builtin_ia32_movmskps((float __attribute__((vector_size(16))))(values))
#endif
typedef u32 chunk __attribute__((vector_size(4 * CHUNK)));
typedef i32 signed_chunk __attribute__((vector_size(4 * CHUNK)));
#define EACH_CHUNK for (int part = 0; part < LANES / CHUNK; part++)
#define CHUNK_OF(values) ((chunk *)(values))[part]

static const u32 BIT_OF[32] __attribute__((aligned(64))) = {
#define EIGHT_BITS(first)                                                                          \
    1u << first, 2u << first, 4u << first, 8u << first, 16u << first, 32u << first, 64u << first,  \
        128u << first
    EIGHT_BITS(0), EIGHT_BITS(8), EIGHT_BITS(16), EIGHT_BITS(24)};

/* The mask of the lanes whose highest bit is set, in an expression of chunks such as a comparison.
 */
#define LANES_WHERE(condition)                                                                     \
    ({                                                                                             \
        u64 found = 0;                                                                             \
        EACH_CHUNK found |= (u64)SIGNS((signed_chunk)(condition)) << CHUNK * part;                 \
        found;                                                                                     \
    })

/* The lanes of a mask for which a comparison of chunks fails. Mostly there are none. */
#define LANES_FAILING(mask, condition)                                                             \
    ({                                                                                             \
        signed_chunk failed = {0};                                                                 \
        EACH_CHUNK failed |= ~(condition);                                                         \
        SIGNS(failed) ? (mask) & ~LANES_WHERE(condition) : 0;                                      \
    })

static inline void fill_lanes(u32 *to, u32 value) { EACH_CHUNK CHUNK_OF(to) = (chunk){0} + value; }

static inline void write_lanes(u32 *to, const u32 *from, u64 enabled) {
    EACH_CHUNK {
        u32 bits = enabled >> CHUNK * part / 32 * 32;
        chunk own = ((const chunk *)BIT_OF)[part % (32 / CHUNK)],
              chosen = (chunk)((own & bits) == own);
        CHUNK_OF(to) ^= (CHUNK_OF(to) ^ CHUNK_OF(from)) & chosen;
    }
}

/* Each lane gets the value of the lane that `sources` names. */
static inline void pick_lanes(u32 *restrict to, const u32 *values, const u32 *sources) {
#if CHUNK == 16 && !defined __clang__
    const chunk *all = (const chunk *)values;
    EACH_CHUNK {
        chunk lower = __builtin_shuffle(all[0], all[1], CHUNK_OF(sources));
        chunk upper = __builtin_shuffle(all[2], all[3], CHUNK_OF(sources));
        CHUNK_OF(to) = lower ^ ((lower ^ upper) & (chunk)(CHUNK_OF(sources) >= 32));
    }
#else
    EACH_LANE to[lane] = values[sources[lane]];
#endif
}
