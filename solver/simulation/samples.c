/* Adding up the rows of results that the measuring kernels leave. */
#include "solver/plan/storage.h"
#include "solver/simulation/internal.h"

#include <math.h>

/* One slot's results, as they lie on the device from TABLE_FOLDED on. */
struct results {
    const struct simulation *simulation;
    int slot;
    const char *bytes;
};

static size_t results_rows(const struct results *results, enum table table)
{
    return results->simulation->all_parameters[results->slot].table_count[table];
}

static void results_row(const struct results *results, enum table table, size_t row, double *values)
{
    const struct simulation *simulation = results->simulation;
    struct table_row size = table_row_of(table, &simulation->plan);
    size_t start = table_byte(simulation, results->slot, table) - table_byte(simulation, results->slot, TABLE_FOLDED);
    reals_widen(simulation->plan.storage.real_size, results->bytes + start + row * size.bytes, values, size.reals);
}

/* The square root of the highest of the peaks in a column of TABLE_FOLDED, and its cell. */
static double find_peak(const struct results *results, int column, int at[3])
{
    const struct plan *plan = &results->simulation->plan;
    const struct ranks *ranks = plan->traits.ranks;
    double row[FOLDED_VALUES], peak = 0;
    int64_t cell = plan->storage.first_cell + plan->storage.own.first * plan->storage.plane_pitch;
    for (size_t n = 0; n < results_rows(results, TABLE_FOLDED); n++) {
        results_row(results, TABLE_FOLDED, n, row);
        if (row[column + PEAK_VALUE] > peak) {
            peak = row[column + PEAK_VALUE];
            cell = (int64_t)row[column + PEAK_HIGH] << 16 | (int64_t)row[column + PEAK_LOW];
        }
    }
    storage_position(&plan->storage, cell, at);
    at[slab_axis(&plan->box)] -= plan_span(plan, SPAN_OWN).shift;
    return sqrt(ranks_highest(ranks, peak, at, 3 * sizeof *at));
}

static void sample_box(const double *sums, const struct problem *problem, struct sample *sample)
{
    double cells = (double)grid_count(&problem->grid), fluid = fmax(cells - (double)problem->geometry.solid_cells, 1);
    sample->kinetic_energy = sums[TOTAL_ENERGY] / fluid;
    sample->mass = 1 + sums[TOTAL_DENSITY] / fluid;
    for (int a = 0; a < 3; a++)
        sample->bulk[a] = sums[TOTAL_UX + a] / cells;
}

static void sample_surfaces(const struct results *results, const struct slot *slot)
{
    const struct problem *problem = slot->tables.problem;
    int count = problem->surface_count;
    g_autofree double *all = g_new0(double, (size_t)count *TALLY_VALUES);
    for (size_t chunk = 0; chunk < results_rows(results, TABLE_SURFACE_SUMS); chunk++) {
        double row[TALLY_VALUES];
        results_row(results, TABLE_SURFACE_SUMS, chunk, row);
        for (int k = 0; k < TALLY_VALUES; k++)
            all[g_array_index(slot->tables.chunk_surfaces, int, chunk) * TALLY_VALUES + k] += row[k];
    }
    ranks_combine(problem->ranks, COMBINE_SUM, all, (size_t)count * TALLY_VALUES);
    for (int s = 0; s < count; s++) {
        const double *sums = all + s * TALLY_VALUES;
        struct surface_sample *sample = &slot->surfaces[s];
        for (int a = 0; a < 3; a++) {
            sample->force[a] = sums[TALLY_FORCE + a] + slot->tables.buoyancies[s].force[a];
            sample->torque[a] = sums[TALLY_TORQUE + a] + slot->tables.buoyancies[s].torque[a];
        }
        sample->flow_rate = sums[TALLY_FLOW];
        sample->pressure = sums[TALLY_DENSITY] / (3 * fmax(sums[TALLY_CELLS], 1)) +
                           problem_hydrostatic(problem, problem->geometry.apertures[s].middle);
        sample->temperature = sums[TALLY_CARRIER] != 0 ? sums[TALLY_CARRIED] / sums[TALLY_CARRIER] : 0;
        sample->heat_rate = sums[TALLY_HEAT];
    }
}

static void sample_probes(const struct results *results, const struct slot *slot)
{
    const struct problem *problem = slot->tables.problem;
    g_autofree double *all = g_new0(double, (size_t)problem->probe_count *FLOW_VALUES);
    size_t next = 0;
    for (int p = 0; p < problem->probe_count; p++) {
        const struct interpolation *weights = &slot->tables.probes[p];
        for (int cell = 0; cell < weights->count; cell++) {
            double row[FLOW_VALUES];
            results_row(results, TABLE_PROBE_VALUES, next++, row);
            for (int k = 0; k < FLOW_VALUES; k++)
                all[p * FLOW_VALUES + k] += weights->weights[cell] * row[k];
        }
    }
    ranks_combine(problem->ranks, COMBINE_SUM, all, (size_t)problem->probe_count * FLOW_VALUES);
    for (int p = 0; p < problem->probe_count; p++) {
        const double *sums = all + p * FLOW_VALUES;
        slot->probes[p] = (struct probe_sample){{sums[FLOW_UX], sums[FLOW_UY], sums[FLOW_UZ]},
                                                sums[FLOW_PRESSURE] + problem_hydrostatic(problem, problem->probes[p]),
                                                sums[FLOW_TEMPERATURE]};
        interpolate_on_wall(problem, problem->probes[p], (double)slot->step, slot->probes[p].velocity);
    }
}

/* A fluid at rest has nothing to be relative to, so its size counts as at least a hundredth of the expected one. */
static double residual_of(const double *sums, const struct problem *problem)
{
    double floor = 1e-4 * fmax(sums[RESIDUAL_CELLS], 1);
    double flow =
        sums[RESIDUAL_CHANGE] / fmax(sums[RESIDUAL_SIZE], fmax(floor * problem->speed * problem->speed, 1e-60));
    double heat = sums[RESIDUAL_HEAT_CHANGE] / fmax(sums[RESIDUAL_HEAT_SIZE], floor);
    return sqrt(heat > flow || isnan(heat) ? heat : flow);
}

static void sample_slot(const struct results *results, struct step_request *stepping)
{
    const struct slot *slot = &results->simulation->slots[results->slot];
    const struct problem *problem = slot->tables.problem;
    struct sample *sample = &stepping->sample;
    *sample = (struct sample){.surfaces = slot->surfaces, .probes = slot->probes};
    double row[FOLDED_VALUES], sums[FOLDED_VALUES] = {0};
    for (size_t n = 0; n < results_rows(results, TABLE_FOLDED); n++) {
        results_row(results, TABLE_FOLDED, n, row);
        for (int k = 0; k < FOLDED_VALUES; k++)
            sums[k] += row[k];
    }
    ranks_combine(problem->ranks, COMBINE_SUM, sums, FOLDED_VALUES);
    if (stepping->measures & MEASURE_TOTALS) {
        sample->peak_speed = find_peak(results, FOLDED_TOTALS, sample->peak_at);
        sample_box(sums + FOLDED_TOTALS, problem, sample);
        sample_surfaces(results, slot);
        sample_probes(results, slot);
    }
    if (stepping->measures & MEASURE_RESIDUAL)
        sample->residual = residual_of(sums + FOLDED_RESIDUALS, problem);
    if (stepping->measures & MEASURE_CHECKERBOARD && slot->checkerboard_stage == CHECKERBOARD_STAGES &&
        problem->speed > 0)
        sample->checkerboard = find_peak(results, FOLDED_CHECKERBOARD, sample->checkerboard_at) / (4 * problem->speed);
}

bool samples_collect(struct simulation *simulation, struct step_request *steppings, bool ok, struct error *error)
{
    const struct ranks *ranks = simulation->plan.traits.ranks;
    ok = ranks_agree(ranks, ok && device_wait(simulation->device, error), error);
    for (int s = 0; ok && s < simulation->plan.slots; s++) {
        if (!(steppings[s].measures & ~(unsigned)MEASURE_MEANS))
            continue;
        size_t start = table_byte(simulation, s, TABLE_FOLDED);
        size_t size = table_byte(simulation, s, TABLE_CLASSES) + simulation->slots[s].table_bytes - start;
        g_autofree char *bytes = g_malloc(size);
        ok = ranks_agree(ranks, buffer_read(simulation->device, simulation->tables, start, size, bytes, error), error);
        if (ok)
            sample_slot(&(struct results){simulation, s, bytes}, &steppings[s]);
    }
    return ok;
}
