/* A labelled scale along any straight edge of a picture. */
#pragma once

#include "app/picture/canvas.h"
#include "app/picture/ticks.h"

/* In pixels: where the low and high ends lie, and the unit vector towards the labels. */
struct edge {
    double from[2], to[2], outward[2];
};

struct axis {
    const char *label, *unit; /* the unit may be NULL */
    double low, high;
    bool log, reversed;
    struct ticks ticks;
};

enum side { SIDE_BOTTOM, SIDE_LEFT, SIDE_RIGHT };

struct edge edge_of(struct rect rect, enum side side);

/* Chooses as many ticks as the edge has room for. */
void axis_fit(struct axis *axis, struct edge edge, double zoom);
/* The same for linear axes of one picture, which then have one power of ten, or with `in_metres` one unit, and the same
 * decimals. */
void axes_fit_alike(struct axis *axes, const struct edge *edges, int count, bool in_metres, double zoom);
/* 0 at the low end, 1 at the high end. */
double axis_share(const struct axis *axis, double value);
/* The width of the widest tick label. */
double axis_label_width(const struct axis *axis, double zoom);
/* Drops the labels that would run into those of another axis, where two edges of a box meet. */
void axis_give_way(struct axis *axis, struct edge edge, const struct axis *other, struct edge other_edge, double zoom);
void axis_draw(const struct canvas *canvas, const struct axis *axis, struct edge edge);
