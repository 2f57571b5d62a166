#include "solver/plan/plan.h"

#include "solver/plan/division.h"
#include "solver/plan/storage.h"

#include <math.h>

enum { MOST_SLOTS = 1024 };

const char *plan_objection(const struct traits *traits, enum schedule schedule, enum layout layout)
{
    if (traits->ranks && traits->choices.order != ORDER_X_FASTEST)
        return "order = x-slowest needs a single rank: slabs are cut along the last axis, which must be the slowest";
    if (layout == LAYOUT_PACKED && (schedule == SCHEDULE_INPLACE || schedule == SCHEDULE_WAVEFRONT))
        return "layout = packed needs schedule = plain or march: in place, a cell's values do not move together";
    if (traits->choices.precision != PRECISION_FIXED16)
        return NULL;
    if (traits->collision != COLLISION_REGULARIZED)
        return "precision = fixed16 needs collision = regularized: only its state is a few moments of known range";
    if (schedule != SCHEDULE_MARCH)
        return "precision = fixed16 needs schedule = march: the other schedules store populations, not moments";
    if (traits->heat)
        return "precision = fixed16 cannot carry heat: a temperature has no fixed range";
    if (traits->forced)
        return "precision = fixed16 cannot take an acceleration: what it adds in a step is lost in the rounding noise";
    return NULL;
}

static enum layout layout_for(const struct traits *traits, enum schedule schedule)
{
    if (traits->choices.layout != LAYOUT_AUTO)
        return traits->choices.layout;
    return schedule == SCHEDULE_MARCH && traits->collision == COLLISION_REGULARIZED ? LAYOUT_PACKED : LAYOUT_SOA;
}

/* The schedules to try, from the fastest, ending in SCHEDULE_AUTO. */
static const enum schedule *candidates(const struct traits *traits, const struct device_info *device)
{
    static const enum schedule on_cpu[] = {SCHEDULE_WAVEFRONT, SCHEDULE_PLAIN, SCHEDULE_MARCH, SCHEDULE_AUTO};
    static const enum schedule on_gpu[] = {SCHEDULE_MARCH, SCHEDULE_PLAIN, SCHEDULE_INPLACE, SCHEDULE_AUTO};
    static const enum schedule alone[SCHEDULE_COUNT][2] = {
        {SCHEDULE_AUTO}, {SCHEDULE_PLAIN}, {SCHEDULE_INPLACE}, {SCHEDULE_MARCH}, {SCHEDULE_WAVEFRONT}};
    if (traits->choices.schedule != SCHEDULE_AUTO)
        return alone[traits->choices.schedule];
    return device->is_cpu ? on_cpu : on_gpu + traits->porous;
}

enum verdict { OBJECTED, GROUPS_TOO_SMALL, TOO_LARGE, ARRANGED };

/* The box ends in a halo wherever the slab has a neighbour. */
static void frame_box(struct plan *plan, int halo)
{
    const struct grid *grid = &plan->traits.grid;
    int a = slab_axis(grid);
    plan->slab = slab_of(grid, plan->traits.ranks);
    plan->box = *grid;
    plan->box.cells[a] = plan->slab.end - plan->slab.first;
    plan->box.periodic[a] &= !plan_has_halos(plan);
    for (int side = 0; side < 2; side++) {
        bool at_face = side ? plan->slab.end == grid->cells[a] : plan->slab.first == 0;
        bool has_neighbour = plan_has_halos(plan) && (grid->periodic[a] || !at_face);
        plan->halo[side] = has_neighbour ? halo : 0;
        plan->box.cells[a] += plan->halo[side];
        plan->box.mirror[2 * a + side] &= !has_neighbour;
    }
}

struct span plan_span(const struct plan *plan, int which)
{
    const struct grid *grid = &plan->traits.grid;
    int planes = grid->cells[slab_axis(grid)], own = plan->slab.end - plan->slab.first;
    const int starts[] = {0, plan->halo[0], plan->halo[0] + own, plan->halo[0] + own + plan->halo[1]};
    int first = (plan->slab.first - plan->halo[0] + starts[which] + planes) % planes;
    return (struct span){{first, first + starts[which + 1] - starts[which]}, starts[which] - first};
}

static enum verdict fit(struct plan *plan, int halo, const struct device_info *device)
{
    frame_box(plan, halo);
    return !storage_arrange(plan, device) ? TOO_LARGE : !division_arrange(plan, device) ? GROUPS_TOO_SMALL : ARRANGED;
}

/* Takes the first of `schedules` that works; otherwise says how close any came. */
static enum verdict arrange(struct plan *plan, const enum schedule *schedules, const struct device_info *device)
{
    enum verdict closest = OBJECTED;
    for (; *schedules != SCHEDULE_AUTO && closest != ARRANGED; schedules++) {
        plan->schedule = *schedules;
        plan->layout = layout_for(&plan->traits, plan->schedule);
        if (plan_objection(&plan->traits, plan->schedule, plan->layout))
            continue;
        enum verdict verdict = fit(plan, 0, device);
        if (verdict == ARRANGED && plan_has_halos(plan))
            verdict = fit(plan, plan->division.depth, device);
        closest = MAX(closest, verdict);
    }
    return closest;
}

static bool refuse_size(const struct plan *plan, const struct device_info *device, struct error *error)
{
    const int *cells = plan->traits.grid.cells;
    struct plan smaller = *plan;
    int fits = 0, fails = cells[0];
    while (fails - fits > 1) {
        int middle = fits + (fails - fits) / 2;
        for (int a = 0; a < plan->traits.grid.dimensions; a++)
            smaller.traits.grid.cells[a] = (int)divide_up((int64_t)cells[a] * middle, cells[0]);
        int *planes = &smaller.traits.grid.cells[slab_axis(&plan->traits.grid)];
        *planes = MAX(*planes, ranks_count(plan->traits.ranks));
        *(arrange(&smaller, candidates(&plan->traits, device), device) == ARRANGED ? &fits : &fails) = middle;
    }
    g_autofree char *has = g_format_size(device->memory);
    g_autofree char *shared = g_strdup_printf(" for each of %d ranks", ranks_count(plan->traits.ranks));
    return error_set(error, ERROR_DEVICE,
                     "%.4g million cells do not fit on %s, which has %s%s; the largest that fits has %d cells along x "
                     "(domain.cells)",
                     (double)grid_count(&plan->traits.grid) / 1e6, device->name, has,
                     plan_has_halos(plan) ? shared : "", fits);
}

/* Enough problems to fill the device; more would only lengthen the wait for the first results. */
static int useful_slots(const struct traits *traits, const struct device_info *device)
{
    int64_t cells = grid_count(&traits->grid), units = device->compute_units;
    if (device->is_cpu)
        return cells <= 1 << 21 ? (int)units : 1;
    return (int)CLAMP((units << 17) / cells, 1, MOST_SLOTS);
}

bool plan_choose(struct plan *plan, const struct traits *traits, int slots, const struct device_info *device,
                 struct error *error)
{
    *plan = (struct plan){.traits = *traits,
                          .set = population_set_of(traits->stencil, traits->heat),
                          .slots = CLAMP(slots, 1, useful_slots(traits, device))};
    if (traits->choices.precision == PRECISION_DOUBLE && !device->has_double)
        return error_set(error, ERROR_DEVICE,
                         "%s has no double precision; set lattice.precision = single, or choose another device with "
                         "--device",
                         device->name);
    int axis = slab_axis(&traits->grid);
    if (ranks_count(traits->ranks) > traits->grid.cells[axis])
        return error_set(error, ERROR_INPUT, "%d ranks cannot share %d cells along %c; start at most that many",
                         ranks_count(traits->ranks), traits->grid.cells[axis], "xyz"[axis]);
    const enum schedule *schedules = candidates(traits, device);
    enum verdict verdict;
    while ((verdict = arrange(plan, schedules, device)) == TOO_LARGE && plan->slots > 1)
        plan->slots /= 2;
    if (verdict == OBJECTED) {
        enum schedule named = traits->choices.schedule == SCHEDULE_AUTO ? SCHEDULE_MARCH : traits->choices.schedule;
        return error_set(error, ERROR_INPUT, "%s", plan_objection(traits, named, layout_for(traits, named)));
    }
    if (verdict == GROUPS_TOO_SMALL)
        return error_set(error, ERROR_DEVICE,
                         "schedule = march needs larger work-groups than the %zu work-items that %s allows; choose "
                         "another schedule or device",
                         device->max_group, device->name);
    return verdict == ARRANGED || refuse_size(plan, device, error);
}

bool plan_retreat(struct plan *plan, const struct device_info *device)
{
    const enum schedule *schedules = candidates(&plan->traits, device);
    while (*schedules != plan->schedule)
        schedules++;
    if (plan->schedule == SCHEDULE_MARCH && plan->caution < MOST_CAUTION)
        plan->caution++;
    else
        schedules++;
    return arrange(plan, schedules, device) == ARRANGED;
}

bool plan_limit_depth(struct plan *plan, int depth, const struct device_info *device)
{
    plan->wanted_depth = depth;
    return arrange(plan, (enum schedule[]){plan->schedule, SCHEDULE_AUTO}, device) == ARRANGED;
}
