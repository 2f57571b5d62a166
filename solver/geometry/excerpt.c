#include "solver/geometry/excerpt.h"

#include "solver/geometry/geometry.h"
#include "solver/geometry/window.h"

/* Of solid cells. */
struct stretch {
    int64_t first, end;
};

static void add_cuts(const struct problem *problem, const struct box *box, GArray *cuts)
{
    for (size_t i = problem->geometry.own_first; i < problem->geometry.own_end; i++) {
        const struct cut *cut = &problem->geometry.cuts[i];
        int at[3];
        if (problem->surfaces[cut->surface].face >= 0)
            continue;
        grid_position(&problem->grid, cut->cell, at);
        if (box_holds(box, at))
            g_array_append_vals(cuts, cut, 1);
    }
}

static void add_solid_row(const struct problem *problem, const struct box *box, const int at[3], GArray *stretches)
{
    bool whole = false;
    for (int a = 1; a < 3; a++)
        whole |= at[a] == box->low[a] || at[a] == box->high[a] - 1;
    int width = box->high[0] - box->low[0];
    int64_t first = grid_index(&problem->grid, at);
    for (int64_t cell = first; cell < first + width; cell += whole ? 1 : MAX(width - 1, 1)) {
        if (!geometry_is_solid(&problem->geometry, cell))
            continue;
        if (stretches->len && g_array_index(stretches, struct stretch, stretches->len - 1).end == cell)
            g_array_index(stretches, struct stretch, stretches->len - 1).end++;
        else
            g_array_append_vals(stretches, (&(struct stretch){cell, cell + 1}), 1);
    }
}

struct problem excerpt_open(const struct problem *problem, const struct box *box)
{
    struct problem excerpt = *problem;
    if (!problem->ranks)
        return excerpt;
    GArray *cuts = g_array_new(false, false, sizeof(struct cut));
    g_autoptr(GArray) stretches = g_array_new(false, false, sizeof(struct stretch));
    struct window_boxes own = window_of_slab(problem, 0, box);
    add_cuts(problem, box, cuts);
    int at[3] = {own.boxes->low[0], own.boxes->low[1], own.boxes->low[2]};
    for (bool more = own.count > 0; more; more = box_next_row(own.boxes, at))
        add_solid_row(problem, box, at, stretches);
    ranks_gather(problem->ranks, cuts, false);
    ranks_gather(problem->ranks, stretches, false);

    excerpt.geometry = (struct geometry){.cut_count = cuts->len};
    excerpt.geometry.cuts = (void *)g_array_free(cuts, false);
    excerpt.geometry.solid = stretches->len ? bits_new(grid_count(&problem->grid)) : NULL;
    for (guint i = 0; i < stretches->len; i++) {
        struct stretch stretch = g_array_index(stretches, struct stretch, i);
        bits_fill(excerpt.geometry.solid, stretch.first, stretch.end);
    }
    return excerpt;
}

void excerpt_close(struct problem *excerpt)
{
    if (excerpt->ranks)
        geometry_free(&excerpt->geometry);
}
