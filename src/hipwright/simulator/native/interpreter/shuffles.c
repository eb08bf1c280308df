/* Moving values between lanes and between registers. */

#include "vector.h"

#include <stdlib.h>

static const char *const PATTERNS[] = {
    "quad_perm", "row_shl",  "row_shr",    "row_ror",         "wave_shl",  "wave_shr",
    "wave_rol",  "wave_ror", "row_mirror", "row_half_mirror", "row_bcast",
};

/* A row is 16 lanes. The cases are in the order of PATTERNS. */
static int source_of(size_t pattern, int amount, int lane) {
    int row = lane & 48, place = lane & 15;
    const int sources[COUNT(PATTERNS)] = {
        (lane & ~3) + (amount >> 2 * (lane & 3) & 3),
        place + amount < 16 ? lane + amount : -1,
        place >= amount ? lane - amount : -1,
        row + ((place - amount) & 15),
        lane < 63 ? lane + 1 : -1,
        lane - 1,
        (lane + 1) & 63,
        (lane - 1) & 63,
        lane ^ 15,
        lane ^ 7,
        amount == 15 ? row - 1 : (lane & 32) - 1,
    };
    return sources[pattern];
}

const struct shuffle *take_shuffle(struct syntax *syntax) {
    size_t pattern = 0;
    while (pattern < COUNT(PATTERNS) && !take(syntax, PATTERNS[pattern]))
        pattern++;
    if (pattern == COUNT(PATTERNS))
        return NULL;
    const char *name = PATTERNS[pattern];
    int amount = pattern ? take_number(syntax, name, 0) : take_list(syntax, name, 2, 0);
    u64 rows = take_number(syntax, "row_mask", 15), banks = take_number(syntax, "bank_mask", 15);
    struct shuffle *shuffle = calloc(1, sizeof *shuffle);
    /* Older LLVM prints bound_ctrl:0 for the same bit. */
    shuffle->fills_with_zero = take(syntax, "bound_ctrl");
    EACH_LANE {
        shuffle->source[lane] = source_of(pattern, amount, lane);
        shuffle->enabled |= (rows >> lane / 16 & banks >> lane / 4 % 4 & 1) << lane;
    }
    return shuffle;
}

#define VALUES(source) wave->vectors[in->from[source].number]
#define LANE_NAMED (scalar_of(wave, &in->from[1]) % LANES)
#define MOVE(name, ...)                                                                            \
    RUN(name) { __VA_ARGS__; }                                                                     \
    OPCODE(name, prepare_with_result, name)

MOVE(v_readlane_b32, set_scalar(wave, &in->to, VALUES(0)[LANE_NAMED]));
MOVE(v_readfirstlane_b32,
     set_scalar(wave, &in->to, VALUES(0)[active(wave) ? __builtin_ctzll(active(wave)) : 0]));
MOVE(v_writelane_b32, wave->vectors[in->to.number][LANE_NAMED] = scalar_of(wave, &in->from[0]));

RUN(v_swap_b32) {
    u32 *first = wave->vectors[in->to.number], *second = VALUES(0);
    EACH_LANE_IN(active(wave)) {
        u32 kept = first[lane];
        first[lane] = second[lane];
        second[lane] = kept;
    }
}
OPCODE(v_swap_b32, prepare_with_result, v_swap_b32);

static void move_indexed(struct wave *wave, const struct instruction *in, u8 to, u8 from) {
    const struct operand *source = &in->from[0];
    u32 values[LANES], *given = wave->vectors[(u8)(source->number + from)];
    EACH_LANE values[lane] = source->kind == VECTOR ? given[lane] : scalar_of(wave, source);
    write_lanes(wave->vectors[(u8)(in->to.number + to)], values, active(wave));
}

MOVE(v_movrels_b32, move_indexed(wave, in, 0, wave->scalars[M0]));
MOVE(v_movreld_b32, move_indexed(wave, in, wave->scalars[M0], 0));
MOVE(v_movrelsd_b32, move_indexed(wave, in, wave->scalars[M0], wave->scalars[M0]));

/* These go through the shared memory's hardware, and touch none of it. An inactive lane gives 0. */
static bool prepare_permutation(struct instruction *in, struct syntax *syntax) {
    take(syntax, "offset");
    return prepare_with_result(in, syntax);
}

#define OFFSET ((u16)in->word)
#define PERMUTATION(name, ...)                                                                     \
    RUN(name) {                                                                                    \
        u32 result[LANES] = {0};                                                                   \
        EACH_LANE_IN(active(wave)) { __VA_ARGS__; }                                                \
        write_lanes(wave->vectors[in->to.number], result, active(wave));                           \
    }                                                                                              \
    OPCODE(name, prepare_permutation, name)
#define ADDRESSED ((VALUES(0)[lane] + OFFSET) / 4 % LANES)

static u32 if_active(const struct wave *wave, const u32 *values, unsigned lane) {
    return active(wave) >> lane & 1 ? values[lane] : 0;
}

static unsigned swizzled(unsigned lane, unsigned pattern) {
    if (pattern & 0x8000)
        return source_of(0, pattern & 0xff, lane);
    return (lane & 32) | ((((lane & pattern) | pattern >> 5) ^ pattern >> 10) & 31);
}

static unsigned swizzle_pattern(const struct wave *wave, unsigned pattern) {
    if (pattern >= 0xc000)
        not_simulated(wave->worker, "ds_swizzle_b32 for a rotation or an FFT");
    return pattern;
}

PERMUTATION(ds_bpermute_b32, result[lane] = if_active(wave, VALUES(1), ADDRESSED));
PERMUTATION(ds_permute_b32, result[ADDRESSED] = VALUES(1)[lane]);
PERMUTATION(ds_swizzle_b32,
            result[lane] = if_active(wave, VALUES(0),
                                     swizzled(lane, swizzle_pattern(wave, OFFSET))));
