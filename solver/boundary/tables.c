#include "solver/boundary/tables.h"

#include "solver/geometry/geometry.h"
#include "solver/plan/defines.h"
#include "solver/plan/storage.h"

#include <math.h>

struct table_row table_row_of(enum table table, const struct plan *plan)
{
    static const struct table_row rows[TABLE_COUNT] = {
        [TABLE_CLASSES] = {1, 0},
        [TABLE_SEGMENTS] = {sizeof(unsigned), 0},
        [TABLE_PATTERNS] = {sizeof(struct pattern), 0},
        [TABLE_LINK_INFO] = {sizeof(unsigned), 0},
        [TABLE_LINK_NUMBERS] = {0, 2},
        [TABLE_BOUNDARY_PLANES] = {sizeof(unsigned), 0},
        [TABLE_LISTS] = {sizeof(unsigned), 0},
        [TABLE_LINK_GROUPS] = {sizeof(struct link_group), 0},
        [TABLE_PENDING] = {0, 2},
        [TABLE_TALLIES] = {sizeof(struct tally), 0},
        [TABLE_CHUNKS] = {sizeof(unsigned), 0},
        [TABLE_OUTLET_LINKS] = {sizeof(struct outlet_link), 0},
        [TABLE_ADAPTED] = {0, ADAPTED_VALUES},
        [TABLE_MISMATCHES] = {0, MISMATCH_VALUES},
        [TABLE_GAUGE] = {0, MISMATCH_VALUES},
        [TABLE_LEAKY_LINKS] = {sizeof(struct leaky_link), 0},
        [TABLE_LEAK_PARTS] = {sizeof(struct range), 0},
        [TABLE_LEAKS] = {0, 1},
        [TABLE_SEALS] = {sizeof(struct seal), 0},
        [TABLE_SEAL_SPEEDS] = {0, 1},
        [TABLE_EDDIES] = {0, 2},
        [TABLE_PROBES] = {sizeof(unsigned), 0},
        [TABLE_EARLIER] = {0, WATCHED_VALUES},
        [TABLE_WOBBLE] = {0, WATCHED_VALUES},
        [TABLE_TOTALS] = {0, TOTAL_VALUES},
        [TABLE_RESIDUALS] = {0, RESIDUAL_VALUES},
        [TABLE_CHECKERBOARD] = {0, PEAK_VALUES},
        [TABLE_FOLDED] = {0, FOLDED_VALUES},
        [TABLE_SURFACE_SUMS] = {0, TALLY_VALUES},
        [TABLE_PROBE_VALUES] = {0, FLOW_VALUES},
    };
    struct table_row row = rows[table];
    if (table == TABLE_PENDING && plan->traits.curved)
        row.reals *= 2;
    row.bytes += row.reals * plan->storage.real_size;
    return row;
}

GArray *tables_start(struct tables *tables, enum table table)
{
    struct table_row row = table_row_of(table, tables->plan);
    return tables->rows[table] = g_array_new(false, true, row.reals ? row.reals * (int)sizeof(double) : row.bytes);
}

struct span_cuts tables_cuts(const struct tables *tables, int span)
{
    const struct problem *problem = tables->problem;
    struct span own = plan_span(tables->plan, span);
    int64_t plane = slab_plane_cells(&problem->grid);
    return (struct span_cuts){geometry_first_cut(&problem->geometry, own.planes.first * plane),
                              geometry_first_cut(&problem->geometry, own.planes.end * plane), own.shift};
}

unsigned tables_cell(const struct tables *tables, const int at[3], int shift)
{
    int in_box[3] = {at[0], at[1], at[2]};
    in_box[slab_axis(&tables->plan->box)] += shift;
    return (unsigned)storage_cell(&tables->plan->storage, in_box);
}

number number_of(const struct plan *plan, double value)
{
    number result = {.twice = 0};
    if (plan->storage.real_size == 8)
        result.twice = value;
    else
        result.single = (float)value;
    return result;
}

void tables_fill_parameters(const struct tables *tables, struct parameters *parameters)
{
    const struct plan *plan = tables->plan;
    const struct problem *problem = tables->problem;
    double heat_tau = problem->heat.diffusivity / plan->set.heat_sound_squared + 0.5;
    parameters->tau = number_of(plan, problem->tau);
    parameters->omega = number_of(plan, 1 / problem->tau);
    parameters->omega_odd = number_of(plan, 1 / (TRT_MAGIC / (problem->tau - 0.5) + 0.5));
    parameters->smagorinsky = number_of(plan, 18 * sqrt(2) * problem->smagorinsky * problem->smagorinsky);
    parameters->heat_tau = number_of(plan, heat_tau);
    parameters->heat_omega = number_of(plan, 1 / heat_tau);
    for (int a = 0; a < 3; a++) {
        parameters->acceleration[a] = number_of(plan, problem->acceleration[a]);
        parameters->buoyancy[a] = number_of(plan, problem->heat.buoyancy[a]);
    }
    parameters->impedance = number_of(plan, tables->outlets.impedance);
    parameters->adaptation_rate = number_of(plan, tables->outlets.rate);
    parameters->common_gain = number_of(plan, tables->outlets.common_gain);
    parameters->outlet_cells = (unsigned)tables->outlets.cells;
    parameters->drive_count = tables->drive_count;
}

static void probes_build(struct tables *tables)
{
    const struct problem *problem = tables->problem;
    GArray *cells = tables_start(tables, TABLE_PROBES);
    tables->probes = g_new(struct interpolation, problem->probe_count);
    for (int p = 0; p < problem->probe_count; p++) {
        interpolate_at(problem, problem->probes[p], &tables->probes[p]);
        for (int k = 0; k < tables->probes[p].count; k++) {
            int at[3];
            grid_position(&problem->grid, tables->probes[p].cells[k], at);
            unsigned cell = tables_cell(tables, at, plan_span(tables->plan, SPAN_OWN).shift);
            g_array_append_val(cells, cell);
        }
    }
}

void tables_build(struct tables *tables, const struct problem *problem, const struct plan *plan)
{
    *tables = (struct tables){.problem = problem, .plan = plan};
    if (plan->traits.pressure_openings || plan->traits.suction)
        outlet_model_open(&tables->outlets, problem);
    drives_lay_out(tables);
    patterns_build(tables);
    if (plan->storage.in_place)
        link_lists_build(tables);
    if (plan->division.bulk_walks)
        bulk_walks_build(tables);
    tallies_build(tables);
    if (plan->traits.pressure_openings)
        outlets_build(tables);
    if (traits_seals(&plan->traits))
        seals_build(tables);
    if (problem->disturbance > 0)
        eddies_build(tables);
    probes_build(tables);

    size_t *counts = tables->counts;
    for (int table = 0; table < TABLE_COUNT; table++)
        if (tables->rows[table])
            counts[table] = tables->rows[table]->len;
    counts[TABLE_EARLIER] =
        defines_watched_below(&problem->grid, plan->slab.end) - defines_watched_below(&problem->grid, plan->slab.first);
    counts[TABLE_WOBBLE] = counts[TABLE_EARLIER];
    counts[TABLE_TOTALS] = plan->division.sum_items;
    counts[TABLE_RESIDUALS] = divide_up((int64_t)counts[TABLE_EARLIER], WATCHED_RUN);
    counts[TABLE_CHECKERBOARD] = counts[TABLE_RESIDUALS];
    counts[TABLE_FOLDED] = divide_up((int64_t)MAX(counts[TABLE_TOTALS], counts[TABLE_RESIDUALS]), 64);
    counts[TABLE_SURFACE_SUMS] = tables->chunk_surfaces->len;
    counts[TABLE_PROBE_VALUES] = counts[TABLE_PROBES];
}

void tables_forget_rows(struct tables *tables)
{
    for (int table = 0; table < TABLE_COUNT; table++)
        g_clear_pointer(&tables->rows[table], g_array_unref);
}

void tables_free(struct tables *tables)
{
    tables_forget_rows(tables);
    g_clear_pointer(&tables->drives, g_free);
    g_clear_pointer(&tables->buoyancies, g_free);
    g_clear_pointer(&tables->chunk_surfaces, g_array_unref);
    outlet_model_close(&tables->outlets);
    g_clear_pointer(&tables->probes, g_free);
}
