/* The calls of libc and libdrm through which ROCm finds a card. A real one is never reached. */

#undef _FORTIFY_SOURCE
#include "card.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define NEXT(name)                                                                                 \
    ({                                                                                             \
        static void *found;                                                                        \
        (__typeof__(&name))(found ?: (found = dlsym(RTLD_NEXT, #name)));                           \
    })
#define ALIAS_OF(name) EXPORTED __attribute__((alias(#name)))

static const struct {
    const char *real, *simulated;
} FOLDERS[] = {
    {"/sys/devices/virtual/kfd/kfd/topology", "topology"},
    {"/sys/class/kfd/kfd/topology", "topology"},
    {"/sys/module/amdgpu", "module"},
    {"/dev/kfd", "dev/kfd"},
    {"/dev/dri", "dev/dri"},
};

/* Callers do pass NULL, although libc's headers say that they cannot. */
static const char *rest_of(const char *volatile path, const char *folder) {
    size_t length = strlen(folder);
    bool is_within = path && !strncmp(path, folder, length) && strchr("/", path[length]);
    return is_within ? path + length : NULL;
}

static const char *redirect(const char *path, char room[PATH_MAX]) {
    for (size_t i = 0; i < sizeof FOLDERS / sizeof *FOLDERS; i++) {
        const char *rest = rest_of(path, FOLDERS[i].real);
        if (rest) {
            snprintf(room, PATH_MAX, "%s/%s%s", card()->folder, FOLDERS[i].simulated, rest);
            return room;
        }
    }
    return path;
}

EXPORTED int open(const char *path, int flags, ...) {
    va_list further;
    va_start(further, flags);
    bool creates = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;
    mode_t mode = creates ? va_arg(further, mode_t) : 0;
    va_end(further);
    if (rest_of(path, "/dev/kfd") || rest_of(path, "/dev/dri/renderD128"))
        return memory_open();
    char room[PATH_MAX];
    return NEXT(open)(redirect(path, room), flags, mode);
}
ALIAS_OF(open) int open64(const char *, int, ...);

EXPORTED int __open_2(const char *path, int flags) { return open(path, flags, 0); }
ALIAS_OF(__open_2) int __open64_2(const char *, int);

#define REDIRECTED(type, name, parameters, ...)                                                    \
    EXPORTED type name parameters {                                                                \
        char room[PATH_MAX];                                                                       \
        return NEXT(name)(redirect(path, room), ##__VA_ARGS__);                                    \
    }
REDIRECTED(FILE *, fopen, (const char *path, const char *mode), mode)
REDIRECTED(FILE *, fopen64, (const char *path, const char *mode), mode)
REDIRECTED(DIR *, opendir, (const char *path))
REDIRECTED(int, access, (const char *path, int mode), mode)
#if __GLIBC_PREREQ(2, 33)
REDIRECTED(int, stat, (const char *path, struct stat *status), status)
REDIRECTED(int, stat64, (const char *path, struct stat64 *status), status)
#endif

/* What stat is in a program made for glibc before 2.33, such as conda's Python and uv's. */
EXPORTED int __xstat(__attribute__((unused)) int version, const char *path, struct stat *status) {
    char room[PATH_MAX];
    return fstatat(AT_FDCWD, redirect(path, room), status, 0);
}
ALIAS_OF(__xstat) int __xstat64(int, const char *, struct stat64 *);

EXPORTED int ioctl(int descriptor, unsigned long request, ...) {
    va_list further;
    va_start(further, request);
    void *arguments = va_arg(further, void *);
    va_end(further);
    if (_IOC_TYPE(request) != AMDKFD_IOCTL_BASE || !memory_is_behind(descriptor))
        return NEXT(ioctl)(descriptor, request, arguments);
    int error = driver_answer(request, arguments);
    if (error)
        errno = error;
    return error ? -1 : 0;
}

EXPORTED int drmOpenRender(int) __attribute__((alias("open_render_node")));
static int open_render_node(int minor) { return minor == 128 ? memory_open() : -ENODEV; }

/* A handle of libdrm's is opaque. This one is a copy of the descriptor, and never NULL. */
EXPORTED int amdgpu_device_initialize(int descriptor, uint32_t *major, uint32_t *minor,
                                      intptr_t *handle) {
    *major = 3;
    *minor = 57;
    *handle = fcntl(descriptor, F_DUPFD_CLOEXEC, 0) + 1;
    return 0;
}

EXPORTED int amdgpu_device_get_fd(intptr_t handle) { return handle - 1; }

EXPORTED int amdgpu_device_deinitialize(intptr_t handle) { return close(handle - 1); }

EXPORTED const char *amdgpu_get_marketing_name(intptr_t handle) {
    static char name[64];
    snprintf(name, sizeof name, "Simulated %s", card()->target);
    return handle ? name : NULL;
}

/* How libdrm's amdgpu_gpu_info begins. Only textures, which this card lacks, depend on it. */
struct chip {
    uint32_t id, revision, external_revision, family;
};

EXPORTED int amdgpu_query_gpu_info(intptr_t handle, struct chip *chip) {
    *chip = (struct chip){0};
    return handle ? 0 : -EINVAL;
}
