/* The walls that are mapped. Each rank reads what its own links exchange, and the leader has the walls themselves. */
#include "solver/simulation/internal.h"

#include "solver/boundary/wall_cells.h"
#include "solver/geometry/geometry.h"
#include "solver/operators/wall_model.h"
#include "solver/plan/storage.h"
#include "solver/walls/join.h"

#include <stdlib.h>

/* The shear stress of the facets of one cell. */
struct sheared_cell {
    int64_t cell;
    float values[FORM_COUNT], area;
};

struct walls {
    GArray **lists;      /* for each block: the cell in storage and the direction of each of its links */
    GArray *order;       /* of guint: where the leader's cuts, by surface, lie among those of all blocks and ranks */
    guint *starts;       /* in that order, of each surface's cuts */
    struct wall *list;   /* one a surface */
    struct wall *joined; /* the same from all patches, on the root of a refined problem */
    int count;
    /* With heat, on every rank: a heat_link for each facet of all walls in turn, and their cells. */
    GArray *heat_links, *heat_cells;
    GArray *cells; /* in order, on every rank, where the problem has walls_in_cells */
};

static const struct kernel_info exchanger = {"extract_exchanges", SPAN_GIVEN, .driven = true};

void walls_list_kernels(GPtrArray *kernels)
{
    g_ptr_array_add(kernels, (void *)&exchanger);
}

/* Also for what starts with a cut. */
static int by_surface(const void *first, const void *second)
{
    const struct cut *a = first, *b = second;
    return a->surface != b->surface ? a->surface - b->surface : geometry_compare_cuts(a, b);
}

/* For anything that starts with the number of a cell, or a key. */
static int compare_cells(const void *first, const void *second)
{
    int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

static int compare_cuts(const void *first, const void *second, void *cuts)
{
    return by_surface((struct cut *)cuts + *(const guint *)first, (struct cut *)cuts + *(const guint *)second);
}

static void list_heat_links(struct walls *walls, const struct problem *problem)
{
    walls->heat_links = g_array_new(false, false, sizeof(struct heat_link));
    walls->heat_cells = g_array_new(false, false, sizeof(int64_t));
    EACH_OWN_CUT (cut, problem)
        if (problem->surfaces[cut->surface].mapped && cut->direction < 2 * problem->grid.dimensions) {
            struct heat_link link = heat_link_of(problem, cut);
            g_array_append_val(walls->heat_links, link);
        }
    ranks_gather(problem->ranks, walls->heat_links, true);
    g_array_sort(walls->heat_links, by_surface);
    for (guint n = 0; n < walls->heat_links->len; n++)
        g_array_append_vals(walls->heat_cells, g_array_index(walls->heat_links, struct heat_link, n).cells, 2);
}

static void open_each(struct walls *walls, const struct problem *problem, const GArray *cuts)
{
    for (guint n = 0; n < cuts->len; n++)
        g_array_append_val(walls->order, n);
    g_array_sort_with_data(walls->order, compare_cuts, cuts->data);
    g_autofree struct cut *sorted = g_new(struct cut, cuts->len + 1);
    for (guint n = 0; n < cuts->len; n++) {
        sorted[n] = g_array_index(cuts, struct cut, g_array_index(walls->order, guint, n));
        walls->starts[sorted[n].surface + 1]++;
    }
    for (int s = 0; s < walls->count; s++) {
        if (problem->surfaces[s].mapped && !problem->surfaces[s].motion.kind)
            wall_open(&walls->list[s], problem, s, sorted + walls->starts[s], walls->starts[s + 1]);
        walls->starts[s + 1] += walls->starts[s];
    }
}

/* They are opened when first needed. All ranks take part. */
static struct walls *walls_of(struct simulation *simulation, int slot)
{
    const struct blocks *blocks = &simulation->blocks;
    const struct problem *problem = blocks->slots[slot].problem;
    if (simulation->walls[slot])
        return simulation->walls[slot];
    struct walls *walls = simulation->walls[slot] = g_new(struct walls, 1);
    *walls = (struct walls){.lists = g_new0(GArray *, blocks->count + 1),
                            .order = g_array_new(false, false, sizeof(guint)),
                            .starts = g_new0(guint, problem->surface_count + 1),
                            .list = g_new0(struct wall, problem->surface_count),
                            .joined = g_new0(struct wall, problem->surface_count),
                            .count = problem->surface_count,
                            .cells = g_array_new(false, false, sizeof(struct sheared_cell))};
    g_autoptr(GArray) cuts = g_array_new(false, false, sizeof(struct cut));
    EACH_BLOCK (block, blocks) {
        GArray *list = walls->lists[block - blocks->list] = g_array_new(false, false, sizeof(unsigned[2]));
        EACH_OWN_CUT (cut, problem) {
            unsigned link[2] = {0, cut->direction};
            if (problem->surfaces[cut->surface].mapped && tables_own_cell(&block->tables[slot], cut->cell, link)) {
                g_array_append_vals(list, link, 1);
                g_array_append_vals(cuts, cut, 1);
            }
        }
    }
    ranks_gather(problem->ranks, cuts, false);
    if (ranks_lead(problem->ranks))
        open_each(walls, problem, cuts);
    for (int s = 0; s < walls->count && !problem->nest.level; s++)
        if (problem->surfaces[s].mapped && problem->surfaces[s].motion.kind)
            moving_wall_open(&walls->list[s], problem, s);
    if (problem->heat.on)
        list_heat_links(walls, problem);
    return walls;
}

void walls_forget(struct simulation *simulation, int slot)
{
    struct walls *walls = g_steal_pointer(&simulation->walls[slot]);
    if (!walls)
        return;
    for (GArray **list = walls->lists; *list; list++)
        g_array_unref(*list);
    for (int s = 0; s < walls->count; s++) {
        wall_close(&walls->list[s]);
        wall_close(&walls->joined[s]);
    }
    g_free(walls->joined);
    g_clear_pointer(&walls->heat_links, g_array_unref);
    g_clear_pointer(&walls->heat_cells, g_array_unref);
    g_array_unref(walls->order);
    g_array_unref(walls->cells);
    g_free(walls->lists);
    g_free(walls->starts);
    g_free(walls->list);
    g_free(walls);
}

static bool read_exchanges(struct simulation *simulation, struct block *block, int slot, const GArray *list,
                           GArray *exchanges, struct error *error)
{
    struct blocks *blocks = &simulation->blocks;
    size_t bytes = list->len * sizeof(struct exchange);
    g_array_set_size(exchanges, exchanges->len + list->len);
    if (!scratch_reserve(blocks, &simulation->list, bytes, error) ||
        !scratch_reserve(blocks, &blocks->cells, bytes, error))
        return false;
    struct argument arguments[] = {ARGUMENT(slot), ARGUMENT(list->len), ARGUMENT(simulation->list.buffer),
                                   ARGUMENT(blocks->cells.buffer)};
    return buffer_write(blocks->device, simulation->list.buffer, 0, bytes, list->data, error) &&
           queue_with(blocks, block, &exchanger, slot, 1, list->len, arguments, G_N_ELEMENTS(arguments), error) &&
           buffer_read(blocks->device, blocks->cells.buffer, 0, bytes,
                       &g_array_index(exchanges, struct exchange, exchanges->len - list->len), error);
}

static bool update_heat(struct simulation *simulation, int slot, const struct walls *walls, struct error *error)
{
    const struct problem *problem = simulation->blocks.slots[slot].problem;
    size_t count = walls->heat_cells->len;
    g_autofree double *temperatures = g_new0(double, 2 * count + 1); /* and then the films */
    if (!fields_read_cells(simulation, slot, (struct field){FIELD_TEMPERATURE}, walls->heat_cells, temperatures, NULL,
                           error) ||
        (simulation_plan(simulation)->traits.wall_model &&
         !fields_read_cells(simulation, slot, (struct field){FIELD_TEMPERATURE, FORM_FILM}, walls->heat_cells,
                            temperatures + count, NULL, error)))
        return false;
    ranks_combine(problem->ranks, COMBINE_SUM, temperatures, 2 * count);
    size_t first = 0;
    for (const struct wall *wall = walls->list; wall < walls->list + walls->count; wall++)
        if (wall->heats && wall->fit) {
            heat_on_wall(problem, wall->mesh, wall->fit, &g_array_index(walls->heat_links, struct heat_link, first),
                         temperatures + 2 * first, temperatures + count + 2 * first, wall->heats);
            first += wall->mesh->facet_count;
        }
    return true;
}

/* The links of a modelled wall hand over far more momentum by its slip than by its friction. So its shear stress is
 * that of the law. */
static void take_modelled_shears(struct wall *wall, const GArray *shears)
{
    for (int f = 0; wall->surface->rule != WALL_NO_SLIP && f < wall->mesh->facet_count; f++) {
        int64_t key = wall_cell_key(wall->problem, &wall->mesh->cuts[f]);
        const struct modelled_shear *found = bsearch(&key, shears->data, shears->len, sizeof *found, compare_cells);
        wall->stresses[f].shear = found->shear;
    }
}

/* With `gathers`, only the walls that are averaged, which then gain a sample. */
static bool update(struct simulation *simulation, int slot, bool gathers, struct error *error)
{
    struct blocks *blocks = &simulation->blocks;
    if (!ranks_agree(blocks->ranks, true, error))
        return false;
    struct walls *walls = walls_of(simulation, slot);
    g_autoptr(GArray) exchanges = g_array_new(false, false, sizeof(struct exchange));
    g_autoptr(GArray) shears = g_array_new(false, false, sizeof(struct modelled_shear));
    bool ok = true;
    for (GArray *const *list = walls->lists; *list; list++) {
        struct block *block = &blocks->list[list - walls->lists];
        ok = ok && (!(*list)->len || read_exchanges(simulation, block, slot, *list, exchanges, error)) &&
             (!block->plan.traits.wall_model || wall_model_read_shears(blocks, block, slot, shears, error));
    }
    if (!ranks_agree(blocks->ranks, ok, error) || (walls->heat_links && !update_heat(simulation, slot, walls, error)))
        return false;
    ranks_gather(blocks->ranks, exchanges, false);
    ranks_gather(blocks->ranks, shears, false);
    g_array_sort(shears, compare_cells);
    g_autofree struct exchange *sorted = g_new(struct exchange, walls->order->len + 1);
    for (guint n = 0; n < walls->order->len; n++)
        sorted[n] = g_array_index(exchanges, struct exchange, g_array_index(walls->order, guint, n));
    for (struct wall *wall = walls->list; wall < walls->list + walls->count; wall++) {
        if (!wall->mesh || (gathers && !wall->surface->averaged))
            continue;
        if (wall->fit)
            wall_update(wall, sorted + walls->starts[wall - walls->list], blocks->slots[slot].step);
        else if (!moving_wall_update(simulation, slot, wall, error))
            return false;
        take_modelled_shears(wall, shears);
        if (gathers)
            wall_gather(wall);
    }
    return true;
}

static int count_averaged(const struct problem *problem)
{
    int count = 0;
    for (int s = 0; s < problem->surface_count; s++)
        count += problem->surfaces[s].averaged;
    return count;
}

/* Of the fields' samples, the walls' means take every so many. One costs the host as much as a GPU's steps up to the
 * next, and the mean of a turbulent flow is none the better for samples that close. */
static unsigned sample_stride(const struct simulation *simulation)
{
    return simulation_plan(simulation)->traits.wall_model ? 4 : 1;
}

bool walls_gather(struct simulation *simulation, int slot, struct error *error)
{
    const struct slot *own = &simulation->blocks.slots[slot];
    return !count_averaged(own->problem) || (own->mean_samples - 1) % sample_stride(simulation) != 0 ||
           update(simulation, slot, true, error);
}

/* ---- In cells ---- */

static void list_cells(const struct walls *walls, const struct ranks *ranks)
{
    GArray *cells = g_array_set_size(walls->cells, 0);
    for (const struct wall *wall = walls->list; wall < walls->list + walls->count; wall++)
        for (int f = 0; wall->fit && f < wall->mesh->facet_count; f++) {
            struct sheared_cell cell = {wall->mesh->cuts[f].cell,
                                        .area = (float)(vec_length(wall->mesh->facets[f].area) + 1e-6)};
            for (enum field_form form = 0; form < FORM_COUNT; form++)
                cell.values[form] = (float)wall_value(wall, (struct field){FIELD_WALL_SHEAR, form}, f);
            g_array_append_val(cells, cell);
        }
    g_array_sort(cells, compare_cells);
    struct sheared_cell *all = (void *)cells->data;
    guint count = 0;
    for (guint n = 0; n < cells->len; n++) {
        if (!count || all[count - 1].cell != all[n].cell) {
            all[count++] = all[n];
            continue;
        }
        struct sheared_cell *kept = &all[count - 1];
        kept->area += all[n].area;
        for (int form = 0; form < FORM_COUNT; form++)
            kept->values[form] += all[n].area / kept->area * (all[n].values[form] - kept->values[form]);
    }
    ranks_gather(ranks, g_array_set_size(cells, count), true);
}

void walls_fill_cells(const struct simulation *simulation, int slot, const struct extract *extract, float *values)
{
    const struct grid *grid = &simulation->blocks.slots[slot].problem->grid;
    const GArray *cells = simulation->walls[slot]->cells;
    const struct sheared_cell *next = (void *)cells->data, *end = next + cells->len;
    struct box box = {.high = {extract->count[0], extract->count[1], extract->count[2]}};
    EACH_CELL (n, &box) {
        int at[3];
        for (int a = 0; a < 3; a++)
            at[a] = extract->first[a] + n[a] * extract->stride[a];
        int64_t cell = grid_index(grid, at);
        while (next != end && next->cell < cell)
            next++;
        double value = next != end && next->cell == cell ? next->values[extract->field.form] : 0;
        *values = (float)(*values != 0 ? extract->in_solids : extract->scale * value + extract->offset);
        values++;
    }
}

static void join_patches(struct simulation *root)
{
    const struct walls *walls = *root->walls;
    for (int s = 0; s < walls->count; s++) {
        g_autoptr(GPtrArray) parts = g_ptr_array_new();
        EACH_SIMULATION (patch, root)
            g_ptr_array_add(parts, &(*patch->walls)->list[s]);
        if (walls->list[s].fit)
            wall_join(&walls->joined[s], (const struct wall **)parts->pdata, (int)parts->len);
    }
}

bool simulation_measure_walls(struct simulation *simulation, int slot, struct error *error)
{
    EACH_SIMULATION (patch, simulation) {
        if (!update(patch, slot, false, error))
            return false;
        if (problem_in(patch, slot)->walls_in_cells)
            list_cells(patch->walls[slot], patch->blocks.ranks);
    }
    if (simulation->next)
        join_patches(simulation);
    return true;
}

const struct wall *simulation_wall(const struct simulation *simulation, int slot, int surface)
{
    const struct walls *walls = simulation->walls[slot];
    return &(simulation->next && !walls->list[surface].unmoved ? walls->joined : walls->list)[surface];
}

/* ---- In a checkpoint: the number of walls, and for each this and then its statistics ---- */

struct kept_wall {
    int64_t surface, facets;
};

bool walls_save(struct simulation *simulation, int slot, struct stream *stream, struct error *error)
{
    const struct slot *own = &simulation->blocks.slots[slot];
    int64_t count = own->mean_samples ? count_averaged(own->problem) : 0;
    bool ok = stream_transfer(stream, &count, sizeof count, error);
    for (int s = 0; count && s < own->problem->surface_count; s++) {
        const struct wall *wall = &simulation->walls[slot]->list[s];
        if (!own->problem->surfaces[s].averaged)
            continue;
        struct kept_wall kept = {s, wall->mesh ? wall->mesh->facet_count : 0};
        ranks_broadcast(own->problem->ranks, 0, &kept, sizeof kept);
        ok = ok && stream_transfer(stream, &kept, sizeof kept, error) &&
             stream_transfer(stream, wall->statistics, kept.facets * sizeof *wall->statistics, error);
    }
    return ranks_agree(own->problem->ranks, ok, error);
}

static bool restore_wall(const struct walls *walls, unsigned samples, struct stream *stream, struct error *error)
{
    struct kept_wall kept;
    if (!stream_transfer(stream, &kept, sizeof kept, error))
        return false;
    struct wall *wall = walls && kept.surface >= 0 && kept.surface < walls->count ? &walls->list[kept.surface] : NULL;
    if (kept.facets < 0 || kept.facets > INT_MAX || (wall && wall->mesh && kept.facets != wall->mesh->facet_count))
        return error_set(error, ERROR_INPUT, "the saved means belong to another wall");
    size_t bytes = kept.facets * sizeof(struct wall_statistics);
    if (wall && wall->mesh && wall->surface->averaged) {
        wall->samples = samples;
        return stream_transfer(stream, wall->statistics, bytes, error);
    }
    stream->at += bytes;
    return true;
}

bool walls_restore(struct simulation *simulation, int slot, struct stream *stream, struct error *error)
{
    const struct slot *own = &simulation->blocks.slots[slot];
    const struct walls *walls = own->mean_samples && count_averaged(own->problem) ? walls_of(simulation, slot) : NULL;
    int64_t count = 0;
    bool ok = stream->format == 1 || stream_transfer(stream, &count, sizeof count, error);
    for (; ok && count > 0; count--)
        ok = restore_wall(walls, (unsigned)divide_up(own->mean_samples, sample_stride(simulation)), stream, error);
    for (int s = 0; ok && walls && s < walls->count; s++)
        if (walls->list[s].mesh && own->problem->surfaces[s].averaged && !walls->list[s].samples)
            ok = error_set(error, ERROR_INPUT,
                           "the average began without the means on the wall of %s; ask only for its present fields, as "
                           "in fields = pressure, wall_shear, or start again with --overwrite",
                           own->problem->surfaces[s].name);
    return ranks_agree(own->problem->ranks, ok, error);
}
