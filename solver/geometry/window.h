/* The cells in and around a rank's share. For a rank that is alone, that is the whole grid. */
#pragma once

#include "solver/model/problem.h"

/* There are several boxes, in rising order, where it reaches round periodic axes. */
struct window_boxes {
    int count;
    struct box boxes[8];
};

// NOLINTBEGIN(bugprone-macro-parentheses): it declares the name
#define EACH_BOX(part, window)                                                                                         \
    for (const struct box *part = (window)->boxes; part < (window)->boxes + (window)->count; part++)
// NOLINTEND(bugprone-macro-parentheses)

/* How many cells a cell lies beyond the share, along the axis where that is most; 0 within it. */
int window_distance(const struct problem *problem, const int at[3]);
int window_distance_of_cell(const struct problem *problem, int64_t cell);
/* The cells of a box, or of the grid for NULL, that lie at most `margin` beyond the share. */
struct window_boxes window_of_share(const struct problem *problem, int margin, const struct box *box);
bool window_holds(const struct window_boxes *window, const int at[3]);
