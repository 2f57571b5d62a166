#include "solver/geometry/window.h"

int window_distance(const struct grid *grid, const struct ranks *ranks, int plane)
{
    struct slab slab = slab_of(grid, ranks);
    int a = slab_axis(grid), planes = grid->cells[a], below = slab.first - plane, above = plane - slab.end + 1;
    if (below <= 0 && above <= 0)
        return 0;
    return grid->periodic[a] ? MIN((below + planes) % planes, (above + planes) % planes) : MAX(below, above);
}

struct window_boxes window_of_slab(const struct problem *problem, int margin, const struct box *box)
{
    const struct grid *grid = &problem->grid;
    struct slab slab = slab_of(grid, problem->ranks);
    int a = slab_axis(grid), planes = grid->cells[a], first = slab.first - margin, end = slab.end + margin;
    struct slab pieces[2] = {{first, end}};
    if (grid->periodic[a] && end - first >= planes) {
        pieces[0] = (struct slab){0, planes};
    } else if (grid->periodic[a] && (first < 0 || end > planes)) {
        pieces[0] = (struct slab){0, end % planes};
        pieces[1] = (struct slab){(first + planes) % planes, planes};
    }
    struct window_boxes window = {0};
    for (int k = 0; k < 2; k++) {
        struct box part = box ? *box : box_of_grid(grid);
        part.low[a] = MAX(part.low[a], pieces[k].first);
        part.high[a] = MIN(part.high[a], pieces[k].end);
        if (part.low[a] < part.high[a])
            window.boxes[window.count++] = part;
    }
    return window;
}
