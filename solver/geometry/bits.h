/* Sets of cells, kept as one bit each. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

static inline uint8_t *bits_new(int64_t count)
{
    return g_malloc0((size_t)(count + 7) / 8);
}

static inline bool bits_get(const uint8_t *bits, int64_t index)
{
    return bits[index >> 3] >> (index & 7) & 1;
}

static inline void bits_set(uint8_t *bits, int64_t index)
{
    bits[index >> 3] |= (uint8_t)(1U << (index & 7));
}

/* Where other threads may set bits of the same byte. */
static inline void bits_set_shared(uint8_t *bits, int64_t index)
{
    uint8_t *byte = &bits[index >> 3];
    __atomic_fetch_or(byte, (uint8_t)(1U << (index & 7)), __ATOMIC_RELAXED);
}

/* Sets the bits from `first` up to, but without, `end`. */
static inline void bits_fill(uint8_t *bits, int64_t first, int64_t end)
{
    while (first < end) {
        if (first % 8 == 0 && first + 8 <= end) {
            bits[first >> 3] = UINT8_MAX;
            first += 8;
        } else {
            bits_set(bits, first++);
        }
    }
}

/* The first set bit from `first` on, or `end`. */
static inline int64_t bits_next(const uint8_t *bits, int64_t first, int64_t end)
{
    while (first < end && !bits_get(bits, first))
        first = bits[first >> 3] ? first + 1 : (first | 7) + 1;
    return MIN(first, end);
}

/* How many are set from `first` up to, but without, `end`. */
static inline int64_t bits_count(const uint8_t *bits, int64_t first, int64_t end)
{
    int64_t count = 0;
    while (first < end) {
        bool whole = first % 8 == 0 && first + 8 <= end;
        count += whole ? __builtin_popcount(bits[first >> 3]) : bits_get(bits, first);
        first += whole ? 8 : 1;
    }
    return count;
}
