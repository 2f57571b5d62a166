/* The page around a picture of a field: title, time, axes and colour bar. Its size and layout do not depend on the
 * values, so all frames of a series match. */
#pragma once

#include "app/picture/scale.h"

/* The least width of a page, in pixels. */
enum { FIGURE_NARROWEST = 64 };

enum figure_kind {
    FIGURE_FLAT,  /* a framed plot with two axes */
    FIGURE_SOLID, /* the caller adds an axis to each visible edge of a box */
    FIGURE_BARE,  /* the plot is the whole page */
};

struct figure {
    enum figure_kind kind;
    int width, height;
    double zoom;
    struct rect plot, bar;
    bool stretched; /* the plot would have been too thin to see at its true shape */
    bool in_metres; /* set it before the axes are added */
    bool headless;
    int axis_count;
    struct axis axes[3];
    struct edge edges[3];
};

struct captions {
    const char *title, *time, *note, *value_label, *value_unit;
};

/* `aspect` is the plot's width over its height, and `width` that of the page, or 0 for automatic. */
void figure_lay_out(struct figure *figure, enum figure_kind kind, double aspect, int width);
/* Takes away the title, the time and the note, and their room. It precedes the axes. */
void figure_drop_heading(struct figure *figure);
/* The label must outlast the figure. All of its axes write their numbers alike. */
void figure_add_axis(struct figure *figure, const char *label, struct range range, struct edge edge);
/* Draws all but the plot. */
void figure_annotate(const struct canvas *canvas, const struct figure *figure, const struct captions *captions,
                     const struct palette *palette);
