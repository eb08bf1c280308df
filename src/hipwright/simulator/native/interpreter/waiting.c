/* HIP waits for a kernel in a busy loop, which would take a core from the interpreter. */

#include "wave.h"

enum { WAIT_BLOCKED = 0 };

/* ROCr's function, with the hint to sleep. */
EXPORTED i64 hsa_signal_wait_scacquire(u64 signal, int condition, i64 value, u64 timeout,
                                       UNUSED int hint) {
    static __typeof__(&hsa_signal_wait_scacquire) wait;
    if (!wait)
        wait = loaded_symbol("hsa-runtime64", "hsa_signal_wait_scacquire");
    return wait(signal, condition, value, timeout, WAIT_BLOCKED);
}
