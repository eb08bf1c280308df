/* A compute queue. It holds a launch to the card's limits, counts it, and has it executed. */

#include "aql.h"
#include "card.h"

#include <inttypes.h>
#include <stdio.h>

/* MIOpen times its candidates, and rejects one that took no time. */
#define LAUNCH_NS 10000

static uint64_t launches, instructions;

EXPORTED uint64_t hipwright_launches(void) { return __atomic_load_n(&launches, __ATOMIC_RELAXED); }

EXPORTED uint64_t hipwright_instructions(void) {
    return __atomic_load_n(&instructions, __ATOMIC_RELAXED);
}

EXPORTED bool hipwright_computes(void) { return interpret; }

__attribute__((destructor)) static void say_what_ran(void) {
    if (!launches)
        return;
    fprintf(stderr, "hipwright: %" PRIu64 " launches on a simulated %s. ", launches,
            card()->target);
    if (interpret)
        fprintf(stderr, "The CPU executed their %" PRIu64 " wave instructions.\n", instructions);
    else
        fputs("No kernel was executed, so their values are void.\n", stderr);
}

void compute_forget(void) { launches = instructions = 0; }

static int64_t value_of(const struct signal *signal) {
    return __atomic_load_n(&signal->value, __ATOMIC_ACQUIRE);
}

/* Once its value has changed, a signal may be gone. */
static void add_to(struct signal *signal, int64_t change) {
    uint32_t event = signal->mailbox ? signal->event_id : 0;
    __atomic_fetch_add(&signal->value, change, __ATOMIC_ACQ_REL);
    events_set(event, true);
}

static bool has_value(const struct packet *packet) {
    if (!packet->await_value.signal)
        return true;
    int64_t value = value_of(packet->await_value.signal) & packet->await_value.mask;
    switch (packet->await_value.condition) {
    case EQUAL:
        return value == packet->await_value.value;
    case UNEQUAL:
        return value != packet->await_value.value;
    case LESS:
        return value < packet->await_value.value;
    default:
        return value >= packet->await_value.value;
    }
}

static bool may_start(const struct packet *packet, enum packet_type type) {
    if (type == VENDOR)
        return (packet->setup & 0xff) != VENDOR_AWAIT_VALUE || has_value(packet);
    if (type != AWAIT_ALL && type != AWAIT_ANY)
        return true;
    int awaited = 0, done = 0;
    for (int i = 0; i < 5; i++) {
        const struct signal *each = packet->await.signals[i];
        awaited += each != NULL;
        done += each && !value_of(each);
    }
    return done == awaited || (type == AWAIT_ANY && done);
}

static enum refusal refusal_of(const struct packet *packet, enum packet_type type) {
    if (type == AGENT_DISPATCH || type > AWAIT_ANY)
        return BAD_PACKET;
    if (type != LAUNCH)
        return 0;
    uint64_t items = 1;
    for (int i = 0; i < 3; i++)
        items *= packet->launch.group[i];
    if (!items || !(packet->setup & 3))
        return BAD_DIMENSIONS;
    if (items > MOST_ITEMS_IN_GROUP)
        return GROUP_TOO_LARGE;
    return packet->launch.group_bytes > card()->group_memory_bytes ? BAD_GROUP_MEMORY : 0;
}

/* Returns the time that it is said to take: a nanosecond for each instruction. So MIOpen chooses
   alike in each run, and for a small problem the kernels that suit a large one. */
static uint64_t launch(const struct queue *queue, const struct packet *packet, uint64_t index) {
    uint64_t count = 0;
    if (interpret) {
        pthread_mutex_unlock(&card_lock);
        count = interpret(packet, (uintptr_t)queue->read - QUEUE_TAIL_OFFSET, index);
        pthread_mutex_lock(&card_lock);
    }
    __atomic_fetch_add(&launches, 1, __ATOMIC_RELAXED);
    __atomic_fetch_add(&instructions, count, __ATOMIC_RELAXED);
    return LAUNCH_NS + count;
}

bool compute_advance(struct queue *queue) {
    uint64_t index = *queue->read;
    if (index >= __atomic_load_n(queue->written, __ATOMIC_ACQUIRE))
        return false;
    struct packet *packet = (struct packet *)(queue->ring + index * 64 % queue->ring_bytes);
    enum packet_type type = __atomic_load_n(&packet->header, __ATOMIC_ACQUIRE) & 0xff;
    if (type == INVALID || !may_start(packet, type))
        return false;
    enum refusal refusal = refusal_of(packet, type);
    if (refusal) {
        queue->is_paused = true;
        add_to(((struct queue_tail *)queue->read)->stopped, refusal);
        return false;
    }
    uint64_t took = type == LAUNCH ? launch(queue, packet, index) : 0;
    /* The queue may have been destroyed meanwhile. */
    if (!queue->advance)
        return false;
    struct signal *completion = packet->completion;
    __atomic_store_n(&packet->header, INVALID, __ATOMIC_RELEASE);
    __atomic_store_n(queue->read, index + 1, __ATOMIC_RELEASE);
    if (completion) {
        completion->ended = nanoseconds();
        completion->started = completion->ended - took;
        add_to(completion, -1);
    }
    return true;
}
