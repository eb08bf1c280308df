/* Loads, stores and atomics. An instruction first finds each lane's place, and then moves data. */

#pragma once

#include "instruction.h"

enum transfer_trait {
    LOADS = 1,
    STORES = 2,
    SIGNED = 4,
    LOW_HALF = 8, /* A load keeps the other half, unless the card has ECC. */
    HIGH_HALF = 16,
    TWICE = 32,     /* Shared memory: two places. */
    STRIDE_64 = 64, /* Their offsets count in 64 elements. */
    RETURNS = 128,  /* An atomic in shared memory gives the old value. */
};

/* Where an instruction keeps its operands. `to` gets what is loaded. */
enum { ADDRESS, DATA, OTHER_DATA, BASE, SCALAR_OFFSET };

/* An instruction, or the part of it that moves `bytes` for each lane. `to` and `data` are vector
   registers. */
struct transfer {
    struct wave *wave;
    const struct instruction *in;
    u32 bytes, to, data;
};

static inline struct transfer whole_transfer(struct wave *wave, const struct instruction *in) {
    return (struct transfer){wave, in, in->opcode->bytes, in->to.number, in->from[DATA].number};
}

/* Where some lanes have their data in this process. */
struct places {
    u8 *base;
    const u32 *offsets;
    u64 lanes;
};

/* Those of the lanes whose offsets leave no room for the bytes before `end`. */
static inline u64 lanes_beyond(u64 lanes, const u32 *offsets, u32 bytes, i64 end) {
    u32 limit = CLAMP(end - bytes + 1, 0, UINT32_MAX);
    u32 highest = 0;
    EACH_LANE highest = MAX(highest, offsets[lane]);
    return highest < limit ? 0 : lanes & ~LANES_WHERE(CHUNK_OF(offsets) < limit);
}

/* transfers.c */
void move_data(const struct transfer *transfer, const struct places *at);
/* For lanes that are out of range: a load gives 0, and a store is dropped. */
void move_nowhere(const struct transfer *transfer, u64 lanes);

static inline __attribute__((always_inline)) void
move_shared(const struct transfer *transfer, const u32 *offsets, u64 lanes, u32 end) {
    u64 beyond = lanes_beyond(lanes, offsets, transfer->bytes, end);
    move_data(transfer, &(struct places){transfer->wave->worker->shared, offsets, lanes & ~beyond});
    if (beyond)
        move_nowhere(transfer, beyond);
}

/* What an atomic leaves in memory. Values of 32 bits come with their sign extended, which keeps
   their order as unsigned ones too. */
#define ATOMICS(X)                                                                                 \
    X(swap, data)                                                                                  \
    X(cmpswap, old == expected ? data : old)                                                       \
    X(add, old + data)                                                                             \
    X(sub, old - data)                                                                             \
    X(rsub, data - old)                                                                            \
    X(smin, MIN((i64)old, (i64)data))                                                              \
    X(smax, MAX((i64)old, (i64)data))                                                              \
    X(umin, MIN(old, data))                                                                        \
    X(umax, MAX(old, data))                                                                        \
    X(and, (old & data))                                                                           \
    X(or, old | data)                                                                              \
    X(xor, old ^ data)                                                                             \
    X(inc, old >= data ? 0 : old + 1)                                                              \
    X(dec, !old || old > data ? data : old - 1)                                                    \
    X(add_float, float_bits(bits_float(old) + bits_float(data)))                                   \
    X(min_float, bits_float(data) < bits_float(old) ? data : old)                                  \
    X(max_float, bits_float(data) > bits_float(old) ? data : old)                                  \
    X(min_double, bits_double(data) < bits_double(old) ? data : old)                               \
    X(max_double, bits_double(data) > bits_double(old) ? data : old)
#define DEFINE_ATOMIC(name, value)                                                                 \
    static inline u64 combine_##name(UNUSED u64 old, u64 data, UNUSED u64 expected) {              \
        return value;                                                                              \
    }
ATOMICS(DEFINE_ATOMIC)
