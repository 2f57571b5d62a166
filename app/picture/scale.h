/* From a field's values to colours: the automatic range, the colour map that suits it, and the colour bar. */
#pragma once

#include "app/picture/axis.h"
#include "app/picture/colormap.h"
#include "solver/model/field.h"

struct range {
    double low, high;
};

/* What some values span. With no finite value, both ranges are empty (low > high). */
struct spread {
    struct range whole;
    struct range bulk; /* without the peaks at singular corners */
};

/* All that decides the colours of a field but its values. */
struct coloring {
    struct field field;
    bool is_signed;
    double typical; /* the size to expect; it sets the range of a field of zeros, and the level of noise */
    /* Floats hold values less this, so that a breeze at 101325 Pa keeps its digits. It is also the middle of a signed
     * field. Ranges and spreads include it. */
    double offset;
    enum colormap map;
    bool fixed; /* `range` is the user's */
    struct range range;
};

struct palette {
    struct range range;
    double offset;
    bool clipped[2];                  /* values lie beyond the low and the high end */
    uint32_t colors[COLORMAP_LEVELS]; /* evenly over the range */
    bool pale;                        /* dark lines show better on it than white ones */
};

/* The colour of a body, and of any value that is not a number. */
enum { COLOR_SOLID = 0xb4b4b4 };

struct spread spread_of(const float *values, size_t count, const struct coloring *coloring);
/* Whether the field can have such peaks at all. */
bool spread_has_peaks(struct field field);
struct spread spread_empty(void);
struct spread spread_union(struct spread a, struct spread b);
/* Of the finite values, or of a sample of them if there are many. */
double spread_mean(const float *values, size_t count);
/* The distance from `center` within which lies a share of the sum of sqrt|value - center|. Unlike a plain quantile, it
 * does not depend on how much still fluid surrounds the flow. With `side` 1 or -1, only that side counts. */
double spread_quantile(const float *values, size_t count, double center, int side, double share);

/* Round ends for the bulk of the spread, or the user's. */
struct range scale_range(const struct coloring *coloring, struct spread spread);
void scale_palette(struct palette *palette, const struct coloring *coloring, struct range range, struct range whole);
void scale_paint(const struct palette *palette, const float *values, int count, uint32_t *pixels);
/* Upright with labels on the right, or level with labels below, by its shape. */
void scale_draw_bar(const struct canvas *canvas, const struct palette *palette, struct rect bar, const char *label,
                    const char *unit);
