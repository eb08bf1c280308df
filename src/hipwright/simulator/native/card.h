/* A simulated AMD card, preloaded into a process. It answers for the kernel's KFD driver, so that
   ROCm runs unchanged above it. It copies memory and retires launches. Kernels are executed only
   where the folder interpreter/ is compiled in. */

#pragma once

#include <linux/kfd_ioctl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))

/* Each part guards its state with this one lock. A forked child starts with no card open. */
extern pthread_mutex_t card_lock;

/* description.c: what hipwright wrote about the card. */
struct card {
    const char *target;
    const char *folder;
    uint32_t gpu_id;
    uint32_t generation;
    bool has_ecc;
    uint32_t group_memory_bytes;
    uint64_t memory_bytes;
    uint64_t group_aperture, private_aperture;
};
const struct card *card(void);

/* driver.c. Like all handlers of a request, it returns 0 or an error number. */
int driver_answer(unsigned long request, void *arguments);
uint64_t nanoseconds(void);

/* memory.c */
int memory_open(void);
bool memory_is_behind(int descriptor);
uint64_t memory_reserve(uint64_t bytes);
uint64_t memory_available(void);
int memory_allocate(struct kfd_ioctl_alloc_memory_of_gpu_args *request);
int memory_free(uint64_t handle);
/* Where this process has the bytes at an address of the card's. NULL if they are not allocated. */
void *memory_at(uint64_t address, uint64_t bytes);
/* The allocation that holds an address. It has no bytes if there is none. */
struct range {
    uint64_t address, bytes;
    unsigned char *host;
} memory_around(uint64_t address);
void memory_forget(void);

/* events.c */
int events_create(struct kfd_ioctl_create_event_args *request);
int events_destroy(uint32_t id);
int events_set(uint32_t id, bool is_set);
int events_wait(struct kfd_ioctl_wait_events_args *request);
void events_forget(void);

/* queues.c */
struct queue {
    bool (*advance)(struct queue *); /* Takes one packet. False if none can be taken now. */
    unsigned char *ring;
    uint64_t ring_bytes;
    uint64_t *written;
    uint64_t *read;
    bool is_paused;
};
int queues_create(struct kfd_ioctl_create_queue_args *request);
int queues_update(const struct kfd_ioctl_update_queue_args *request);
int queues_destroy(uint32_t id);
void queues_wake(void);
void queues_forget(void);

/* compute.c and copying.c: the two kinds of queue. */
bool compute_advance(struct queue *queue);
void compute_forget(void);
bool copying_advance(struct queue *queue);

/* interpreter/, if it is there. It runs without the lock, and returns its wave instructions. */
struct packet;
__attribute__((weak, visibility("hidden"))) uint64_t interpret(const struct packet *packet,
                                                               uint64_t queue, uint64_t index);

_Noreturn void card_fault(const char *what, uint64_t value);
