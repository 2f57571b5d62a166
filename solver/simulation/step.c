/* Turning steppings into launches. */
#include "solver/simulation/internal.h"

/* Launches in flight at once. */
enum { MOST_QUEUED = 2048 };

struct stepper {
    struct simulation *simulation;
    int slots;
    int64_t *left;   /* steps that each slot has to go */
    unsigned *depth; /* its steps in this pass */
    unsigned *marks; /* the counts of any other launch */
    bool ok;         /* a rank that is not goes on until the others hear of it */
};

static int64_t steps_to_adaptation(const struct slot *slot)
{
    int period = slot->tables.outlets.period;
    return period ? period - slot->step % period : INT64_MAX;
}

/* Sets each slot's depth, and returns the largest. */
static unsigned choose_depths(struct stepper *stepper)
{
    const struct simulation *simulation = stepper->simulation;
    unsigned most = simulation->plan.division.depth, deepest = 0;
    for (int s = 0; s < stepper->slots; s++) {
        int64_t free = MIN(stepper->left[s], steps_to_adaptation(&simulation->slots[s]));
        stepper->depth[s] = (unsigned)MIN(free, most);
        deepest = MAX(deepest, stepper->depth[s]);
    }
    return deepest;
}

static unsigned parity_after(const struct simulation *simulation, const struct slot *slot, unsigned depth)
{
    return slot->parity ^ (simulation->plan.storage.in_place ? depth & 1 : 1);
}

static bool queue_advance(struct stepper *stepper, unsigned deepest, struct error *error)
{
    struct simulation *simulation = stepper->simulation;
    if (simulation->plan.storage.in_place) {
        for (int s = 0; s < stepper->slots; s++)
            stepper->marks[s] = stepper->depth[s] && !simulation->slots[s].sent;
        queue_add(simulation, KERNEL_SEND, stepper->marks);
        queue_add(simulation, KERNEL_ARRIVE, stepper->depth);
    }
    if (plan_has_halos(&simulation->plan))
        return halos_advance(simulation, deepest, parity_after(simulation, simulation->slots, deepest), error);
    queue_add(simulation, KERNEL_ADVANCE, stepper->depth);
    if (deepest > 1)
        queue_add(simulation, KERNEL_WEDGES, stepper->depth);
    return true;
}

/* Marks the slots whose openings are due to adapt. */
static void count_pass(struct stepper *stepper)
{
    struct simulation *simulation = stepper->simulation;
    for (int s = 0; s < stepper->slots; s++) {
        struct slot *slot = &simulation->slots[s];
        unsigned depth = stepper->depth[s];
        stepper->marks[s] = depth == steps_to_adaptation(slot);
        if (!depth)
            continue;
        stepper->left[s] -= depth;
        slot->step += depth;
        slot->parity = parity_after(simulation, slot, depth);
        slot->sent = simulation->plan.schedule == SCHEDULE_WAVEFRONT && !stepper->marks[s];
    }
}

static bool survey_outlets(struct simulation *simulation, const unsigned *marks, bool ok, struct error *error)
{
    queue_add(simulation, KERNEL_SURVEY, marks);
    bool shared = plan_has_halos(&simulation->plan) && simulation->kernels[KERNEL_SURVEY] && *marks;
    ok = shared ? halos_share_sums(simulation, TABLE_MISMATCHES, ok, error) : ok;
    queue_add(simulation, KERNEL_GAUGE, marks);
    return ok;
}

/* In those of the marked slots where they are due. */
static bool adapt_seals(const struct stepper *stepper, struct error *error)
{
    struct simulation *simulation = stepper->simulation;
    unsigned *marks = stepper->marks;
    bool ok = stepper->ok;
    if (!simulation->kernels[KERNEL_SEAL_LINKS])
        return ok;
    for (int s = 0; s < stepper->slots; s++)
        marks[s] = marks[s] && simulation->slots[s].step % simulation->slots[s].tables.outlets.seal_period == 0;
    queue_add(simulation, KERNEL_SURVEY_LEAKS, marks);
    if (plan_has_halos(&simulation->plan) && *marks)
        ok = halos_share_sums(simulation, TABLE_LEAKS, ok, error);
    queue_add(simulation, KERNEL_ADAPT_SEALS, marks);
    queue_add(simulation, KERNEL_SEAL_LINKS, marks);
    return ok;
}

bool outlets_start(struct simulation *simulation, int slot, unsigned how, bool ok, struct error *error)
{
    if (!ranks_agree(simulation->plan.traits.ranks, ok, error))
        return false;
    g_autofree unsigned *marks = g_new0(unsigned, simulation->plan.slots);
    marks[slot] = how;
    simulation->slots[slot].sent = false;
    ok = survey_outlets(simulation, marks, ok, error);
    queue_add(simulation, KERNEL_ADAPT, marks);
    queue_add(simulation, KERNEL_SEAL_LINKS, marks);
    return ok && queue_flush(simulation, error);
}

static bool queue_pass(struct stepper *stepper, unsigned deepest, struct error *error)
{
    struct simulation *simulation = stepper->simulation;
    bool halos = plan_has_halos(&simulation->plan);
    stepper->ok = stepper->ok && queue_advance(stepper, deepest, error);
    count_pass(stepper);
    if (halos && !halos_trade(simulation, &stepper->ok, error))
        return false;
    stepper->ok = survey_outlets(simulation, stepper->marks, stepper->ok, error);
    queue_add(simulation, KERNEL_ADAPT, stepper->marks);
    stepper->ok = adapt_seals(stepper, error);
    return halos || simulation->queued->len < MOST_QUEUED ||
           (queue_flush(simulation, error) && device_wait(simulation->device, error));
}

static bool queue_steps(struct stepper *stepper, struct error *error)
{
    for (unsigned deepest; (deepest = choose_depths(stepper));)
        if (!queue_pass(stepper, deepest, error))
            return false;
    return true;
}

static void queue_measure(struct stepper *stepper, const struct step_request *steppings, unsigned measure,
                          enum kernel kernel, unsigned count)
{
    for (int s = 0; s < stepper->slots; s++) {
        bool wanted = steppings[s].measures & measure;
        if (wanted && measure == MEASURE_MEANS)
            count = ++stepper->simulation->slots[s].mean_samples;
        stepper->marks[s] = wanted ? count : 0;
    }
    queue_add(stepper->simulation, kernel, stepper->marks);
}

/* Goes on to the step that a stage of the checkerboard test looks at, in the slots whose steppings get that far. */
static bool queue_stage(struct stepper *stepper, const struct step_request *steppings, const int64_t *ends,
                        unsigned stage, struct error *error)
{
    struct slot *slots = stepper->simulation->slots;
    g_autofree unsigned *stages = g_new0(unsigned, stepper->slots);
    for (int s = 0; s < stepper->slots; s++) {
        int64_t step = steppings[s].checkerboard_step - CHECKERBOARD_STAGES + stage;
        bool due = slots[s].step < step && step <= ends[s];
        stepper->left[s] = due ? step - slots[s].step : 0;
        if (due) {
            stages[s] = stage == 1 || slots[s].checkerboard_stage == stage - 1 ? stage : 0;
            slots[s].checkerboard_stage = stages[s];
        }
    }
    bool ok = queue_steps(stepper, error);
    queue_add(stepper->simulation, KERNEL_CHECKERBOARD, stages);
    return ok;
}

bool simulation_run(struct simulation *simulation, struct step_request *steppings, struct error *error)
{
    int slots = simulation->plan.slots;
    g_autofree int64_t *left = g_new(int64_t, slots), *ends = g_new(int64_t, slots);
    g_autofree unsigned *depth = g_new(unsigned, slots), *marks = g_new0(unsigned, slots);
    struct stepper stepper = {simulation, slots, left, depth, marks, true};
    for (int s = 0; s < slots; s++)
        ends[s] = simulation->slots[s].step + steppings[s].steps;
    for (unsigned stage = 1; stage <= CHECKERBOARD_STAGES; stage++)
        if (!queue_stage(&stepper, steppings, ends, stage, error))
            return false;
    for (int s = 0; s < slots; s++)
        left[s] = ends[s] - simulation->slots[s].step;
    if (!queue_steps(&stepper, error))
        return false;
    queue_measure(&stepper, steppings, MEASURE_TOTALS, KERNEL_TOTALS, 1);
    stepper.ok = survey_outlets(simulation, marks, stepper.ok, error);
    queue_measure(&stepper, steppings, MEASURE_TOTALS, KERNEL_SURFACES, 1);
    queue_measure(&stepper, steppings, MEASURE_TOTALS, KERNEL_PROBES, 1);
    queue_measure(&stepper, steppings, MEASURE_RESIDUAL, KERNEL_RESIDUAL, 1);
    queue_measure(&stepper, steppings, ~(unsigned)MEASURE_MEANS, KERNEL_FOLD, 1);
    queue_measure(&stepper, steppings, MEASURE_MEANS, KERNEL_MEANS, 1);
    return samples_collect(simulation, steppings, stepper.ok && queue_flush(simulation, error), error);
}
