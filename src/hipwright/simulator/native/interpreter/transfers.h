/* Loads, stores and atomics. An instruction first finds each lane's place, and then moves data. */

#pragma once

#include "instruction.h"
#include "numbers.h"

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

typedef u8 *places[LANES];

/* transfers.c. `to` and `data` are vector registers. */
void move_data(struct wave *wave, const struct instruction *in, const places at, int bytes, int to,
               int data);
static inline void transfer(struct wave *wave, const struct instruction *in, const places at) {
    move_data(wave, in, at, in->opcode->bytes, in->to.number, in->from[DATA].number);
}

static inline u8 *in_shared(struct worker *worker, u32 address, u32 bytes) {
    return (u64)address + bytes <= worker->shared_bytes ? worker->shared + address
                                                        : worker->nowhere;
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
