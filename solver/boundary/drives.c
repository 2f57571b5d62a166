#include "solver/boundary/drives.h"

#include "kernels/shared.h"
#include "solver/motion/bricks.h"
#include "solver/plan/plan.h"

void drives_open(struct drives *drives, const struct problem *problem)
{
    struct traits traits = traits_of(problem);
    *drives = (struct drives){problem, g_new0(unsigned, problem->surface_count),
                              traits.pressure_openings ? SHARED_DRIVES : 0, .has_pressure = traits.pressure_openings};
    if (traits.vented || traits.suction)
        outlet_model_open(&drives->outlets, nest_root(problem));
    for (int s = 0; s < problem->surface_count; s++) {
        const struct surface *surface = &problem->surfaces[s];
        if (!surface->modulation.call && !surface->rise.call)
            continue;
        drives->columns[s] = 1 + drives->count;
        drives->count += surface->kind == SURFACE_PRESSURE ? PRESSURE_DRIVES : 1;
    }
    drives->first_pose = drives->count;
    EACH_MOVING_BODY (surface, problem)
        drives->count += POSE_VALUES;
}

void drives_close(struct drives *drives)
{
    g_free(drives->columns);
    outlet_model_close(&drives->outlets);
    *drives = (struct drives){0};
}

void drives_fill(const struct drives *drives, int64_t step, double *row)
{
    const struct problem *problem = drives->problem;
    /* A boundary acts half way through a step. */
    double time[3] = {(double)step + 0.5};
    if (drives->has_pressure) {
        row[DRIVE_GAUGE] = function_at(&problem->gauge, time);
        row[DRIVE_EXPECTED] = outlet_model_speed(&drives->outlets, *time * nest_size(problem, 1));
    }
    for (int s = 0; s < problem->surface_count; s++) {
        if (!drives->columns[s])
            continue;
        double *columns = row + drives->columns[s] - 1;
        columns[DRIVE_MODULATION] = surface_modulation(&problem->surfaces[s], *time);
        if (problem->surfaces[s].kind == SURFACE_PRESSURE)
            columns[DRIVE_RISE] = 3 * function_at(&problem->surfaces[s].rise, time);
    }
    row += drives->first_pose;
    EACH_MOVING_BODY (surface, problem) {
        if (surface->motion.kind == MOTION_GIVEN)
            bricks_pose(problem, surface, step, row);
        row += POSE_VALUES;
    }
}
