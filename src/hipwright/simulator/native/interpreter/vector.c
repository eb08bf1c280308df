/* Running a row of vector arithmetic: its sources come in, and its result goes to the active lanes.
 */

#include "vector.h"

union lanes {
    u32 bits[LANES];
    float floats[LANES];
    u64 wide[LANES];
    double doubles[LANES];
} __attribute__((aligned(64)));

/* A mask is taken in halves, since a shift of 32 bits vectorises best. */
#define EACH_LANE_BY_HALVES                                                                        \
    for (int half = 0; half < 2; half++)                                                           \
        for (int bit = 0, lane = 32 * half; bit < 32; bit++, lane++)
#define IS_SET(mask) ((u32)((mask) >> 32 * half) >> bit & 1)

void write_lanes(u32 *restrict to, const u32 *restrict from, u64 enabled) {
    if (enabled == ~0ull)
        EACH_LANE to[lane] = from[lane];
    else
        EACH_LANE_BY_HALVES to[lane] ^= (to[lane] ^ from[lane]) & -IS_SET(enabled);
}

static u64 mask_of(const u32 *flags) {
    u32 halves[2] = {0};
    EACH_LANE_BY_HALVES halves[half] |= flags[lane] << bit;
    return halves[0] | (u64)halves[1] << 32;
}

static const void *fetch_wide(const struct wave *wave, const struct operand *from,
                              union lanes *restrict room) {
    u64 mask = (u64)from->mask << 32 | UINT32_MAX, flip = (u64)from->flip << 32;
    if (from->kind == VECTOR) {
        const u32 *low = wave->vectors[from->number], *high = low + LANES;
        EACH_LANE room->wide[lane] = ((low[lane] | (u64)high[lane] << 32) & mask) ^ flip;
    } else {
        u64 value = (scalar_of(wave, from) & mask) ^ flip;
        EACH_LANE room->wide[lane] = value;
    }
    return room;
}

static inline u32 selected(struct operand from, u32 bits) {
    return ((i32)(bits << from.left) >> from.right & from.mask) ^ from.flip;
}

static const void *convert(const u32 *restrict bits, struct operand from,
                           union lanes *restrict room) {
    if (from.type == F16)
        EACH_LANE room->floats[lane] = half_float(selected(from, bits[lane]));
    else
        EACH_LANE room->bits[lane] = selected(from, bits[lane]);
    return room;
}

static const void *fetch_changed(const struct wave *wave, const struct operand *from,
                                 union lanes *room) {
    if (from->type >= U64)
        return fetch_wide(wave, from, room);
    if (from->kind == VECTOR)
        return convert(wave->vectors[from->number], *from, room);
    u32 value = selected(*from, scalar_of(wave, from));
    value = from->type == F16 ? float_bits(half_float(value)) : value;
    EACH_LANE room->bits[lane] = value;
    return room;
}

static inline const void *fetch(const struct wave *wave, const struct operand *from,
                                union lanes *room) {
    if (from->is_plain)
        return wave->vectors[from->number];
    return from->type == NONE ? room : fetch_changed(wave, from, room);
}

/* A lane whose source is missing or inactive gets 0, or is left out of `enabled`. */
static const void *fetch_shuffled(const struct wave *wave, const struct instruction *in,
                                  union lanes *room, u64 *enabled) {
    const struct shuffle *shuffle = in->shuffle;
    u32 bits[LANES];
    u64 served = 0;
    EACH_LANE {
        int source = shuffle->source[lane];
        u64 is_served = source >= 0 && active(wave) >> source & 1;
        bits[lane] = is_served ? wave->vectors[in->from[0].number][source] : 0;
        served |= is_served << lane;
    }
    *enabled &= shuffle->enabled & (shuffle->fills_with_zero ? ~0ull : served);
    return convert(bits, in->from[0], room);
}

/* The output modifiers, and the rounding to float16. Clamping turns a NaN into 0. */
static void finish(const struct instruction *in, union lanes *result) {
#define SCALE_AND_CLAMP(values)                                                                    \
    EACH_LANE {                                                                                    \
        __typeof__(*values) value = values[lane] * in->scale;                                      \
        values[lane] = !in->clamps ? value : value > 0 ? MIN(value, 1) : 0;                        \
    }
    if (in->scale && in->to.type == F64)
        SCALE_AND_CLAMP(result->doubles)
    else if (in->scale)
        SCALE_AND_CLAMP(result->floats)
    if (in->to.type == F16)
        EACH_LANE result->bits[lane] = float_half(result->floats[lane]);
}

static void put(struct wave *wave, const struct instruction *in, union lanes *result, u64 enabled) {
    const struct operand to = in->to;
    if (to.type == BIT) {
        u64 mask = mask_of(result->bits) & enabled;
        set_scalar(wave, &to, mask);
        if (in->opcode->traits & SETS_EXEC)
            set_pair(wave, EXEC, mask);
        return;
    }
    u32 *bits = wave->vectors[to.number];
    if (to.type >= U64) {
        u32 low[LANES], high[LANES];
        EACH_LANE low[lane] = result->wide[lane], high[lane] = result->wide[lane] >> 32;
        write_lanes(bits, low, enabled);
        write_lanes(bits + LANES, high, enabled);
        return;
    }
    if (!to.is_plain)
        EACH_LANE {
            u32 placed = (i32)(result->bits[lane] << to.left) >> to.right & to.mask;
            result->bits[lane] = placed | (bits[lane] & to.flip);
        }
    write_lanes(bits, result->bits, enabled);
}

static void run_directly(struct wave *wave, const struct instruction *in) {
    union lanes room[3], result;
    u32 flags[LANES];
    u64 enabled = active(wave);
    if (in->flags_in.kind) {
        u64 mask = scalar_of(wave, &in->flags_in);
        EACH_LANE_BY_HALVES flags[lane] = IS_SET(mask);
    }
    const void *first = in->shuffle ? fetch_shuffled(wave, in, &room[0], &enabled)
                                    : fetch(wave, &in->from[0], &room[0]);
    in->opcode->compute(&result, first, fetch(wave, &in->from[1], &room[1]),
                        fetch(wave, &in->from[2], &room[2]), flags);
    finish(in, &result);
    put(wave, in, &result, enabled);
    if (in->flags_out.kind)
        set_scalar(wave, &in->flags_out, mask_of(flags) & enabled);
}

static void run_indexed(struct wave *wave, const struct instruction *in) {
    struct instruction moved = *in;
    struct operand *operands[] = {&moved.from[0], &moved.from[1], &moved.from[2], &moved.to};
    for (size_t i = 0; i < COUNT(operands); i++)
        if (wave->scalars[M0] >> (12 + i) & 1 && operands[i]->kind == VECTOR)
            operands[i]->number += wave->scalars[M0];
    run_directly(wave, &moved);
}

void run_vector(struct wave *wave, const struct instruction *in) {
    (wave->is_indexing ? run_indexed : run_directly)(wave, in);
}

/* The usual case: a result of 32 bits, as it is, and no flags. */
void run_plain(struct wave *wave, const struct instruction *in) {
    if (wave->is_indexing)
        return run_indexed(wave, in);
    union lanes room[3], result;
    in->opcode->compute(&result, fetch(wave, &in->from[0], &room[0]),
                        fetch(wave, &in->from[1], &room[1]), fetch(wave, &in->from[2], &room[2]),
                        NULL);
    write_lanes(wave->vectors[in->to.number], result.bits, active(wave));
}

/* The sources of the upper half follow those of the lower. */
void run_packed(struct wave *wave, const struct instruction *in) {
    union lanes room[3], halves[2];
    for (int i = 0; i < 2; i++) {
        const struct operand *from = in->from + 3 * i;
        in->opcode->compute(&halves[i], fetch(wave, &from[0], &room[0]),
                            fetch(wave, &from[1], &room[1]), fetch(wave, &from[2], &room[2]), NULL);
        finish(in, &halves[i]);
    }
    EACH_LANE room->bits[lane] = (halves[0].bits[lane] & 0xffff) | halves[1].bits[lane] << 16;
    write_lanes(wave->vectors[in->to.number], room->bits, active(wave));
}
