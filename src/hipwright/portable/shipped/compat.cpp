// What a new toolchain's libraries take from glibc and libstdc++, and manylinux_2_35 lacks.
// A library may have a too new symbol only if it is exported here.

#include <cerrno>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <ios>
#include <locale>
#include <string>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

// The headers declare some of these names and send others to their new versions, so each function
// has a name of its own, and a label gives its symbol.
#define IMPORT(result, symbol, ...) extern "C" result old_##symbol(__VA_ARGS__) __asm__(#symbol)
#define EXPORT(result, symbol, ...)                                                                \
    extern "C" result new_##symbol(__VA_ARGS__) __asm__(#symbol);                                  \
    result new_##symbol(__VA_ARGS__)

// C23's versions differ only in that they also read binary numbers that start with 0b.
#define CONVERSION(result, name, character)                                                        \
    IMPORT(result, name, const character *, character **, int);                                    \
    EXPORT(result, __isoc23_##name, const character *text, character **end, int base) {            \
        return old_##name(text, end, base);                                                        \
    }
CONVERSION(long, strtol, char)
CONVERSION(long long, strtoll, char)
CONVERSION(unsigned long, strtoul, char)
CONVERSION(unsigned long long, strtoull, char)
CONVERSION(intmax_t, strtoimax, char)
CONVERSION(uintmax_t, strtoumax, char)
CONVERSION(long, wcstol, wchar_t)
CONVERSION(long long, wcstoll, wchar_t)
CONVERSION(unsigned long, wcstoul, wchar_t)
CONVERSION(unsigned long long, wcstoull, wchar_t)

#define SCANNING(name, source)                                                                     \
    IMPORT(int, __isoc99_v##name, source, const char *, va_list);                                  \
    EXPORT(int, __isoc23_v##name, source from, const char *format, va_list places) {               \
        return old___isoc99_v##name(from, format, places);                                         \
    }                                                                                              \
    EXPORT(int, __isoc23_##name, source from, const char *format, ...) {                           \
        va_list places;                                                                            \
        va_start(places, format);                                                                  \
        int count = old___isoc99_v##name(from, format, places);                                    \
        va_end(places);                                                                            \
        return count;                                                                              \
    }
SCANNING(sscanf, const char *)
SCANNING(fscanf, FILE *)

EXPORT(int, __isoc23_scanf, const char *format, ...) {
    va_list places;
    va_start(places, format);
    int count = old___isoc99_vfscanf(stdin, format, places);
    va_end(places);
    return count;
}

EXPORT(void, arc4random_buf, void *buffer, size_t size) {
    for (size_t filled = 0; filled < size;) {
        ssize_t count = getrandom(static_cast<char *>(buffer) + filled, size - filled, 0);
        if (count > 0)
            filled += count;
        else if (errno != EINTR)
            abort();
    }
}

EXPORT(uint32_t, arc4random, void) {
    uint32_t number;
    new_arc4random_buf(&number, sizeof number);
    return number;
}

EXPORT(size_t, strlcpy, char *to, const char *from, size_t room) {
    size_t length = strlen(from);
    if (room) {
        size_t taken = length < room ? length : room - 1;
        memcpy(to, from, taken);
        to[taken] = '\0';
    }
    return length;
}

EXPORT(int, pidfd_send_signal, int process, int signal, void *about, unsigned flags) {
    return syscall(SYS_pidfd_send_signal, process, signal, about, flags);
}

// HIP has these for the device, so the host's pass over a function for both finds C23's.
IMPORT(double, sqrt, double);
EXPORT(double, rsqrt, double x) { return 1 / old_sqrt(x); }
EXPORT(float, rsqrtf, float x) { return new_rsqrt(x); }

// With the exception caught, std::terminate can say what it was.
IMPORT(void *, __cxa_begin_catch, void *);
EXPORT(void, __cxa_call_terminate, void *exception) {
    if (exception)
        old___cxa_begin_catch(exception);
    std::terminate();
}

// Since GCC 13, <iostream> leaves starting the standard streams to the library that has this
// symbol.
static std::ios_base::Init streams;
EXPORT(void, _ZSt21ios_base_library_initv, void) {}

// The headers hold the code of the rest, and leave making it to the library.
#if _GLIBCXX_RELEASE >= 13
#define FOR_CHARACTER(C)                                                                           \
    template void std::basic_string<C>::_M_replace_cold(C *, size_t, const C *, size_t, size_t);   \
    template C *std::basic_string<C>::_S_allocate(std::allocator<C> &, size_t);                    \
    FACET(std::codecvt<C, char, mbstate_t>)                                                        \
    FACET(std::collate<C>)                                                                         \
    FACET(std::ctype<C>)                                                                           \
    FACET(std::num_get<C>)                                                                         \
    FACET(std::num_put<C>)                                                                         \
    FACET(std::numpunct<C>)                                                                        \
    FACET(std::time_get<C>)                                                                        \
    FACET(std::time_put<C>)
#define FACET(...) template const __VA_ARGS__ *std::__try_use_facet(const std::locale &) noexcept;
FOR_CHARACTER(char)
FOR_CHARACTER(wchar_t)
#endif

// This is operator bool of the shared pointer in a directory iterator. Its first member points to
// the object.
#define IS_SET(symbol)                                                                             \
    EXPORT(bool, symbol, void *const *pointer) { return *pointer; }
IS_SET(_ZNKSt12__shared_ptrINSt10filesystem7__cxx114_DirELN9__gnu_cxx12_Lock_policyE2EEcvbEv)
IS_SET(
    _ZNKSt12__shared_ptrINSt10filesystem7__cxx1128recursive_directory_iterator10_Dir_stackELN9__gnu_cxx12_Lock_policyE2EEcvbEv)
