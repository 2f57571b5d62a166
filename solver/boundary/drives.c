/* What changes with time at the boundaries. The host works it out, and kernels read a row of it for each step. */
#include "solver/boundary/tables.h"

void drives_lay_out(struct tables *tables)
{
    const struct problem *problem = tables->problem;
    tables->drives = g_new0(unsigned, problem->surface_count);
    tables->drive_count = tables->plan->traits.pressure_openings ? SHARED_DRIVES : 0;
    for (int s = 0; s < problem->surface_count; s++) {
        const struct surface *surface = &problem->surfaces[s];
        bool changes = surface->modulation.call || surface->rise.call;
        unsigned columns = !changes ? 0 : surface->kind == SURFACE_PRESSURE ? PRESSURE_DRIVES : 1;
        tables->drives[s] = columns ? 1 + tables->drive_count : 0;
        tables->drive_count += columns;
    }
}

void drives_fill(const struct tables *tables, int64_t step, double *row)
{
    const struct problem *problem = tables->problem;
    /* A boundary acts half way through a step. */
    double time[3] = {(double)step + 0.5};
    if (tables->plan->traits.pressure_openings) {
        row[DRIVE_GAUGE] = function_at(&problem->gauge, time);
        row[DRIVE_EXPECTED] = outlet_model_speed(&tables->outlets, *time);
    }
    for (int s = 0; s < problem->surface_count; s++) {
        if (!tables->drives[s])
            continue;
        double *columns = row + tables->drives[s] - 1;
        columns[DRIVE_MODULATION] = surface_modulation(&problem->surfaces[s], *time);
        if (problem->surfaces[s].kind == SURFACE_PRESSURE)
            columns[DRIVE_RISE] = 3 * function_at(&problem->surfaces[s].rise, time);
    }
}
