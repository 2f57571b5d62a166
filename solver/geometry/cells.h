/* Boxes of cells, and sets of cells kept as one bit each. */
#pragma once

#include "solver/model/grid.h"

#include <glib.h>

/* The cells from low up to, but without, high. */
struct box {
    int low[3], high[3];
};

static inline struct box box_of_grid(const struct grid *grid)
{
    return (struct box){.high = {grid->cells[0], grid->cells[1], grid->cells[2]}};
}

static inline int64_t box_count(const struct box *box)
{
    return (int64_t)(box->high[0] - box->low[0]) * (box->high[1] - box->low[1]) * (box->high[2] - box->low[2]);
}

static inline bool box_holds(const struct box *box, const int at[3])
{
    return at[0] >= box->low[0] && at[0] < box->high[0] && at[1] >= box->low[1] && at[1] < box->high[1] &&
           at[2] >= box->low[2] && at[2] < box->high[2];
}

/* Numbers the box's own cells, with x fastest. */
static inline int64_t box_index(const struct box *box, const int at[3])
{
    int64_t index = 0;
    for (int a = 2; a >= 0; a--)
        index = index * (box->high[a] - box->low[a]) + at[a] - box->low[a];
    return index;
}

/* Steps `at` to the next row of the box, leaving at[0] alone; false after the last. */
static inline bool box_next_row(const struct box *box, int at[3])
{
    if (++at[1] < box->high[1])
        return true;
    at[1] = box->low[1];
    return ++at[2] < box->high[2];
}

/* Puts `at` at the start of the first row of one of the box's parts, and returns how many rows that part has. */
static inline int64_t box_part(const struct box *box, int part, int parts, int at[3])
{
    int64_t height = box->high[1] - box->low[1], rows = height * (box->high[2] - box->low[2]),
            first = rows * part / parts;
    at[0] = box->low[0];
    at[1] = box->low[1] + (int)(first % height);
    at[2] = box->low[2] + (int)(first / height);
    return rows * (part + 1) / parts - first;
}

static inline bool box_next(const struct box *box, int at[3])
{
    if (++at[0] < box->high[0])
        return true;
    at[0] = box->low[0];
    return box_next_row(box, at);
}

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
