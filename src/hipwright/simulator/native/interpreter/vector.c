/* The steps around a row of vector arithmetic. A row reads and writes whole vector registers. Any
   other source is first brought into a spare one, and any other result is taken from there. */

#include "vector.h"

static u32 place_of(unsigned vector) {
    return offsetof(struct wave, vectors) + vector * sizeof(lane_values);
}

#define STEP(name) static void name(struct wave *wave, const struct step *step)
/* A step that brings a source has its room in `to`. In `from` are the source's number among the
   instruction's, its place in the wave, and a constant's low half. */
enum { WHICH, PLACE, CONSTANT };
#define SOURCE (step->in->from[step->from[WHICH]])

static inline u32 selected(const struct operand *from, u32 bits) {
    return ((i32)(bits << from->left) >> from->right & from->mask) ^ from->flip;
}

/* What a row sees of a constant or a scalar register. */
static u64 as_source(const struct operand *from, u64 bits) {
    if (from->type >= U64)
        return (bits & ((u64)from->mask << 32 | UINT32_MAX)) ^ (u64)from->flip << 32;
    u32 value = selected(from, bits);
    return from->type == F16 ? float_bits(half_float(value)) : value;
}

STEP(bring_word) {
    fill_lanes(AT(step->to), *AT(step->from[PLACE]) | step->from[CONSTANT]);
    NEXT_STEP;
}

STEP(bring_scalar) {
    u64 value = as_source(&SOURCE, scalar_of(wave, &SOURCE));
    fill_lanes(AT(step->to), value);
    if (SOURCE.type >= U64)
        fill_lanes(AT(step->to) + LANES, value >> 32);
    NEXT_STEP;
}

STEP(bring_part) {
    const struct operand from = SOURCE;
    u32 *room = AT(step->to), *bits = AT(step->from[PLACE]);
    INDEPENDENT EACH_LANE room[lane] = selected(&from, bits[lane]);
    NEXT_STEP;
}

STEP(bring_signed) {
    u32 *room = AT(step->to), *bits = AT(step->from[PLACE]), mask = SOURCE.mask, flip = SOURCE.flip;
    INDEPENDENT EACH_LANE room[lane] = (bits[lane] & mask) ^ flip;
    NEXT_STEP;
}

STEP(bring_half) {
    const struct operand from = SOURCE;
    u32 *room = AT(step->to), *bits = AT(step->from[PLACE]);
    INDEPENDENT EACH_LANE room[lane] = float_bits(half_float(selected(&from, bits[lane])));
    NEXT_STEP;
}

STEP(bring_wide) {
    u32 *room = AT(step->to), *bits = AT(step->from[PLACE]), mask = SOURCE.mask, flip = SOURCE.flip;
    INDEPENDENT EACH_LANE {
        room[lane] = bits[lane];
        room[LANES + lane] = (bits[LANES + lane] & mask) ^ flip;
    }
    NEXT_STEP;
}

/* The lanes that DPP leaves out are inactive for the rest of the instruction. */
STEP(begin_shuffle) {
    wave->unshuffled_lanes = active(wave);
    u64 enabled = shuffle_lanes(wave, step->in->shuffle, AT(step->from[PLACE]), AT(step->to));
    set_mask(wave, EXEC, wave->unshuffled_lanes & enabled);
    NEXT_STEP;
}

STEP(end_shuffle) {
    set_mask(wave, EXEC, wave->unshuffled_lanes);
    NEXT_STEP;
}

void put_active(struct wave *wave, const struct step *step) {
    write_lanes(AT(step->to), wave->vectors[RESULT_ROOM], active(wave));
    NEXT_STEP;
}

void put_active_wide(struct wave *wave, const struct step *step) {
    write_lanes(AT(step->to) + LANES, wave->vectors[RESULT_ROOM + 1], active(wave));
    put_active(wave, step);
}

STEP(put_packed) {
    write_lanes(AT(step->to), wave->vectors[PACKED_ROOM], active(wave));
    NEXT_STEP;
}

/* Clamping turns a NaN into 0. */
#define SCALE_AND_CLAMP(T)                                                                         \
    EACH_LANE {                                                                                    \
        T##_lane value = READ_LANE(T, result) * scale;                                             \
        WRITE_LANE(T, result, !clamps ? value : value > 0 ? MIN(value, 1) : 0);                    \
    }

static void apply_output_modifiers(const struct instruction *in, u32 *result) {
    float scale = in->scale;
    bool clamps = in->clamps;
    if (in->to.type == F64)
        SCALE_AND_CLAMP(F64)
    else
        SCALE_AND_CLAMP(F32)
}

/* For a result that takes only part of its register. */
static void merge(struct operand to, u32 *restrict result, const u32 *restrict old) {
    if (to.type == F16)
        EACH_LANE result[lane] = float_half(bits_float(result[lane]));
    EACH_LANE {
        u32 placed = (i32)(result[lane] << to.left) >> to.right & to.mask;
        result[lane] = placed | (old[lane] & to.flip);
    }
}

STEP(put_changed) {
    const struct instruction *in = step->in;
    if (in->scale)
        apply_output_modifiers(in, wave->vectors[RESULT_ROOM]);
    if (in->to.left)
        merge(in->to, wave->vectors[RESULT_ROOM], AT(step->to));
    (in->to.type >= U64 ? put_active_wide : put_active)(wave, step);
}

STEP(set_active) {
    set_mask(wave, EXEC, mask_at(wave, step->in->flags_out.number));
    NEXT_STEP;
}

/* The step that brings a source into its room, or NULL if a row can read it where it is. */
static run_function *bringer_of(const struct operand *from) {
    bool is_as_it_is = !from->right && from->mask == ~0u && !from->flip;
    if (from->kind != VECTOR)
        return from->type < U64 && (is_as_it_is || from->kind == INTEGER) ? bring_word
                                                                          : bring_scalar;
    if (is_as_it_is)
        return NULL;
    if (from->type >= U64)
        return bring_wide;
    return from->type == F16 ? bring_half : from->left || from->right ? bring_part : bring_signed;
}

/* Adds the steps for a source, and says where the row finds it. */
static struct step *plan_source(const struct instruction *in, u32 which, u32 *place,
                                struct step *next) {
    const struct operand *from = &in->from[which];
    u32 room = place_of(SOURCE_ROOM + 2 * which);
    *place = from->kind == VECTOR ? place_of(from->number)
                                  : offsetof(struct wave, scalars) + from->number * sizeof(u32);
    if (which == 0 && in->shuffle) {
        *next++ = (struct step){begin_shuffle, in, room, {which, *place}};
        *place = room;
    }
    u32 kept = from->kind == INTEGER ? place_of_constant(as_source(from, from->value)) : 0;
    run_function *bring = bringer_of(from);
    if (kept) {
        *place = kept;
    } else if (bring) {
        u32 constant = from->kind == INTEGER ? as_source(from, from->value) : 0;
        *next++ = (struct step){bring, in, room, {which, *place, constant}};
        *place = room;
    }
    return next;
}

struct step *plan_vector(const struct instruction *in, struct step *next) {
    u32 to = place_of(in->to.number);
    if (in->halves) {
        next = plan_vector(&in->halves[1], plan_vector(&in->halves[0], next));
        *next++ = (struct step){put_packed, in, to, {0}};
        return next;
    }
    bool is_changed = in->to.type != BIT && (in->to.left || in->scale);
    struct step row = {in->opcode->run, in, is_changed ? place_of(RESULT_ROOM) : to, {0}};
    for (u32 i = 0; i < COUNT(row.from) && in->opcode->types[1 + i]; i++)
        next = plan_source(in, i, &row.from[i], next);
    *next++ = row;
    if (is_changed)
        *next++ = (struct step){put_changed, in, to, {0}};
    if (in->shuffle)
        *next++ = (struct step){end_shuffle, in, 0, {0}};
    if (in->opcode->traits & SETS_EXEC && in->flags_out.number != EXEC)
        *next++ = (struct step){set_active, in, 0, {0}};
    return next;
}
