/* The discrete velocity sets. */
#pragma once

enum stencil_kind { STENCIL_D2Q9, STENCIL_D3Q19, STENCIL_D3Q27, STENCIL_COUNT };
enum { STENCIL_MAX_LINKS = 26 };

/* Directions 0 to links - 1 move, and i ^ 1 is the opposite of i; direction `links` rests.
 * Directions 2a and 2a + 1 point up and down axis a. */
struct stencil {
    const char *name;
    int dimensions, links;
    double weight_by_norm[4]; /* by the number of non-zero components */
    int c[STENCIL_MAX_LINKS + 1][3];
};

const struct stencil *stencil_get(enum stencil_kind kind);
double stencil_weight(const struct stencil *stencil, int direction);
/* The direction with velocity c, or -1. */
int stencil_find(const struct stencil *stencil, const int c[3]);
