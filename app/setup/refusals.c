/* Geometry that the lattice can run, but not to a right answer. */
#include "app/setup/stages.h"

#include "solver/geometry/crossflow.h"
#include "solver/geometry/narrows.h"

/* Across a gap: enough for its flow to be within a few percent. */
enum { ENOUGH_CELLS = 6 };

static bool check_passages(const struct setup *setup, struct error *error)
{
    unsigned driven = 0;
    for (int a = 0; a < setup->units.dimensions; a++)
        driven |= (unsigned)(setup->problem.acceleration[a] != 0) << a;
    struct narrows narrows;
    if (!narrows_find(&setup->problem, driven, &narrows))
        return true;
    double cell = nest_size(nest_patch_at(&setup->problem, narrows.at), 1), cells = narrows.width / cell;
    if (cells >= NARROWEST_PASSAGE && cell < 1)
        return true;
    const struct surface *surface = &setup->problem.surfaces[narrows.surface];
    g_autofree char *place = units_place_text(&setup->units, narrows.at);
    g_autofree char *path = surface_is_opening(surface) ? g_strdup_printf("through %s", surface->name)
                                                        : g_strdup_printf("along %s", axis_names[surface->face / 2]);
    g_autofree char *finer = remedy_finer(setup, ENOUGH_CELLS / fmax(cells, 1e-3));
    return error_set(error, ERROR_INPUT,
                     "%s the only path %s narrows to %.2g near %s, which is %.2g of a cell; a gap needs %d cells to "
                     "carry anything like its true flow, so %s",
                     setup->state->settings.where, path, narrows.width * setup->units.dx, place, cells,
                     NARROWEST_PASSAGE, finer ? finer : "widen it, or simulate only the part around it");
}

static bool check_sliding(const struct setup *setup, int body, struct error *error)
{
    double at[3];
    const struct problem *holder = setup->state->survey[body_surface(setup, body)].holder;
    if (setup->state->bodies[body].sliding.given || !crossflow_find(holder, body_surface(setup, body), at))
        return true;
    nest_to_root(holder, at, at);
    g_autofree char *place = units_place_text(&setup->units, at);
    return value_fail(&setup->state->bodies[body].settings->velocity, error,
                      "this moves the surface across itself, most of all near %s, but the body stays in place and "
                      "can only slide along itself. To move it as a whole, give spin or displacement instead",
                      place);
}

bool refusals_check(const struct setup *setup, struct error *error)
{
    for (int body = 0; body < setup->state->body_count; body++)
        if (!check_sliding(setup, body, error))
            return false;
    return check_passages(setup, error);
}
