/* Reads code sections, each after its length, and counts the instructions that the preloaded
   interpreter lacks. It prints "all COUNT", and then "COUNT TEXT" for each that is lacking. */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((weak)) int hipwright_read_instruction(uint64_t word, char *text);

/* An instruction is 4 or 8 bytes long, and its first 4 say which. */
#define SLOTS (1 << 24)
static struct seen {
    uint64_t word;
    uint32_t bytes, count;
    char *lacking;
} *slots;

static struct seen *slot_of(uint64_t word, uint32_t bytes) {
    uint64_t i = word * 0x9e3779b97f4a7c15 >> 40;
    while (slots[i].bytes && (slots[i].word != word || slots[i].bytes != bytes))
        i = (i + 1) % SLOTS;
    return &slots[i];
}

static struct seen *look_up(const char *code) {
    uint64_t word;
    memcpy(&word, code, sizeof word);
    struct seen *found = slot_of((uint32_t)word, 4);
    if (found->bytes || (found = slot_of(word, 8))->bytes)
        return found;
    char text[256];
    int bytes = hipwright_read_instruction(word, text);
    if (!bytes)
        bytes = 4, snprintf(text, sizeof text, "undecoded %#x", (uint32_t)word);
    word = bytes == 4 ? (uint32_t)word : word;
    found = slot_of(word, bytes);
    *found = (struct seen){word, bytes, 0, *text ? strdup(text) : NULL};
    return found;
}

int main(void) {
    slots = calloc(SLOTS, sizeof *slots);
    unsigned long all = 0;
    for (uint64_t length; fread(&length, sizeof length, 1, stdin);) {
        char *code = calloc(length + 32, 1);
        length = fread(code, 1, length, stdin);
        for (uint64_t at = 0; at < length;) {
            /* Zeros fill the gaps between kernels. */
            struct seen *found = *(uint32_t *)(code + at) ? look_up(code + at) : NULL;
            at += found ? found->bytes : 4;
            all += found && ++found->count;
        }
        free(code);
    }
    printf("all %lu\n", all);
    for (struct seen *each = slots; each < slots + SLOTS; each++)
        if (each->lacking)
            printf("%u %s\n", each->count, each->lacking);
}
