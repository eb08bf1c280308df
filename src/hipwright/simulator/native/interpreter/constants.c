/* The constants of vector arithmetic. Without these, a step would spread one over the lanes each
   time that its instruction runs. */

#include "vector.h"

#define HASH_BITS 13
#define MOST_TRIES 16

lane_values constants[1 << HASH_BITS][2];

enum { FREE, BEING_FILLED, FILLED };
static u8 states[1 << HASH_BITS];

static bool take_slot(u32 slot, u64 value) {
    u8 state = FREE;
    u32 *low = constants[slot][0], *high = constants[slot][1];
    if (!__atomic_compare_exchange_n(&states[slot], &state, BEING_FILLED, false, __ATOMIC_ACQUIRE,
                                     __ATOMIC_ACQUIRE))
        return state == FILLED && (*low | (u64)*high << 32) == value;
    fill_lanes(low, value);
    fill_lanes(high, value >> 32);
    __atomic_store_n(&states[slot], FILLED, __ATOMIC_RELEASE);
    return true;
}

u32 place_of_constant(u64 value) {
    for (u32 tries = 0; tries < MOST_TRIES; tries++) {
        u32 slot = (hash_of(value, HASH_BITS) + tries) % COUNT(states);
        if (take_slot(slot, value))
            return IN_CONSTANTS | slot * sizeof *constants;
    }
    return 0;
}
