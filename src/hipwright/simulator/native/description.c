/* The card's properties, read from the same topology that ROCm reads. */

#include "card.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct card described;

/* From glibc 2.38 on, scanf and strtoul are symbols that older systems lack. */
static uint64_t number_in(const char *text) {
    uint64_t value = 0;
    for (; *text >= '0' && *text <= '9'; text++)
        value = 10 * value + (*text - '0');
    return value;
}

static uint64_t property(const char *file, const char *name) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/topology/nodes/1/%s", described.folder, file);
    FILE *stream = fopen(path, "r");
    if (!stream)
        card_fault("has lost the folder that describes it", 0);
    uint64_t value = 0;
    size_t length = strlen(name);
    for (char line[128]; fgets(line, sizeof line, stream);)
        if (!strncmp(line, name, length) && line[length] == ' ')
            value = number_in(line + length + 1);
    fclose(stream);
    return value;
}

enum { SRAM_ECC = 0x04000000 };

static void describe(void) {
    described.target = getenv("HIPWRIGHT_SIMULATED") ?: "card";
    described.folder = getenv("HIPWRIGHT_CARD") ?: "";
    described.gpu_id = property("properties", "unique_id");
    described.generation = property("properties", "gfx_target_version") / 10000;
    described.has_ecc = property("properties", "capability") & SRAM_ECC;
    described.group_memory_bytes = property("properties", "lds_size_in_kb") * 1024;
    described.memory_bytes = property("mem_banks/0/properties", "size_in_bytes");
    /* As the driver's kfd_flat_memory.c lays them out. */
    bool is_gfx8 = described.generation == 8;
    described.group_aperture = is_gfx8 ? 1ull << 61 : 1ull << 48;
    described.private_aperture = described.group_aperture + (is_gfx8 ? 1ull << 32 : 1ull << 48);
}

const struct card *card(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, describe);
    return &described;
}

void card_fault(const char *what, uint64_t value) {
    fprintf(stderr, "error: the simulated %s %s (%#" PRIx64 ")\n", described.target, what, value);
    abort();
}
