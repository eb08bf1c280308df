/* Moving data between registers and the places that an instruction has found, a chunk of lanes at a
   time. Unless their places are neighbours, they meet in the worker's `in_transit`. */

#include "transfers.h"

#if CHUNK == 8
#include <immintrin.h>
#endif

/* With a constant size, each copy is a few instructions and not a call. */
#define INLINED static inline __attribute__((always_inline))

/* A card moves a lane's 8 or 16 bytes at once, and kernels that signal each other count on that. */
INLINED void copy_lane(u8 *to, const u8 *from, u32 bytes) {
    typedef u32 four_words __attribute__((vector_size(16), aligned(1)));
    typedef u64 two_words __attribute__((aligned(1)));
    if (bytes == 16)
        *(volatile four_words *)to = *(const volatile four_words *)from;
    else if (bytes == 8)
        *(volatile two_words *)to = *(const volatile two_words *)from;
    else
        memcpy(to, from, bytes);
}

#define WHOLE_CHUNK ((1u << CHUNK) - 1)

INLINED bool has_stride(const u32 *offsets, u32 stride) {
    static const lane_values PLACES = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return !SIGNS(*(const chunk *)offsets != *(const chunk *)PLACES * stride + offsets[0]);
}

#define COPY_LANES(lanes, to, from)                                                                \
    if ((lanes) == WHOLE_CHUNK)                                                                    \
        for (int lane = 0; lane < CHUNK; lane++)                                                   \
            copy_lane(to, from, bytes);                                                            \
    else                                                                                           \
        EACH_LANE_IN(lanes) copy_lane(to, from, bytes)

/* `first` is the chunk's first lane, and `lanes` its part of the mask. */
#define EACH_CHUNK_IN(mask)                                                                        \
    for (u64 rest = (mask), first = 0, lanes; lanes = rest & WHOLE_CHUNK, rest;                    \
         rest >>= CHUNK, first += CHUNK)

/* Returns where the chunk's data lies, one lane's after the other. A later wave mostly wants what
   follows the whole wave's. */
INLINED const void *gather(u8 *room, const u8 *base, const u32 *offsets, u32 lanes, u32 bytes) {
    if (lanes == WHOLE_CHUNK && has_stride(offsets, bytes)) {
        for (u32 line = 0; line < CHUNK * bytes; line += 64)
            __builtin_prefetch(base + offsets[0] + LANES * bytes + line);
        return base + offsets[0];
    }
    COPY_LANES(lanes, room + lane * bytes, base + offsets[lane]);
    return room;
}

INLINED void scatter(const u8 *packed, u8 *base, const u32 *offsets, u32 lanes, u32 bytes) {
    typedef chunk unaligned __attribute__((aligned(1)));
    if (lanes != WHOLE_CHUNK || !has_stride(offsets, bytes))
        COPY_LANES(lanes, base + offsets[lane], packed + lane * bytes);
    else if (bytes < 4)
        memcpy(base + offsets[0], packed, CHUNK * bytes);
    else
        for (u32 i = 0; i < bytes / 4; i++)
            ((volatile unaligned *)(base + offsets[0]))[i] = ((const chunk *)packed)[i];
}

/* Unrolled, such a loop would not be vectorised. */
#define EACH_LANE_OF_CHUNK                                                                         \
    _Pragma("GCC unroll 1") INDEPENDENT for (int lane = 0; lane < CHUNK; lane++)

typedef u32 unaligned_word __attribute__((aligned(1)));

INLINED void unpack(u32 *to, const unaligned_word *packed, int count) {
    EACH_LANE_OF_CHUNK {
        for (int i = 0; i < count; i++)
            to[i * LANES + lane] = packed[lane * count + i];
    }
}

/* With AVX2, this is quicker than a compiler's way to unpack four words. False on other CPUs. */
INLINED bool load_transposed(UNUSED u32 *to, UNUSED const u8 *base, UNUSED const u32 *offsets) {
#if CHUNK == 8
    __m256 pairs[4];
    for (int lane = 0; lane < 4; lane++)
        pairs[lane] = _mm256_loadu2_m128((const float *)(base + offsets[lane + 4]),
                                         (const float *)(base + offsets[lane]));
    __m256 first[] = {_mm256_unpacklo_ps(pairs[0], pairs[1]),
                      _mm256_unpackhi_ps(pairs[0], pairs[1])};
    __m256 last[] = {_mm256_unpacklo_ps(pairs[2], pairs[3]),
                     _mm256_unpackhi_ps(pairs[2], pairs[3])};
    for (int i = 0; i < 2; i++) {
        *(__m256 *)(to + 2 * i * LANES) = _mm256_shuffle_ps(first[i], last[i], 0x44);
        *(__m256 *)(to + (2 * i + 1) * LANES) = _mm256_shuffle_ps(first[i], last[i], 0xee);
    }
#endif
    return CHUNK == 8;
}

INLINED void load_words(const struct transfer *transfer, const struct places *at, int count) {
    struct wave *wave = transfer->wave;
    const u8 *base = at->base;
    const u32 *all_offsets = at->offsets, bytes = 4 * count;
    u8 *room = (u8 *)wave->worker->in_transit;
    u32 *to = wave->vectors[transfer->to];
    u32 *words = at->lanes == wave->all_lanes ? to : wave->vectors[SOURCE_ROOM];
    /* A compiler may read a lane's words one by one, but for those that copy_lane reads. */
    bool is_careful = count > 1 && transfer->in->is_coherent;
    EACH_CHUNK_IN(at->lanes) {
        const u32 *offsets = all_offsets + first;
        if (is_careful) {
            COPY_LANES(lanes, room + lane * bytes, base + offsets[lane]);
            unpack(words + first, (u32 *)room, count);
        } else if (lanes && has_stride(offsets, 0)) {
            const unaligned_word *same = (const u32 *)(base + offsets[0]);
            for (int i = 0; i < count; i++)
                *(chunk *)(words + i * LANES + first) = (chunk){0} + same[i];
        } else if (count == 4 && lanes == WHOLE_CHUNK &&
                   load_transposed(words + first, base, offsets)) {
            continue;
        } else if (count == 1 && !has_stride(offsets, bytes)) {
            COPY_LANES(lanes, (u8 *)&words[first + lane], base + offsets[lane]);
        } else {
            unpack(words + first, gather(room, base, offsets, lanes, bytes), count);
        }
    }
    for (int i = 0; words != to && i < count; i++)
        write_lanes(to + i * LANES, words + i * LANES, at->lanes);
}

INLINED void store_words(const struct transfer *transfer, const struct places *at, int count) {
    u32 *packed = transfer->wave->worker->in_transit[0];
    const lane_values *from = &transfer->wave->vectors[transfer->data];
    INDEPENDENT EACH_LANE for (int i = 0; i < count; i++) packed[lane * count + i] = from[i][lane];
    EACH_CHUNK_IN(at->lanes)
    scatter((u8 *)(packed + first * count), at->base, at->offsets + first, lanes, 4 * count);
}

#define MOVERS(count)                                                                              \
    static void load_##count(const struct transfer *transfer, const struct places *at) {           \
        load_words(transfer, at, count);                                                           \
    }                                                                                              \
    static void store_##count(const struct transfer *transfer, const struct places *at) {          \
        store_words(transfer, at, count);                                                          \
    }
MOVERS(1)
MOVERS(2)
MOVERS(3)
MOVERS(4)

static void load_part(const struct transfer *transfer, const struct places *at) {
    struct wave *wave = transfer->wave;
    u32 *to = wave->vectors[transfer->to], bytes = transfer->bytes,
        traits = transfer->in->opcode->traits;
    u8 *room = (u8 *)wave->worker->in_transit;
    u32 *restrict values = wave->vectors[SOURCE_ROOM];
    EACH_CHUNK_IN(at->lanes) {
        typedef u16 unaligned_half __attribute__((aligned(1)));
        const u32 *offsets = at->offsets + first;
        if (bytes == 1) {
            const u8 *parts = gather(room, at->base, offsets, lanes, 1);
            EACH_LANE_OF_CHUNK values[first + lane] = parts[lane];
        } else {
            const unaligned_half *parts = gather(room, at->base, offsets, lanes, 2);
            EACH_LANE_OF_CHUNK values[first + lane] = parts[lane];
        }
    }
    u32 rest = traits & LOW_HALF ? 0xffff0000 : traits & HIGH_HALF ? 0xffff : 0;
    /* With ECC a register is written whole. rocBLAS's float16 kernels count on the zeros. */
    u32 kept = wave->worker->card->has_ecc ? 0 : rest;
    u32 sign = traits & SIGNED ? 1 << (8 * bytes - 1) : 0, shift = traits & HIGH_HALF ? 16 : 0;
    EACH_LANE values[lane] = (to[lane] & kept) | (((values[lane] ^ sign) - sign) << shift & ~rest);
    write_lanes(to, values, at->lanes);
}

static void store_part(const struct transfer *transfer, const struct places *at) {
    const u32 *restrict from = transfer->wave->vectors[transfer->data];
    u8 *restrict packed = (u8 *)transfer->wave->worker->in_transit;
    u32 shift = transfer->in->opcode->traits & HIGH_HALF ? 16 : 0;
    if (transfer->bytes == 1) {
        EACH_LANE packed[lane] = from[lane] >> shift;
        EACH_CHUNK_IN(at->lanes) scatter(packed + first, at->base, at->offsets + first, lanes, 1);
    } else {
        EACH_LANE((u16 *)packed)[lane] = from[lane] >> shift;
        EACH_CHUNK_IN(at->lanes)
        scatter(packed + 2 * first, at->base, at->offsets + first, lanes, 2);
    }
}

/* No other thread reaches a work-group's shared memory. */
#define UPDATE(T)                                                                                  \
    ({                                                                                             \
        T *place = (T *)(at->base + at->offsets[lane]), new;                                       \
        T old = __atomic_load_n(place, __ATOMIC_RELAXED);                                          \
        do                                                                                         \
            new = in->opcode->combine(old, (T)data, (T)expected);                                  \
        while (!is_own && !__atomic_compare_exchange_n(place, &old, new, true, __ATOMIC_SEQ_CST,   \
                                                       __ATOMIC_RELAXED));                         \
        if (is_own)                                                                                \
            *place = new;                                                                          \
        old;                                                                                       \
    })

static u64 value_in(const struct wave *wave, int number, int lane, bool is_wide) {
    return wave->vectors[number][lane] | (is_wide ? (u64)wave->vectors[number + 1][lane] << 32 : 0);
}

static __attribute__((noinline)) void update(const struct transfer *transfer,
                                             const struct places *at) {
    struct wave *wave = transfer->wave;
    const struct instruction *in = transfer->in;
    bool is_wide = in->opcode->bytes == 8, is_own = at->base == wave->worker->shared;
    EACH_LANE_IN(at->lanes) {
        u64 data = value_in(wave, in->from[DATA].number, lane, is_wide);
        u64 expected = value_in(wave, in->from[OTHER_DATA].number, lane, is_wide);
        u64 before = is_wide ? UPDATE(i64) : UPDATE(i32);
        for (int i = 0; in->to.kind && i <= is_wide; i++)
            wave->vectors[in->to.number + i][lane] = before >> 32 * i;
    }
}

void move_data(const struct transfer *transfer, const struct places *at) {
    typedef void mover(const struct transfer *, const struct places *);
    static mover *const LOADERS[] = {load_part, load_1, load_2, load_3, load_4};
    static mover *const STORERS[] = {store_part, store_1, store_2, store_3, store_4};
    u32 traits = transfer->in->opcode->traits;
    if (!at->lanes)
        return;
    if (traits & (LOADS | STORES))
        (traits & LOADS ? LOADERS : STORERS)[transfer->bytes / 4](transfer, at);
    else
        update(transfer, at);
}

void move_nowhere(const struct transfer *transfer, u64 lanes) {
    if (transfer->in->opcode->traits & STORES)
        return;
    u64 zeros[2 * LANES] = {0};
    lane_values offsets;
    EACH_LANE offsets[lane] = lane * transfer->bytes;
    move_data(transfer, &(struct places){(u8 *)zeros, offsets, lanes});
}
