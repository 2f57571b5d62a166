/* Openings on the ends of meshes. */
#include "app/setup/stages.h"

#include "app/case/text.h"
#include "kernels/shared.h"
#include "solver/geometry/ends.h"

enum { MOST_LISTED = 24, MOST_IN_A_MESSAGE = 6 };

/* The body that a boundary names, or -1. */
static int body_named(const struct setup *setup, int surface)
{
    const struct boundary_settings *keys = setup->state->conditions[surface].keys;
    return keys && keys->body.given ? bodies_find(setup, keys->body.text) : -1;
}

bool ends_lay_out(struct setup *setup, struct error *error)
{
    const struct setup_state *state = setup->state;
    const struct value *any = NULL;
    int drives = SHARED_DRIVES;
    for (int s = 0; s < setup->problem.surface_count; s++) {
        const struct boundary_settings *keys = state->conditions[s].keys;
        enum surface_kind kind = state->surfaces[s].kind;
        drives += kind == SURFACE_PRESSURE ? PRESSURE_DRIVES * state->has_modulated_pressure
                                           : kind == SURFACE_VELOCITY || state->conditions[s].modulation;
        if (!keys || !keys->body.given)
            continue;
        any = &keys->body;
        int body = body_named(setup, s);
        if (body < 0)
            return bodies_refuse_name(setup, any, error);
        const struct body_settings *named = state->bodies[body].settings;
        if (named->shape.choice != BODY_MESH || !named->invert.choice)
            return value_fail(any, error,
                              "only a mesh with the fluid inside has ends; [%s] needs shape = mesh and invert = yes",
                              named->heading.title);
    }
    return !any || drives <= MOST_SLANTED_DRIVES ||
           value_fail(any, error, "a case with openings on ends may have %d boundaries that vary in time at most",
                      MOST_SLANTED_DRIVES / PRESSURE_DRIVES - 1);
}

const GArray *setup_ends(const struct setup *setup, int surface)
{
    const struct shape *shape = setup->problem.surfaces[surface].shape;
    if (!shape || shape->kind != SHAPE_MESH || !shape->invert || !shape->dimensions)
        return NULL;
    struct body *body = &setup->state->bodies[surface - body_surface(setup, 0)];
    return body->ends = body->ends ? body->ends : ends_find(shape);
}

static double diameter_of(const struct setup *setup, const struct end *end)
{
    return setup->units.dimensions == 2 ? end->area : sqrt(4 * end->area / G_PI);
}

/* Fine enough to tell ends apart, and without the noise of a file's rounding. */
static char *place_of(const struct setup *setup, const struct end *end)
{
    double at[3], step = pow(10, floor(log10(setup->units.dx / 10)));
    units_to_user(&setup->units, end->center, at);
    GString *text = g_string_new(NULL);
    for (int a = 0; a < setup->units.dimensions; a++)
        g_string_append_printf(text, "%s%.8g", a ? ", " : "", round(at[a] / step) * step + 0.0);
    return g_string_free(text, FALSE);
}

char *setup_describe_ends(const struct setup *setup)
{
    GString *text = g_string_new(NULL);
    for (int s = 0; s < setup->problem.surface_count; s++) {
        const GArray *ends = setup_ends(setup, s);
        guint listed = 0;
        for (guint n = 0; ends && n < ends->len; n++) {
            const struct mesh_end *found = &g_array_index(ends, struct mesh_end, n);
            if (n >= MOST_LISTED && !found->surface)
                continue;
            g_autofree char *place = place_of(setup, &found->end);
            double across = diameter_of(setup, &found->end);
            g_string_append_printf(text, "end %-6u of %s, near = %s: %.3g across (%.3g cells), %s\n", n + 1,
                                   setup->problem.surfaces[s].name, place, across * setup->units.dx, across,
                                   found->surface ? setup->problem.surfaces[found->surface].name : "not opened");
            listed++;
        }
        if (ends && listed < ends->len)
            g_string_append_printf(text, "           and %u smaller ones\n", ends->len - listed);
    }
    return g_string_free(text, FALSE);
}

static bool refuse_with_ends(const struct setup *setup, const struct heading *heading, const GArray *ends,
                             const char *fault, struct error *error)
{
    g_autoptr(GString) places = g_string_new(NULL);
    for (guint n = 0; n < MIN(ends->len, MOST_IN_A_MESSAGE); n++) {
        g_autofree char *place = place_of(setup, &g_array_index(ends, struct mesh_end, n).end);
        g_string_append_printf(places, "%s(%s)", n ? ", " : "", place);
    }
    return heading_fail(heading, error, "%s; the body's ends are near %s%s", fault, places->str,
                        ends->len > MOST_IN_A_MESSAGE ? " and elsewhere" : "");
}

static bool pick_end(struct setup *setup, int surface, int body, struct error *error)
{
    const struct boundary_settings *keys = setup->state->conditions[surface].keys;
    const GArray *ends = setup_ends(setup, body_surface(setup, body));
    if (!ends->len)
        return value_fail(&keys->body, error,
                          "this mesh has no hole and no flat cap with a sharp rim; cut its ends off with a plane");
    if (!keys->near.given)
        return refuse_with_ends(setup, &keys->heading, ends, "needs \"near\"", error);
    double near[3], way[3], least = INFINITY;
    units_to_lattice(&setup->units, keys->near.numbers, near);
    struct mesh_end *nearest = &g_array_index(ends, struct mesh_end, 0);
    for (guint n = 0; n < ends->len; n++) {
        vector_between(near, g_array_index(ends, struct mesh_end, n).end.center, way);
        nearest = vector_length(way) < least ? &g_array_index(ends, struct mesh_end, n) : nearest;
        least = fmin(least, vector_length(way));
    }
    if (nearest->surface) {
        g_autofree char *fault = g_strdup_printf("is nearest to the same end as [boundary.%s]",
                                                 setup->problem.surfaces[nearest->surface].name);
        return refuse_with_ends(setup, &keys->heading, ends, fault, error);
    }
    g_autofree char *place = place_of(setup, &nearest->end);
    if (least > 2 * diameter_of(setup, &nearest->end))
        setup_warn(setup, "the nearest end to boundary.%s.near is %.3g away, at (%s); check the point's unit",
                   keys->heading.name, least * setup->units.dx, place);
    nearest->surface = surface;
    setup->state->surfaces[surface].end = &nearest->end;
    return true;
}

bool ends_attach(struct setup *setup, struct error *error)
{
    for (int body = 0; body < setup->state->body_count; body++) {
        struct body *own = &setup->state->bodies[body];
        bool any = false;
        for (int s = FACE_COUNT; s < body_surface(setup, 0); s++) {
            if (body_named(setup, s) != body)
                continue;
            any = true;
            if (!pick_end(setup, s, body, error))
                return false;
        }
        if (any)
            ends_open(own->ends, &own->shape, &own->mesh);
    }
    return true;
}
