/* The box of cells. In lattice coordinates it spans 0 to cells[a], and cell i has its centre at i + 1/2. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Face 2a lies at the low end of axis a, face 2a + 1 at the high end. */
enum { FACE_COUNT = 6 };

/* The sign of the direction that leaves the box through a face. */
static inline int face_outward(int face)
{
    return face & 1 ? 1 : -1;
}

struct grid {
    int dimensions;
    int cells[3]; /* cells[2] is 1 in 2D */
    bool periodic[3];
    bool mirror[FACE_COUNT]; /* some of the face is slip: links that cross it uncut are reflected */
};

static inline int64_t grid_count(const struct grid *grid)
{
    return (int64_t)grid->cells[0] * grid->cells[1] * grid->cells[2];
}

/* Cells are numbered with x fastest, whatever order the device stores them in. */
static inline int64_t grid_index(const struct grid *grid, const int at[3])
{
    return at[0] + grid->cells[0] * (at[1] + (int64_t)grid->cells[1] * at[2]);
}

static inline void grid_position(const struct grid *grid, int64_t cell, int at[3])
{
    at[0] = (int)(cell % grid->cells[0]);
    at[1] = (int)(cell / grid->cells[0] % grid->cells[1]);
    at[2] = (int)(cell / grid->cells[0] / grid->cells[1]);
}

/* Moves `at` one link along c, around periodic axes and off mirror faces, which also turn c.
 * False if the link leaves through another face. */
static inline bool grid_follow(const struct grid *grid, int at[3], int c[3])
{
    for (int a = 0; a < 3; a++) {
        int to = at[a] + c[a];
        if (to >= 0 && to < grid->cells[a])
            at[a] = to;
        else if (grid->periodic[a])
            at[a] = to < 0 ? grid->cells[a] - 1 : 0;
        else if (grid->mirror[2 * a + (to > 0)])
            c[a] = -c[a];
        else
            return false;
    }
    return true;
}
