/* The requests that ROCm makes of /dev/kfd. */

#include "card.h"

#include <errno.h>
#include <time.h>

pthread_mutex_t card_lock = PTHREAD_MUTEX_INITIALIZER;

uint64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000ull + now.tv_nsec;
}

static int version(struct kfd_ioctl_get_version_args *answer) {
    /* The last before the debugger's interface and the ages of events, which are not simulated. */
    *answer = (struct kfd_ioctl_get_version_args){.major_version = 1, .minor_version = 12};
    return 0;
}

static int apertures(struct kfd_ioctl_get_process_apertures_new_args *request) {
    bool is_gfx8 = card()->generation == 8;
    uint64_t group = card()->group_aperture, scratch = card()->private_aperture;
    if (request->num_of_nodes)
        *(struct kfd_process_device_apertures *)request->kfd_process_device_apertures_ptr =
            (struct kfd_process_device_apertures){
                .lds_base = group,
                .lds_limit = group + UINT32_MAX,
                .scratch_base = scratch,
                .scratch_limit = scratch + UINT32_MAX,
                .gpuvm_base = 1 << 16,
                .gpuvm_limit = (1ull << (is_gfx8 ? 40 : 47)) - 1,
                .gpu_id = card()->gpu_id,
        };
    request->num_of_nodes = 1;
    return 0;
}

static int clocks(struct kfd_ioctl_get_clock_counters_args *answer) {
    answer->gpu_clock_counter = answer->cpu_clock_counter = nanoseconds();
    answer->system_clock_counter = answer->cpu_clock_counter;
    answer->system_clock_freq = 1000000000;
    return 0;
}

/* The card sees an allocation from the start, so mapping one changes nothing. */
static int map(struct kfd_ioctl_map_memory_to_gpu_args *request) {
    request->n_success = request->n_devices;
    return 0;
}

static int unmap(struct kfd_ioctl_unmap_memory_from_gpu_args *request) {
    request->n_success = request->n_devices;
    return 0;
}

#ifdef AMDKFD_IOC_SET_XNACK_MODE
static int xnack(struct kfd_ioctl_set_xnack_mode_args *request) {
    /* A negative value asks for the mode. */
    request->xnack_enabled = request->xnack_enabled > 0;
    return 0;
}
#endif

/* By number, since a request's size differs between the kernel's versions. */
#define REQUEST(name) _IOC_NR(AMDKFD_IOC_##name)
#define FIELD(type, name) ((struct kfd_ioctl_##type##_args *)arguments)->name
/* Older headers lack it. Its first field is the answer. */
#define AVAILABLE_MEMORY 0x23

static int answer_locked(unsigned long request, void *arguments) {
    switch (_IOC_NR(request)) {
    case REQUEST(GET_VERSION):
        return version(arguments);
    case REQUEST(GET_PROCESS_APERTURES_NEW):
        return apertures(arguments);
    case REQUEST(GET_CLOCK_COUNTERS):
        return clocks(arguments);
    case REQUEST(ALLOC_MEMORY_OF_GPU):
        return memory_allocate(arguments);
    case REQUEST(FREE_MEMORY_OF_GPU):
        return memory_free(FIELD(free_memory_of_gpu, handle));
    case REQUEST(MAP_MEMORY_TO_GPU):
        return map(arguments);
    case REQUEST(UNMAP_MEMORY_FROM_GPU):
        return unmap(arguments);
    case AVAILABLE_MEMORY:
        *(uint64_t *)arguments = memory_available();
        return 0;
    case REQUEST(CREATE_EVENT):
        return events_create(arguments);
    case REQUEST(DESTROY_EVENT):
        return events_destroy(FIELD(destroy_event, event_id));
    case REQUEST(SET_EVENT):
        return events_set(FIELD(set_event, event_id), true);
    case REQUEST(RESET_EVENT):
        return events_set(FIELD(reset_event, event_id), false);
    case REQUEST(WAIT_EVENTS):
        return events_wait(arguments);
    case REQUEST(CREATE_QUEUE):
        return queues_create(arguments);
    case REQUEST(UPDATE_QUEUE):
        return queues_update(arguments);
    case REQUEST(DESTROY_QUEUE):
        return queues_destroy(FIELD(destroy_queue, queue_id));
#ifdef AMDKFD_IOC_SET_XNACK_MODE
    case REQUEST(SET_XNACK_MODE):
        return xnack(arguments);
#endif
    case REQUEST(ACQUIRE_VM):
    case REQUEST(SET_MEMORY_POLICY):
    case REQUEST(SET_SCRATCH_BACKING_VA):
    case REQUEST(SET_TRAP_HANDLER):
    case REQUEST(SET_CU_MASK):
        return 0;
    default:
        return EINVAL;
    }
}

int driver_answer(unsigned long request, void *arguments) {
    card();
    pthread_mutex_lock(&card_lock);
    int error = answer_locked(request, arguments);
    pthread_mutex_unlock(&card_lock);
    return error;
}

static void forget_card(void) {
    card_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    memory_forget();
    events_forget();
    queues_forget();
    compute_forget();
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(NULL, NULL, forget_card);
}
