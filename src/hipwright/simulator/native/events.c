/* The events on which ROCm's threads sleep until the card has done something. */

#include "card.h"

#include <errno.h>
#include <time.h>

static struct {
    struct event {
        bool exists, is_set, resets_itself;
    } all[KFD_SIGNAL_EVENT_LIMIT];
    uint64_t page_offset;
    pthread_cond_t changed;
} events = {.changed = PTHREAD_COND_INITIALIZER};

static struct event *find(uint32_t id) {
    return id < KFD_SIGNAL_EVENT_LIMIT && events.all[id].exists ? &events.all[id] : NULL;
}

int events_create(struct kfd_ioctl_create_event_args *request) {
    uint32_t id = 1;
    while (find(id))
        id++;
    if (id == KFD_SIGNAL_EVENT_LIMIT)
        return ENOSPC;
    events.all[id] = (struct event){.exists = true, .resets_itself = request->auto_reset};
    if (!events.page_offset)
        events.page_offset = memory_reserve(KFD_SIGNAL_EVENT_LIMIT * sizeof(uint64_t));
    request->event_id = request->event_slot_index = request->event_trigger_data = id;
    request->event_page_offset = events.page_offset;
    return 0;
}

int events_destroy(uint32_t id) {
    struct event *event = find(id);
    if (!event)
        return EINVAL;
    event->exists = false;
    pthread_cond_broadcast(&events.changed);
    return 0;
}

int events_set(uint32_t id, bool is_set) {
    struct event *event = find(id);
    if (!event)
        return EINVAL;
    event->is_set = is_set;
    pthread_cond_broadcast(&events.changed);
    return 0;
}

/* Returns how many of the awaited events are set, or -1 if one is gone. */
static int count_set(const struct kfd_ioctl_wait_events_args *request, bool consume) {
    const struct kfd_event_data *awaited = (const struct kfd_event_data *)request->events_ptr;
    int count = 0;
    for (uint32_t i = 0; i < request->num_events; i++) {
        struct event *event = find(awaited[i].event_id);
        if (!event)
            return -1;
        count += event->is_set;
        if (consume && event->resets_itself)
            event->is_set = false;
    }
    return count;
}

int events_wait(struct kfd_ioctl_wait_events_args *request) {
    /* Of two threads that wait for one event, only the first sees it set. ROCm looks at its signals
       after each wait, so a wait that ends early costs nothing, and the other thread goes on. */
    uint32_t milliseconds = request->timeout < 20 ? request->timeout : 20;
    struct timespec end;
    clock_gettime(CLOCK_REALTIME, &end);
    end.tv_nsec += milliseconds * 1000000l;
    end.tv_sec += end.tv_nsec / 1000000000;
    end.tv_nsec %= 1000000000;

    queues_wake();
    int needed = request->wait_for_all ? (int)request->num_events : 1, count;
    while ((count = count_set(request, false)) >= 0 && count < needed)
        if (pthread_cond_timedwait(&events.changed, &card_lock, &end))
            break;
    request->wait_result = count < 0        ? KFD_IOC_WAIT_RESULT_FAIL
                           : count < needed ? KFD_IOC_WAIT_RESULT_TIMEOUT
                                            : KFD_IOC_WAIT_RESULT_COMPLETE;
    if (count >= needed)
        count_set(request, true);
    return count < 0 ? EIO : 0;
}

void events_forget(void) {
    if (events.page_offset)
        events = (__typeof__(events)){.changed = PTHREAD_COND_INITIALIZER};
}
