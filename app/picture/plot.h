/* Line plots and bar charts as PNG files. Text is UTF-8 and is drawn as it is. Any thread may call these. */
#pragma once

#include "solver/base/error.h"

/* Points that are not finite leave gaps. A curve may have millions of points, or none. */
struct curve {
    const char *label; /* in the legend; NULL for none */
    const double *x, *y;
    size_t count;
    size_t stride; /* doubles from one point to the next in both lists, as in the rows of a table; 0 means 1 */
    enum { CURVE_LINE, CURVE_MARKED_LINE, CURVE_MARKS } style;
};

/* AXIS_AUTO is logarithmic where the values are positive and spread over decades. */
enum axis_scale { AXIS_LINEAR, AXIS_LOG, AXIS_AUTO };

struct plot {
    const char *x_label, *y_label;
    enum axis_scale x_scale, y_scale;
    const char *const *x_names; /* where x is a choice and no number: the names of 0, 1, ..., ending in NULL */
    bool padded;                /* lines do not run from side to side */
    bool y_falls;               /* y grows downwards */
    bool skip_start;            /* a spike in the first tenth of the points does not set the y range */
    const struct curve *curves;
    int curve_count;
    const char *x_unit, *y_unit; /* or NULL */
    int width;                   /* of a picture that has only this plot, in pixels; 0 means 800 */
};

/* One picture with a panel for each plot, in rows. The title may be NULL. */
bool plot_save(const char *path, const char *title, const struct plot *plots, int count, struct error *error);

struct bar {
    const char *label;
    double value; /* not negative */
    int group;    /* bars of one group share a colour */
};

struct bar_chart {
    const char *title, *value_label;
    const struct bar *bars; /* horizontal, from the top down */
    int count;
    double mark; /* a dashed line across the bars, if it has a label */
    const char *mark_label;
};

bool plot_save_bars(const char *path, const struct bar_chart *chart, struct error *error);
