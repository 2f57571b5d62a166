/* Bodies that move as a whole: see kernels/operators/moving_bodies.cl. */
#include "solver/operators/moving_bodies.h"

#include "solver/motion/bricks.h"
#include "solver/operators/operator.h"
#include "solver/plan/storage.h"

enum { GPU_TEAM = 32 };

const struct table_info table_body_rows = {"BODY_ROWS", .reals = LOAD_VALUES};
static const struct table_info bodies = {"MOVING_BODIES", sizeof(struct moving_body)},
                               nodes = {"BODY_NODES", sizeof(float)}, bricks = {"BRICKS", sizeof(struct brick)},
                               folds = {"BODY_FOLDS", .reals = LOAD_VALUES},
                               loads = {"BODY_LOADS", .reals = LOAD_VALUES},
                               states = {"BODY_STATES", .reals = KEPT_VALUES, FOR_RESULTS},
                               unsettled = {"UNSETTLED_LOADS", sizeof(bool), .use = FOR_HOST};

static const struct kernel_info drive = {"drive_fluid", .over = &table_body_rows, .driven = true, .most_items = 64},
                                fold = {"fold_loads", .over = &folds}, settle = {"settle_loads", .over = &bodies};

static bool applies(const struct traits *traits)
{
    return traits->moving;
}

/* Each body's rows fill whole folds; the bricks that make up for that hold nothing. */
static void build(struct tables *tables)
{
    const struct problem *problem = tables->problem;
    GArray *list = tables_rows(tables, &bodies), *all = tables_rows(tables, &bricks);
    unsigned team = tables->plan->division.lanes > 1 ? 1 : GPU_TEAM >> (problem->grid.dimensions == 2);
    EACH_MOVING_BODY (surface, problem) {
        const struct distance_field *field = surface->motion.field;
        struct moving_body body = bricks_body(problem, surface);
        memcpy(body.origin, tables->plan->origin, sizeof body.origin);
        body.team = team;
        body.first_node = tables_rows(tables, &nodes)->len;
        g_array_append_vals(tables_rows(tables, &nodes), field->distances, (guint)box_count(&field->nodes));
        body.first_fold = all->len * team / ROWS_A_FOLD;
        bricks_add(all, field, list->len);
        while (all->len * team % ROWS_A_FOLD)
            g_array_append_vals(all, &((struct brick){{-1}, list->len}), 1);
        body.end_fold = all->len * team / ROWS_A_FOLD;
        g_array_append_val(list, body);
    }
    tables_reserve(tables, &table_body_rows, (size_t)all->len * team);
    tables_reserve(tables, &folds, (size_t)all->len * team / ROWS_A_FOLD);
    tables_reserve(tables, &loads, list->len);
    tables_reserve(tables, &states, list->len);
    g_array_set_size(tables_rows(tables, &unsettled), 1);
}

/* Whether the rows of loads are newer than what the bodies keep. */
static bool *is_unsettled(struct blocks *blocks, int slot)
{
    return (void *)tables_rows(&blocks->list->tables[slot], &unsettled)->data;
}

/* Adds up the loads in those of the slots that need it, and takes their free bodies a step on. */
static bool settle_loads(struct blocks *blocks, const unsigned *wanted, struct error *error)
{
    bool is_split = traits_have_ghosts(&blocks->list->plan.traits), any = false;
    g_autofree unsigned *counts = g_new0(unsigned, blocks->slot_count);
    for (int s = 0; s < blocks->slot_count; s++)
        if (wanted[s] && *is_unsettled(blocks, s)) {
            counts[s] = is_split ? LOADS_ADD : LOADS_ADD | LOADS_KEEP;
            *is_unsettled(blocks, s) = false;
            any = true;
        }
    queue_add(blocks, &fold, counts);
    queue_add(blocks, &settle, counts);
    if (!is_split || !any)
        return true;
    bool ok = blocks_add_up(blocks, &loads, error);
    queue_slot(blocks, &settle, 0, LOADS_KEEP);
    return ok;
}

/* Given motions need their loads only for a sample. */
static bool run(struct blocks *blocks, const unsigned *due, struct error *error)
{
    queue_add(blocks, &drive, due);
    for (int s = 0; s < blocks->slot_count; s++)
        if (due[s])
            *is_unsettled(blocks, s) = true;
    return !blocks->list->plan.traits.free_bodies || settle_loads(blocks, due, error);
}

static unsigned *only(const struct blocks *blocks, int slot, unsigned count)
{
    unsigned *counts = g_new0(unsigned, blocks->slot_count);
    counts[slot] = count;
    return counts;
}

static bool start(struct blocks *blocks, int slot, struct error *error)
{
    const struct problem *problem = blocks->slots[slot].problem;
    g_autoptr(GArray) rows = g_array_new(false, true, sizeof(double[KEPT_VALUES]));
    EACH_MOVING_BODY (surface, problem) {
        g_array_set_size(rows, rows->len + 1);
        bricks_pose(problem, surface, 0, &g_array_index(rows, double, (rows->len - 1) * KEPT_VALUES + KEPT_NEXT));
    }
    bool ok = true;
    EACH_BLOCK (block, blocks)
        ok = ok && reals_write(blocks, block->table_buffer, block_table_byte(blocks, block, slot, &states),
                               (void *)rows->data, (size_t)rows->len * KEPT_VALUES, error);
    g_autofree unsigned *counts = only(blocks, slot, BODIES_START);
    return ranks_agree(blocks->ranks, ok, error) && run(blocks, counts, error);
}

static int64_t next(G_GNUC_UNUSED const struct slot *slot, int64_t step)
{
    return step + 1;
}

static struct pose pose_of(const struct slot *slot, const struct surface *surface, const double *kept)
{
    return surface->motion.kind == MOTION_FREE ? bricks_read_pose(kept + KEPT_POSE)
                                               : motion_pose(&surface->motion, surface->pivot, (double)slot->step, 1);
}

bool moving_bodies_pose(struct blocks *blocks, int slot, int surface, struct pose *pose, struct error *error)
{
    const struct problem *problem = blocks->slots[slot].problem;
    const struct surface *own = &problem->surfaces[surface];
    size_t byte = block_table_byte(blocks, blocks->list, slot, &states);
    double kept[KEPT_VALUES] = {0};
    EACH_MOVING_BODY (other, problem)
        byte += (size_t)(other < own) * KEPT_VALUES * blocks->list->plan.storage.real_size;
    if (own->motion.kind == MOTION_FREE &&
        !(queue_flush(blocks, error) && reals_read(blocks, blocks->list->table_buffer, byte, kept, KEPT_VALUES, error)))
        return false;
    *pose = pose_of(&blocks->slots[slot], own, kept);
    return true;
}

static void collect(struct blocks *blocks, int slot, G_GNUC_UNUSED struct sample *sample)
{
    const struct problem *problem = blocks->slots[slot].problem;
    const double *kept = (void *)tables_rows(&blocks->list->tables[slot], &states)->data;
    EACH_MOVING_BODY (surface, problem) {
        struct surface_sample *own = &blocks->slots[slot].surfaces[surface - problem->surfaces];
        memcpy(own->force, kept + KEPT_LOAD + LOAD_FORCE, sizeof own->force);
        memcpy(own->torque, kept + KEPT_LOAD + LOAD_TORQUE, sizeof own->torque);
        own->pose = pose_of(&blocks->slots[slot], surface, kept);
        kept += KEPT_VALUES;
    }
}

static bool keep(const struct archive *archive, struct error *error)
{
    g_autofree unsigned *counts = only(archive->blocks, archive->slot, 1);
    return settle_loads(archive->blocks, counts, error) && queue_flush(archive->blocks, error) &&
           archive_table(archive, &states, NULL, error);
}

const struct operator_info operator_moving_bodies = {
    .applies = applies,
    .sources = {"operators/moving_bodies.h", "operators/body_frames.cl", "operators/moving_bodies.cl"},
    .tables = {&bodies, &nodes, &bricks, &table_body_rows, &folds, &loads, &states, &unsettled},
    .kernels = {&drive, &fold, &settle},
    .writes_links = true,
    .build = build,
    .start = start,
    .next = next,
    .run = run,
    .measures = MEASURE_TOTALS,
    .measure = settle_loads,
    .collect = collect,
    .keep = keep,
};
