#include "solver/geometry/bodies.h"

#include "solver/geometry/shape.h"
#include "solver/model/nest.h"

#include <math.h>

enum { BIN_SIDE = 8 };

/* The shape's bounds with room for the cells whose links reach it; false if that misses the grid. */
static bool find_box(struct body *body, const double min[3], const double max[3])
{
    for (int a = 0; a < 3; a++) {
        double low = fmax(floor(min[a] + body->shift[a]) - 2, 0);
        double high = fmin(ceil(max[a] + body->shift[a]) + 2, body->grid->cells[a]);
        if (!(low < high))
            return false;
        body->box.low[a] = (int)low;
        body->box.high[a] = (int)high;
    }
    return true;
}

static struct window_boxes cells_to_mark(const struct body *body, const struct box *box)
{
    return window_of_share(body->problem, share_reach(body->grid) + MARKED_BEYOND, box);
}

static void fill_outside_box(const struct body *body, const struct box *cells, uint8_t *solid)
{
    EACH_ROW (at, cells) {
        bool meets = box_holds(&body->box, (int[3]){body->box.low[0], at[1], at[2]});
        body_fill_row(body, solid, at, meets ? MIN(body->box.low[0], cells->high[0]) : cells->high[0]);
        if (meets)
            body_fill_row(body, solid, (int[3]){MAX(body->box.high[0], at[0]), at[1], at[2]}, cells->high[0]);
    }
}

static void add_to_bins(struct bodies *bodies, struct body *body, const struct box *cells)
{
    struct box bins;
    for (int a = 0; a < 3; a++) {
        bins.low[a] = cells->low[a] / BIN_SIDE;
        bins.high[a] = (cells->high[a] - 1) / BIN_SIDE + 1;
    }
    EACH_CELL (at, &bins) {
        GSList **bin = &bodies->bins[box_index(&bodies->bin_box, at)];
        *bin = g_slist_append(*bin, body);
    }
}

static void add_copy(struct bodies *bodies, const struct body *model)
{
    struct body *body = g_memdup2(model, sizeof *model);
    g_ptr_array_add(bodies->copies, body);
    body->marked = cells_to_mark(body, &body->box);
    body->methods->mark(body, &bodies->marks);
    struct window_boxes reached = body->shape->invert ? cells_to_mark(body, NULL) : body->marked;
    EACH_BOX (cells, &reached) {
        if (body->shape->invert)
            fill_outside_box(body, cells, bodies->marks.solid);
        add_to_bins(bodies, body, cells);
    }
}

/* The periods by which copies are moved. A body as long as the box is meant to run through it, but a ball is not. */
static struct box find_periods(const struct body *body, const double min[3], const double max[3])
{
    const struct shape *shape = body->shape;
    const struct problem *root = nest_root(body->problem);
    struct box periods = {.high = {1, 1, 1}}, whole = nest_level_box(root, body->problem->nest.level);
    for (int a = 0; a < body->grid->dimensions && !shape->invert; a++) {
        double period = whole.high[a], low = min[a] + body->problem->nest.origin[a],
               high = max[a] + body->problem->nest.origin[a];
        bool rounded = shape->kind == SHAPE_SPHERE || (shape->kind == SHAPE_CYLINDER && a != shape->axis);
        bool fits = max[a] - min[a] < (rounded ? 2 * period : period - 1e-6);
        /* One that lies far outside is a mistake, which the caller finds because it cuts no link. */
        if (root->grid.periodic[a] && fits && high >= 0 && low <= period) {
            periods.low[a] = (int)ceil(-high / period);
            periods.high[a] = (int)floor((period - low) / period) + 1;
        }
    }
    return periods;
}

static void add_copies(struct bodies *bodies, const struct problem *problem, int surface)
{
    const struct shape *shape = problem->surfaces[surface].shape;
    struct body body = {.methods = shape->kind == SHAPE_MESH ? &mesh_body_methods : &level_body_methods,
                        .problem = problem,
                        .grid = &problem->grid,
                        .stencil = stencil_get(problem->stencil),
                        .shape = shape,
                        .surface = surface};
    double min[3], max[3];
    shape_bounds(shape, min, max);
    struct box periods = find_periods(&body, min, max);
    EACH_CELL (period, &periods) {
        for (int a = 0; a < 3; a++)
            body.shift[a] = period[a] * nest_level_box(nest_root(problem), problem->nest.level).high[a];
        bool on_grid = find_box(&body, min, max);
        if (!on_grid)
            body.box = (struct box){.high = {1, 1, 1}};
        if (on_grid || shape->invert)
            add_copy(bodies, &body);
    }
}

static void free_copy(void *copy)
{
    struct body *body = copy;
    body->methods->close(body->state);
    g_free(body);
}

void bodies_open(struct bodies *bodies, const struct problem *problem)
{
    const struct grid *grid = &problem->grid;
    *bodies = (struct bodies){.grid = grid, .copies = g_ptr_array_new_with_free_func(free_copy)};
    for (int a = 0; a < 3; a++)
        bodies->bin_box.high[a] = (grid->cells[a] - 1) / BIN_SIDE + 1;
    for (int i = FACE_COUNT; i < problem->surface_count; i++) {
        if (!problem->surfaces[i].shape || problem->surfaces[i].motion.kind)
            continue;
        if (!bodies->bins) {
            bodies->bins = g_new0(GSList *, box_count(&bodies->bin_box));
            bodies->marks = (struct marks){bits_new(grid_count(grid)), bits_new(grid_count(grid))};
        }
        add_copies(bodies, problem, i);
    }
}

void bodies_close(struct bodies *bodies)
{
    for (int64_t bin = 0; bodies->bins && bin < box_count(&bodies->bin_box); bin++)
        g_slist_free(bodies->bins[bin]);
    g_free(bodies->bins);
    g_free(bodies->marks.solid);
    g_free(bodies->marks.near);
    g_ptr_array_unref(bodies->copies);
}

const GSList *bodies_near(const struct bodies *bodies, const int at[3])
{
    int bin[3] = {at[0] / BIN_SIDE, at[1] / BIN_SIDE, at[2] / BIN_SIDE};
    return bodies->bins ? bodies->bins[box_index(&bodies->bin_box, bin)] : NULL;
}

const struct body *bodies_holding(const struct bodies *bodies, const int at[3], int worker)
{
    for (const GSList *item = bodies_near(bodies, at); item; item = item->next) {
        const struct body *body = item->data;
        if (body->methods->contains(body, at, worker))
            return body;
    }
    g_assert_not_reached();
}
