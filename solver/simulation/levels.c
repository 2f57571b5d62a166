/* Stepping the patches of a refined problem together, and joining their samples. */
#include "solver/simulation/internal.h"

#include "solver/motion/placed.h"

/* Of the finest level, that may be under way at once. */
enum { MOST_QUEUED_STEPS = 1024 };

static int level_of(const struct simulation *patch)
{
    return problem_in(patch, 0)->nest.level;
}

static bool exchange(struct simulation *root, struct simulation *first, struct error *error)
{
    bool ok = exchanger_trade_flow(&root->blocks, level_of(first), error);
    EACH_SIMULATION (patch, first) {
        patch->blocks.slots->sent = false;
        ok = ok && state_fill_ghosts(patch, error);
    }
    return ok;
}

/* Takes the level of a patch, which is its first, and all finer ones through some of its steps. A level trades with the
 * next at fixed steps, so the flow does not depend on the requests; where the coarser one is about to, that does it for
 * both. Operators wait for the exchange, as they look at ghosts. */
static bool step_level(struct simulation *root, struct simulation *first, int64_t steps, struct error *error)
{
    const struct slot *slot = first->blocks.slots;
    int period = nest_period(&slot->problem->grid);
    for (int64_t now; steps > 0; steps -= now) {
        struct simulation *finer = first;
        now = slot->problem->nest.level < nest_finest_level(slot->problem) ? MIN(steps, period - slot->step % period)
                                                                           : steps;
        now = MIN(now, step_until_spanning(first));
        for (; finer && level_of(finer) == level_of(first); finer = finer->next)
            if (!step_slots(finer, &now, true, error) || !queue_flush(&finer->blocks, error))
                return false;
        if (finer && !step_level(root, finer, 2 * now, error))
            return false;
        bool trades = finer && slot->step % period == 0 && (first == root || slot->step % (2 * period) != 0);
        if ((trades && !exchange(root, first, error)) ||
            (!finer && slot->step % MOST_QUEUED_STEPS == 0 && !device_wait(root->blocks.device, error)))
            return false;
    }
    return true;
}

/* Of a mean over a surface, and the area that it is over. */
static void add_to_mean(double *mean, double *area, double more_mean, double more_area)
{
    if (more_area <= 0)
        return;
    *area += more_area;
    *mean += (more_mean - *mean) * more_area / *area;
}

static void join_surfaces(struct surface_sample *sums, const struct surface_sample *parts, const struct problem *patch)
{
    double area = nest_area(patch);
    for (const struct surface_sample *part = parts; part < parts + patch->surface_count; part++, sums++) {
        for (int a = 0; a < 3; a++) {
            sums->force[a] += area * part->force[a];
            sums->torque[a] += area * nest_size(patch, 1) * part->torque[a];
        }
        if (problem_moves(patch, &patch->surfaces[part - parts]))
            sums->pose = placed_in_root(patch, part->pose);
        sums->flow_rate += area * part->flow_rate;
        add_to_mean(&sums->pressure, &sums->sides, part->pressure, area * part->sides);
        add_to_mean(&sums->y_plus, &sums->area, part->y_plus, area * part->area);
    }
}

static void join_scalar(struct scalar_sample *sum, const struct scalar_sample *part, const struct problem *patch)
{
    sum->low = fmin(sum->low, part->low);
    sum->high = fmax(sum->high, part->high);
    sum->strayed |= part->strayed;
    for (int s = 0; s < patch->surface_count; s++) {
        struct scalar_exchange *to = &sum->surfaces[s], from = part->surfaces[s];
        to->rate += nest_area(patch) * from.rate;
        to->flow += nest_area(patch) * from.flow;
        to->carried += nest_area(patch) * from.carried;
        to->squares += nest_area(patch) * from.squares;
        to->peak = fmax(to->peak, from.peak);
    }
}

static void join_totals(const struct slot *root, const struct slot *own)
{
    const struct problem *patch = own->problem;
    const struct sample *part = &own->request->sample;
    struct sample *sample = &root->request->sample;
    sample_add_totals(sample, part);
    sample->clamped += part->clamped * patch->nest.fluid_volume / nest_fluid_volume(root->problem);
    if (part->peak_speed > sample->peak_speed) {
        sample->peak_speed = part->peak_speed;
        nest_cell_on_level(patch, part->peak_at, 0, sample->peak_at);
    }
    join_surfaces(root->surfaces, own->surfaces, patch);
    for (int n = 0; n < patch->scalar_count; n++)
        join_scalar(&root->scalars[n], &own->scalars[n], patch);
    for (int p = 0; p < patch->probe_count; p++)
        if (nest_patch_at(root->problem, root->problem->probes[p]) == patch) {
            root->probes[p] = own->probes[p];
            for (int n = 0; n < patch->scalar_count; n++)
                root->scalars[n].probes[p] = own->scalars[n].probes[p];
        }
}

/* Each watched cell counts alike, whatever its size. */
static void join_watch(struct sample *sample, const struct sample *part, const struct problem *patch)
{
    double change = pow(sample->residual, 2) * sample->residual_size + pow(part->residual, 2) * part->residual_size;
    sample->residual_size += part->residual_size;
    sample->residual = sample->residual_size > 0 ? sqrt(change / sample->residual_size) : 0;
    if (part->checkerboard > sample->checkerboard) {
        sample->checkerboard = part->checkerboard;
        nest_cell_on_level(patch, part->checkerboard_at, 0, sample->checkerboard_at);
    }
}

bool levels_run(struct simulation *root, struct step_request *request, struct error *error)
{
    const struct slot *slot = root->blocks.slots;
    EACH_SIMULATION (patch, root->next) {
        patch->request = (struct step_request){.measures = request->measures,
                                               .checkerboard_step = request->checkerboard_step << level_of(patch)};
        patch->blocks.slots->request = &patch->request;
    }
    bool ok = step_level(root, root, request->steps, error);
    EACH_SIMULATION (patch, root)
        ok = ok && step_settle(patch, error) && queue_flush(&patch->blocks, error);
    EACH_SIMULATION (patch, root)
        ok = ok && step_measure(patch, error);
    request->sample.clamped *= slot->problem->nest.fluid_volume / nest_fluid_volume(slot->problem);
    for (const struct simulation *patch = root->next; ok && patch; patch = patch->next) {
        if (request->measures & MEASURE_TOTALS)
            join_totals(slot, patch->blocks.slots);
        join_watch(&request->sample, &patch->request.sample, problem_in(patch, 0));
    }
    return ok;
}
