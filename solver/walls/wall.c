#include "solver/walls/wall.h"

void wall_open(struct wall *wall, const struct problem *problem, int surface, const struct cut *cuts, size_t count)
{
    struct wall_mesh *mesh = wall_mesh_open(problem, cuts, count);
    *wall =
        (struct wall){problem, &problem->surfaces[surface], mesh, .fit = stress_fit_open(problem, mesh, cuts, count)};
    wall_allocate(wall);
}

void wall_allocate(struct wall *wall)
{
    const struct wall_mesh *mesh = wall->mesh;
    wall->stresses = g_new0(struct stress, mesh->facet_count);
    if (wall->problem->heat.on)
        wall->heats = g_new0(struct wall_heat, mesh->facet_count);
    if (wall->surface->averaged)
        wall->statistics = g_new0(struct wall_statistics, mesh->facet_count);
}

void wall_close(struct wall *wall)
{
    stress_fit_close(wall->fit);
    wall_mesh_release(wall->mesh);
    wall_mesh_release(wall->unmoved);
    g_free(wall->stresses);
    g_free(wall->heats);
    g_free(wall->statistics);
}

void wall_update(struct wall *wall, const struct exchange *exchanges, int64_t step)
{
    stress_fit_apply(wall->fit, exchanges, surface_modulation(wall->surface, (double)step), wall->stresses);
}

static double track_value(const struct wall *wall, enum wall_track track, int facet)
{
    const struct stress *stress = &wall->stresses[facet];
    switch (track) {
    case WALL_PRESSURE:
        return stress->pressure;
    case WALL_SHEAR:
        return vec_length(stress->shear);
    case WALL_Y_PLUS:
        /* Half a cell, over the viscous length. */
        return ldexp(0.5, -wall->mesh->facets[facet].level) * sqrt(vec_length(stress->shear)) * 3 /
               (wall->problem->tau - 0.5);
    case WALL_TEMPERATURE:
        return wall->heats ? wall->heats[facet].temperature : 0;
    case WALL_HEAT_FLUX:
        return wall->heats ? wall->heats[facet].flux : 0;
    default:
        return stress->shear.v[track - WALL_SHEAR_X];
    }
}

void wall_gather(struct wall *wall)
{
    double weight = 1.0 / ++wall->samples;
    for (int f = 0; f < wall->mesh->facet_count; f++)
        for (enum wall_track track = 0; track < WALL_TRACKS; track++) {
            struct wall_statistics *statistics = &wall->statistics[f];
            double deviation = track_value(wall, track, f) - statistics->means[track];
            statistics->means[track] += weight * deviation;
            if (track < WALL_SHEAR_X)
                statistics->squares[track] += (1 - weight) * deviation * deviation;
        }
}

/* Until the first sample, a mean is the present value. */
double wall_value(const struct wall *wall, struct field field, int facet)
{
    static const enum wall_track tracks[FIELD_BASE_COUNT] = {
        [FIELD_PRESSURE] = WALL_PRESSURE,       [FIELD_CP] = WALL_PRESSURE,
        [FIELD_WALL_SHEAR] = WALL_SHEAR,        [FIELD_Y_PLUS] = WALL_Y_PLUS,
        [FIELD_TEMPERATURE] = WALL_TEMPERATURE, [FIELD_HEAT_FLUX] = WALL_HEAT_FLUX};
    enum wall_track track = tracks[field.base];
    if (field.form == FORM_RMS)
        return wall->samples ? sqrt(wall->statistics[facet].squares[track] / wall->samples) : 0;
    double value = field.form == FORM_MEAN && wall->samples ? wall->statistics[facet].means[track]
                                                            : track_value(wall, track, facet);
    return value +
           (field.base == FIELD_PRESSURE ? problem_hydrostatic(wall->problem, wall->mesh->facets[facet].middle.v) : 0);
}

struct vec wall_shear_vector(const struct wall *wall, enum field_form form, int facet)
{
    return form == FORM_MEAN && wall->samples ? VEC(wall->statistics[facet].means + WALL_SHEAR_X)
                                              : wall->stresses[facet].shear;
}
