/* From an address of the card's to this process's memory. */

#include "wave.h"

static struct range look_up(struct worker *worker, u64 address) {
    pthread_mutex_lock(&card_lock);
    struct range found = memory_around(address);
    pthread_mutex_unlock(&card_lock);
    return worker->recent[worker->misses++ % COUNT(worker->recent)] = found;
}

static struct range range_around(struct worker *worker, u64 address) {
    for (size_t i = 0; i < COUNT(worker->recent); i++)
        if (address - worker->recent[i].address < worker->recent[i].bytes)
            return worker->recent[i];
    return look_up(worker, address);
}

struct range range_of(struct worker *worker, u64 address, u64 bytes) {
    struct range found = range_around(worker, address);
    if (!found.bytes || address + bytes > found.address + found.bytes)
        kernel_fault(worker, "a memory access fault", address);
    return found;
}

u8 *reach(struct worker *worker, u64 address, u64 bytes) {
    struct range found = range_of(worker, address, bytes);
    return found.host + (address - found.address);
}
