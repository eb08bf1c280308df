/* A compute queue. It holds a launch to the card's limits and counts it, and runs no kernel. */

#include "aql.h"
#include "card.h"

#include <inttypes.h>
#include <stdio.h>

#define MOST_ITEMS_IN_GROUP 1024
/* MIOpen times its candidates, and rejects one that took no time. */
#define LAUNCH_NS 10000

static uint64_t launches;

EXPORTED uint64_t hipwright_launches(void) { return __atomic_load_n(&launches, __ATOMIC_RELAXED); }

__attribute__((destructor)) static void say_what_ran(void) {
    if (launches)
        fprintf(stderr,
                "hipwright: %" PRIu64 " launches on a simulated %s. No kernel was executed, so "
                "their values are void.\n",
                launches, card()->target);
}

void compute_forget(void) { launches = 0; }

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
    __atomic_fetch_add(&launches, type == LAUNCH, __ATOMIC_RELAXED);
    struct signal *completion = packet->completion;
    __atomic_store_n(&packet->header, INVALID, __ATOMIC_RELEASE);
    __atomic_store_n(queue->read, index + 1, __ATOMIC_RELEASE);
    if (completion) {
        completion->ended = nanoseconds();
        completion->started = completion->ended - (type == LAUNCH ? LAUNCH_NS : 0);
        add_to(completion, -1);
    }
    return true;
}
