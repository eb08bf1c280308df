/* The card's queues, and the thread that serves them. A doorbell is plain memory, so it polls. */

#include "card.h"

#include <errno.h>
#include <signal.h>
#include <time.h>

#define MOST_QUEUES 128
/* In the card's file. As with the driver's, its low 32 bits are 0: ROCm 5 depends on that. */
#define DOORBELLS_OFFSET (1ull << 45)
#define SHORTEST_NAP_NS 20000
#define LONGEST_NAP_NS 2000000

static struct {
    struct queue all[MOST_QUEUES];
    bool is_served;
    pthread_cond_t woken;
} queues = {.woken = PTHREAD_COND_INITIALIZER};

static struct queue *find(uint32_t id) {
    return id < MOST_QUEUES && queues.all[id].advance ? &queues.all[id] : NULL;
}

static bool advance_all(void) {
    bool has_advanced = false;
    for (struct queue *each = queues.all; each < queues.all + MOST_QUEUES; each++)
        while (each->advance && !each->is_paused && each->advance(each))
            has_advanced = true;
    return has_advanced;
}

static void *serve(void *unused) {
    pthread_mutex_lock(&card_lock);
    for (long nap = SHORTEST_NAP_NS;; nap = nap < LONGEST_NAP_NS ? nap + nap / 4 : nap) {
        while (advance_all())
            nap = SHORTEST_NAP_NS;
        struct timespec end;
        clock_gettime(CLOCK_REALTIME, &end);
        end.tv_sec += (end.tv_nsec + nap) / 1000000000;
        end.tv_nsec = (end.tv_nsec + nap) % 1000000000;
        pthread_cond_timedwait(&queues.woken, &card_lock, &end);
    }
    return unused;
}

static int start_serving(void) {
    /* The program's signals are for its own threads. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    int error = pthread_create(&thread, NULL, serve, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    queues.is_served = !error;
    return error;
}

int queues_create(struct kfd_ioctl_create_queue_args *request) {
    bool computes = request->queue_type == KFD_IOC_QUEUE_TYPE_COMPUTE_AQL;
    if (!computes && request->queue_type != KFD_IOC_QUEUE_TYPE_SDMA)
        return EINVAL;
    uint32_t id = 0;
    while (find(id))
        id++;
    if (id == MOST_QUEUES || (!queues.is_served && start_serving()))
        return ENOMEM;
    bool is_gfx8 = card()->generation == 8;
    queues.all[id] = (struct queue){
        .advance = computes ? compute_advance : copying_advance,
        .ring = (unsigned char *)request->ring_base_address,
        /* For gfx8, ROCm maps a compute ring twice in a row, and gives the size of both. */
        .ring_bytes = request->ring_size / (computes && is_gfx8 ? 2 : 1),
        .written = (uint64_t *)request->write_pointer_address,
        .read = (uint64_t *)request->read_pointer_address,
    };
    request->queue_id = id;
    /* From gfx9 on, the offset includes that of the queue's own doorbell. */
    request->doorbell_offset = DOORBELLS_OFFSET + (is_gfx8 ? 0 : id * sizeof(uint64_t));
    return 0;
}

int queues_update(const struct kfd_ioctl_update_queue_args *request) {
    struct queue *queue = find(request->queue_id);
    if (queue)
        queue->is_paused = !request->queue_percentage;
    return queue ? 0 : EINVAL;
}

int queues_destroy(uint32_t id) {
    struct queue *queue = find(id);
    if (queue)
        queue->advance = NULL;
    return queue ? 0 : EINVAL;
}

void queues_wake(void) { pthread_cond_signal(&queues.woken); }

void queues_forget(void) {
    if (queues.is_served)
        queues = (__typeof__(queues)){.woken = PTHREAD_COND_INITIALIZER};
}
