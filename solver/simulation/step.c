/* Turning requests into passes, with the operators between them. */
#include "solver/operators/steady_scalars.h"
#include "solver/plan/schedule.h"
#include "solver/simulation/internal.h"

#include <math.h>

/* Launches in flight at once. */
enum { MOST_QUEUED = 2048 };

static const struct kernel_info advance = {"advance", SPAN_PASS, .driven = true, .in_lanes = true},
                                send = {"send", .over = &core_tables[TABLE_LISTS], .driven = true, .in_lanes = true},
                                arrive = {"arrive", .over = &core_tables[TABLE_LISTS], .driven = true,
                                          .in_lanes = true};

/* The lists have one item a slot. */
struct stepper {
    struct simulation *simulation;
    struct blocks *blocks;
    int64_t *ends;    /* the step that its request leads to */
    unsigned *steps;  /* that it takes in this pass */
    unsigned *counts; /* room for those of any other launch */
};

void step_list_kernels(GPtrArray *kernels, const struct plan *plan)
{
    g_ptr_array_add(kernels, (void *)&advance);
    if (plan->storage.in_place)
        g_ptr_array_add(kernels, (void *)&send);
    if (plan->storage.in_place && !schedule_info(plan->schedule)->row_lists)
        g_ptr_array_add(kernels, (void *)&arrive);
    if (traits_have_ghosts(&plan->traits))
        g_ptr_array_add(kernels, (void *)&transfers_kernel);
}

/* A slot's pass ends where its request does, or where an operator is due. Returns the most steps of any. */
static unsigned choose_steps(const struct stepper *stepper)
{
    unsigned most = 0;
    for (int s = 0; s < stepper->blocks->slot_count; s++) {
        const struct slot *slot = &stepper->blocks->slots[s];
        int64_t end = MIN(stepper->ends[s], slot->step + stepper->simulation->depth);
        EACH_OPERATOR (info, stepper->simulation->operators)
            if (info->next && end > slot->step && simulation_calls(stepper->simulation, info))
                end = MIN(end, info->next(slot, slot->step));
        stepper->steps[s] = (unsigned)(end - slot->step);
        most = MAX(most, stepper->steps[s]);
    }
    return most;
}

static void flip_parities(const struct stepper *stepper)
{
    for (int s = 0; s < stepper->blocks->slot_count; s++)
        stepper->blocks->slots[s].parity ^=
            stepper->blocks->list->plan.storage.in_place ? stepper->steps[s] & 1 : stepper->steps[s] > 0;
}

/* The cells that other blocks need, or else the rest. Those planes are thinner than a walk, so they go by themselves.
 */
static void queue_in_two(const struct stepper *stepper, bool edges)
{
    EACH_BLOCK (block, stepper->blocks) {
        const struct placement *storage = &block->plan.storage;
        int first = storage->own.low[2], end = storage->own.high[2],
            depth = stepper->simulation->depth + traits_model_reach(&block->plan.traits);
        int low = MIN(first + (first > 0) * depth, end), high = MAX(end - (end < storage->extent[2]) * depth, low);
        bool has_rim =
            box_side(&storage->own, 0) < storage->extent[0] || box_side(&storage->own, 1) < storage->extent[1];
        if (edges) {
            queue_pass(stepper->blocks, block, &advance, stepper->steps, first, low, PART_ALL);
            queue_pass(stepper->blocks, block, &advance, stepper->steps, high, end, PART_ALL);
        }
        if (has_rim || !edges)
            queue_pass(stepper->blocks, block, &advance, stepper->steps, low, high, edges ? PART_RIM : PART_INNER);
    }
}

static void queue_whole(const struct stepper *stepper, unsigned part)
{
    EACH_BLOCK (block, stepper->blocks)
        queue_pass(stepper->blocks, block, &advance, stepper->steps, block->plan.storage.own.low[2],
                   block->plan.storage.own.high[2], part);
}

/* Where the schedule allows, the ghosts of other ranks travel while the inner cells are computed. */
static bool take_pass(const struct stepper *stepper, unsigned most_steps, struct error *error)
{
    struct blocks *blocks = stepper->blocks;
    struct transfers *transfers = stepper->simulation->transfers;
    const struct schedule_info *schedule = schedule_info(blocks->list->plan.schedule);
    for (int s = 0; s < blocks->slot_count; s++) {
        stepper->counts[s] = stepper->steps[s] && !blocks->slots[s].sent;
        blocks->slots[s].sent |= stepper->steps[s] && schedule->row_lists;
    }
    if (schedule->in_place)
        queue_add(blocks, &send, stepper->counts);
    if (schedule->in_place && !schedule->row_lists)
        queue_add(blocks, &arrive, stepper->steps);
    bool overlaps = transfers && !schedule->has_wedges && !schedule->sparse;
    if (overlaps)
        queue_in_two(stepper, true);
    else
        queue_whole(stepper, PART_ALL);
    if (schedule->has_wedges && most_steps > 1)
        queue_whole(stepper, PART_WEDGES);
    flip_parities(stepper);
    if (transfers && !transfers_send(transfers, error))
        return false;
    if (overlaps) {
        flip_parities(stepper);
        queue_in_two(stepper, false);
        flip_parities(stepper);
    }
    return !transfers || transfers_receive(transfers, error);
}

/* Those that are due in the slots which have just taken a pass. */
static bool run_operators(const struct stepper *stepper, struct error *error)
{
    struct blocks *blocks = stepper->blocks;
    EACH_OPERATOR (info, stepper->simulation->operators) {
        bool any = false;
        for (int s = 0; info->next && simulation_calls(stepper->simulation, info) && s < blocks->slot_count; s++) {
            struct slot *slot = &blocks->slots[s];
            stepper->counts[s] = stepper->steps[s] && info->next(slot, slot->step - 1) == slot->step;
            slot->sent &= !(stepper->counts[s] && info->writes_links);
            any |= stepper->counts[s];
        }
        if (any && !info->run(blocks, stepper->counts, error))
            return false;
    }
    return true;
}

static bool measure(const struct stepper *stepper, struct error *error)
{
    struct blocks *blocks = stepper->blocks;
    EACH_OPERATOR (info, stepper->simulation->operators) {
        bool any = false;
        for (int s = 0; simulation_calls(stepper->simulation, info) && s < blocks->slot_count; s++)
            any |= stepper->counts[s] = (blocks->slots[s].request->measures & info->measures) != 0;
        for (size_t n = 0; any && !info->measure && n < G_N_ELEMENTS(info->kernels) && info->kernels[n]; n++)
            queue_add(blocks, info->kernels[n], stepper->counts);
        if (any && info->measure && !info->measure(blocks, stepper->counts, error))
            return false;
    }
    return queue_flush(blocks, error) && device_wait(blocks->device, error);
}

static bool collect(struct simulation *simulation, int s, struct error *error)
{
    struct blocks *blocks = &simulation->blocks;
    const struct slot *slot = &blocks->slots[s];
    if (!(slot->request->measures & ~(unsigned)MEASURE_MEANS))
        return true;
    if (!ranks_agree(blocks->ranks, blocks_read_results(blocks, s, error), error))
        return false;
    memset(slot->surfaces, 0,
           (slot->request->measures & MEASURE_TOTALS) * slot->problem->surface_count * sizeof *slot->surfaces);
    slot->request->sample =
        (struct sample){.surfaces = slot->surfaces, .probes = slot->probes, .scalars = slot->scalars};
    EACH_OPERATOR (info, simulation->operators)
        if (info->collect && slot->request->measures & info->measures)
            info->collect(blocks, s, &slot->request->sample);
    return true;
}

bool step_settle(struct simulation *simulation, struct error *error)
{
    unsigned steps = simulation->owed, count;
    simulation->owed = 0;
    return !steps ||
           run_operators(&(struct stepper){simulation, &simulation->blocks, .steps = &steps, .counts = &count}, error);
}

int64_t step_until_spanning(const struct simulation *simulation)
{
    const struct slot *slot = simulation->blocks.slots;
    int64_t due = INT64_MAX;
    EACH_OPERATOR (info, simulation->operators)
        if (info->next && info->spans_patches && simulation_calls(simulation, info))
            due = MIN(due, info->next(slot, slot->step));
    return due - slot->step;
}

bool step_slots(struct simulation *simulation, const int64_t *steps, bool defers, struct error *error)
{
    struct blocks *blocks = &simulation->blocks;
    g_autofree int64_t *ends = g_new(int64_t, blocks->slot_count);
    g_autofree unsigned *taken = g_new0(unsigned, blocks->slot_count), *counts = g_new0(unsigned, blocks->slot_count);
    const struct stepper stepper = {simulation, blocks, ends, taken, counts};
    for (int s = 0; s < blocks->slot_count; s++)
        ends[s] = blocks->slots[s].step + steps[s];
    bool ok = step_settle(simulation, error);
    for (unsigned most_steps; ok && (most_steps = choose_steps(&stepper));) {
        ok = take_pass(&stepper, most_steps, error);
        for (int s = 0; s < blocks->slot_count; s++)
            blocks->slots[s].step += taken[s];
        simulation->owed = defers && blocks->slots->step == *ends;
        ok = ok && (simulation->owed || run_operators(&stepper, error)) &&
             (blocks->queued->len < MOST_QUEUED || (queue_flush(blocks, error) && device_wait(blocks->device, error)));
    }
    return ok;
}

bool step_measure(struct simulation *simulation, struct error *error)
{
    struct blocks *blocks = &simulation->blocks;
    g_autofree unsigned *counts = g_new0(unsigned, blocks->slot_count);
    bool ok = measure(&(struct stepper){simulation, blocks, .counts = counts}, error);
    for (int s = 0; ok && s < blocks->slot_count; s++)
        ok = collect(simulation, s, error) &&
             (!(blocks->slots[s].request->measures & MEASURE_MEANS) || walls_gather(simulation, s, error));
    return ok;
}

bool simulation_run(struct simulation *simulation, struct step_request *requests, struct error *error)
{
    struct blocks *blocks = &simulation->blocks;
    g_autofree int64_t *steps = g_new(int64_t, blocks->slot_count);
    for (int s = 0; s < blocks->slot_count; s++) {
        blocks->slots[s].request = &requests[s];
        steps[s] = requests[s].steps;
    }
    return simulation->next ? levels_run(simulation, requests, error)
                            : step_slots(simulation, steps, false, error) && step_measure(simulation, error);
}

bool simulation_solve_scalars(struct simulation *simulation, int slot, double tolerance, struct sample *sample,
                              struct error *error)
{
    if (!simulation_plan(simulation)->traits.scalars.solved)
        return true;
    g_autofree struct step_request *requests = g_new0(struct step_request, simulation->blocks.slot_count);
    double residual;
    requests[slot].measures = MEASURE_TOTALS;
    if (!steady_scalars_solve(&simulation->blocks, slot, tolerance, &residual, error) ||
        !simulation_run(simulation, requests, error))
        return false;
    sample->residual = residual > sample->residual || isnan(residual) ? residual : sample->residual;
    return true;
}
