#include "solver/geometry/window.h"

int window_distance(const struct problem *problem, const int at[3])
{
    int most = 0;
    for (int a = 0; a < 3 && problem->ranks; a++) {
        int cells = problem->grid.cells[a], below = problem->share.low[a] - at[a],
            above = at[a] - problem->share.high[a] + 1;
        if (below > 0 || above > 0)
            most = MAX(most, problem->grid.periodic[a] ? MIN((below + cells) % cells, (above + cells) % cells)
                                                       : MAX(below, above));
    }
    return most;
}

int window_distance_of_cell(const struct problem *problem, int64_t cell)
{
    int at[3] = {0};
    if (problem->ranks)
        grid_position(&problem->grid, cell, at);
    return window_distance(problem, at);
}

struct window_boxes window_of_share(const struct problem *problem, int margin, const struct box *box)
{
    const struct grid *grid = &problem->grid;
    struct box whole = box_of_grid(grid), near = problem_share(problem), periods = {{0}, {1, 1, 1}};
    for (int a = 0; a < 3; a++) {
        near.low[a] -= margin;
        near.high[a] += margin;
        if (grid->periodic[a] && box_side(&near, a) >= grid->cells[a]) {
            near.low[a] = 0;
            near.high[a] = grid->cells[a];
        }
        periods.low[a] -= grid->periodic[a] && near.high[a] > grid->cells[a];
        periods.high[a] += grid->periodic[a] && near.low[a] < 0;
    }
    struct window_boxes window = {0};
    EACH_CELL (period, &periods) {
        int shift[3] = {period[0] * grid->cells[0], period[1] * grid->cells[1], period[2] * grid->cells[2]};
        struct box part = box_overlap(box_shifted(near, shift, 1), box ? box : &whole);
        if (box_count(&part))
            window.boxes[window.count++] = part;
    }
    return window;
}

bool window_holds(const struct window_boxes *window, const int at[3])
{
    EACH_BOX (box, window)
        if (box_holds(box, at))
            return true;
    return false;
}
