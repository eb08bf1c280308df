/* Preloaded into gcc. Its garbage collector takes memory from mmap, 2 MiB at a time, and so gets
   none of the huge pages that malloc asks for. */

#define _GNU_SOURCE
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

void *mmap(void *wanted, size_t size, int access, int flags, int file, off_t offset) {
    void *start = (void *)syscall(SYS_mmap, wanted, size, access, flags, file, offset);
    if (start != MAP_FAILED && (flags & MAP_ANONYMOUS) && size >= 2 << 20)
        madvise(start, size, MADV_HUGEPAGE);
    return start;
}

void *mmap64(void *, size_t, int, int, int, off64_t) __attribute__((alias("mmap")));
