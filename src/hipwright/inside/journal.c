/* Preloaded into a build's programs. It lists the files that they write in the tree, which is how
   hipwright tells those from the files that somebody adds meanwhile.

   HIPWRIGHT_TREE     the tree
   HIPWRIGHT_WRITTEN  the list of written files
   HIPWRIGHT_READ     the list of read files, if one is wanted
   HIPWRIGHT_WRITER   the step that is running, if it has a name

   An entry is NUL, the writer, a tab, the path within the tree, and a newline. */

#undef _FORTIFY_SOURCE
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define WRITTEN "HIPWRIGHT_WRITTEN"
#define READ "HIPWRIGHT_READ"
#define NEXT(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

/* The rest of a path below a folder, or NULL if it lies elsewhere. */
static const char *below(const char *folder, const char *path) {
    size_t length = strlen(folder);
    return !strncmp(path, folder, length) && path[length] == '/' ? path + length + 1 : NULL;
}

/* Resolves all but the last part, which need not exist. `whole` holds PATH_MAX bytes. */
static int resolve(int folder, const char *name, char *whole) {
    char parent[PATH_MAX], start[32] = "";
    const char *slash = strrchr(name, '/'), *last = slash ? slash + 1 : name;
    if (name[0] != '/' && folder != AT_FDCWD)
        snprintf(start, sizeof start, "/proc/self/fd/%d/", folder);
    if (snprintf(parent, PATH_MAX, "%s%.*s.", start, (int)(last - name), name) >= PATH_MAX ||
        !realpath(parent, whole) || strlen(whole) + strlen(last) + 2 > PATH_MAX)
        return 0;
    strcat(strcat(whole, "/"), last);
    return 1;
}

static int append(const char *list, const char *path) {
    char entry[PATH_MAX + 80];
    const char *writer = getenv("HIPWRIGHT_WRITER");
    int length = snprintf(entry, sizeof entry, "%c%.64s\t%s\n", 0, writer ? writer : "", path);
    int file = syscall(SYS_openat, AT_FDCWD, list, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644);
    if (file < 0)
        return 0;
    int is_whole = write(file, entry, length) == length;
    close(file);
    errno = ENOSPC;
    return is_whole;
}

/* The entry comes first, and a call fails without one: no kill or full disk leaves a file out. */
static int listed(const char *variable, int folder, const char *name) {
    const char *list = getenv(variable), *tree = getenv("HIPWRIGHT_TREE"), *path;
    char top[PATH_MAX], whole[PATH_MAX];
    int before = errno;
    if (list && tree && name && realpath(tree, top) &&
        (name[0] != '/' || below(tree, name) || below(top, name)) && resolve(folder, name, whole) &&
        (path = below(top, whole)) && !append(list, path))
        return 0;
    errno = before;
    return 1;
}

#define OPEN(function, folder, parameters, ...)                                                    \
    int function parameters {                                                                      \
        va_list rest;                                                                              \
        va_start(rest, flags);                                                                     \
        int mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, int) : 0;    \
        va_end(rest);                                                                              \
        if (!listed(flags & O_CREAT ? WRITTEN : READ, folder, name))                               \
            return -1;                                                                             \
        return NEXT(function)(__VA_ARGS__, mode);                                                  \
    }

#define FOPEN(function)                                                                            \
    FILE *function(const char *name, const char *mode) {                                           \
        if (!listed(mode[0] == 'r' ? READ : WRITTEN, AT_FDCWD, name))                              \
            return NULL;                                                                           \
        return NEXT(function)(name, mode);                                                         \
    }

#define MAKE(function, folder, parameters, ...)                                                    \
    int function parameters {                                                                      \
        return listed(WRITTEN, folder, name) ? NEXT(function)(__VA_ARGS__) : -1;                   \
    }

OPEN(open, AT_FDCWD, (const char *name, int flags, ...), name, flags)
OPEN(open64, AT_FDCWD, (const char *name, int flags, ...), name, flags)
OPEN(openat, in, (int in, const char *name, int flags, ...), in, name, flags)
OPEN(openat64, in, (int in, const char *name, int flags, ...), in, name, flags)
FOPEN(fopen)
FOPEN(fopen64)
MAKE(creat, AT_FDCWD, (const char *name, mode_t mode), name, mode)
MAKE(creat64, AT_FDCWD, (const char *name, mode_t mode), name, mode)
MAKE(rename, AT_FDCWD, (const char *old, const char *name), old, name)
MAKE(renameat, in, (int from, const char *old, int in, const char *name), from, old, in, name)
MAKE(renameat2, in, (int from, const char *old, int in, const char *name, unsigned flags), from,
     old, in, name, flags)
MAKE(link, AT_FDCWD, (const char *old, const char *name), old, name)
MAKE(linkat, in, (int from, const char *old, int in, const char *name, int flags), from, old, in,
     name, flags)
MAKE(symlink, AT_FDCWD, (const char *target, const char *name), target, name)
MAKE(symlinkat, in, (const char *target, int in, const char *name), target, in, name)
