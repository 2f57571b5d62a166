/* From [refine.NAME] to the patches of the problem. */
#include "app/setup/stages.h"

#include "app/case/limits.h"
#include "app/case/list.h"
#include "app/case/refine_options.h"
#include "solver/geometry/patch.h"

static void clear_refinement(void *refinement)
{
    g_array_unref(((struct refinement *)refinement)->pieces);
}

static bool find_level(const struct setup *setup, const struct refine_settings *keys, int *level, struct error *error)
{
    const struct value *given = keys->levels.given ? &keys->levels : &keys->spacing;
    if (!given->given)
        return heading_fail(&keys->heading, error, "needs \"spacing\", the largest side that its cells may have");
    double halvings = keys->levels.given ? given->number : fmax(ceil(log2(setup->units.dx / given->number) - 1e-6), 0);
    if (halvings > FINEST_LEVEL)
        return value_fail(given, error,
                          "the domain's cells of %g would have to be halved %.0f times, and the limit is %d",
                          setup->units.dx, halvings, FINEST_LEVEL);
    *level = (int)halvings;
    return ldexp(domain_longest_side(setup) / setup->units.dx, *level) <= LIMIT_AXIS_CELLS ||
           value_fail(given, error, "the box would be over %d of these cells long", LIMIT_AXIS_CELLS);
}

static bool add_box(const struct setup *setup, const struct refine_settings *keys, int level, GArray *refinements,
                    struct error *error)
{
    if (keys->around.given)
        return value_fail(&keys->around, error, "stands instead of min and max; use a section for each");
    if (!keys->min.given || !keys->max.given)
        return heading_fail(&keys->heading, error, "needs both \"min\" and \"max\"");
    struct extent box;
    units_to_lattice(&setup->units, keys->min.numbers, box.min);
    units_to_lattice(&setup->units, keys->max.numbers, box.max);
    for (int a = 0; a < setup->units.dimensions; a++) {
        double origin = setup->units.origin[a], cells = setup->problem.grid.cells[a];
        if (!(box.min[a] < box.max[a]))
            return value_fail(&keys->max, error, "min must lie below max, and along %s it does not", axis_names[a]);
        if (box.max[a] <= 0 || box.min[a] >= cells)
            return heading_fail(&keys->heading, error, "lies outside the domain, which spans %g to %g along %s", origin,
                                origin + domain_side(setup, a), axis_names[a]);
        box.min[a] = fmax(box.min[a], 0);
        box.max[a] = fmin(box.max[a], cells);
    }
    struct refinement refinement = {level, g_array_new(false, false, sizeof box)};
    g_array_append_val(refinement.pieces, box);
    g_array_append_val(refinements, refinement);
    return true;
}

static bool add_bodies(struct setup *setup, const struct refine_settings *keys, int level, GArray *refinements,
                       struct error *error)
{
    if (!keys->around.given && bodies_find(setup, keys->heading.name) < 0)
        return heading_fail(&keys->heading, error, "needs \"around\" with a body, or \"min\" and \"max\"");
    struct value name = keys->around;
    g_auto(GStrv) names = list_words(name.given ? name.text : keys->heading.name);
    for (char **word = names; (name.text = *word); word++) {
        int index = bodies_find(setup, name.text);
        if (index < 0)
            return bodies_refuse_name(setup, &name, error);
        struct body *body = &setup->state->bodies[index];
        /* The body is built again with the others, and its notes come then. */
        guint notes = setup->notes->len;
        if (!bodies_build_shape(setup, body, error))
            return false;
        g_ptr_array_set_size(setup->notes, (int)notes);
        bool conducts = body->settings->material.given || body->settings->conductivity.given;
        bool moves = setup->problem.surfaces[body_surface(setup, index)].motion.kind;
        struct shape swept = {SHAPE_BOX};
        if (moves) {
            struct path path = motions_path(setup, index);
            double room = ldexp(motions_room(&setup->problem), -level);
            for (int a = 0; a < 3; a++) {
                swept.min[a] = path.swept.min[a] - room;
                swept.max[a] = path.swept.max[a] + room;
            }
            shape_prepare(&swept, setup->units.dimensions);
        }
        struct refinement refinement =
            nesting_around(moves ? &swept : &body->shape, &setup->problem.grid, level, conducts || moves);
        g_array_append_val(refinements, refinement);
    }
    return *names || value_fail(&keys->around, error, "names no body");
}

/* Opposite the inlets, and the way that a force drives the fluid round a periodic axis. */
static unsigned faces_downstream(const struct setup *setup)
{
    const struct fluid_settings *fluid = setup->state->settings.fluid;
    unsigned faces = 0;
    for (int s = 0; s < setup->problem.surface_count; s++)
        if (setup->state->conditions[s].is_inlet && setup->problem.surfaces[s].face >= 0)
            faces |= 1U << (setup->problem.surfaces[s].face ^ 1);
    for (int a = 0; a < setup->units.dimensions; a++) {
        double drive = fluid->acceleration.numbers[a] + fluid->bulk_velocity.numbers[a];
        faces |= (unsigned)(setup->problem.grid.periodic[a] && drive != 0) << (2 * a + (drive > 0));
    }
    return faces;
}

static bool check_company(const struct setup *setup, const struct heading *heading, struct error *error)
{
    return !setup->problem.permeameter.on ||
           heading_fail(heading, error, "cannot be combined with [permeability]; give the whole domain finer cells");
}

bool refine_lay_out(struct setup *setup, struct error *error)
{
    const struct settings *settings = &setup->state->settings;
    g_autoptr(GArray) refinements = g_array_new(false, false, sizeof(struct refinement));
    g_array_set_clear_func(refinements, clear_refinement);
    for (int i = 0; i < settings_count(settings, SECTION_REFINE); i++) {
        const struct refine_settings *keys = settings_get(settings, SECTION_REFINE, i);
        int level = 0;
        if (!find_level(setup, keys, &level, error) || (level && !check_company(setup, &keys->heading, error)) ||
            !(keys->min.given || keys->max.given ? add_box(setup, keys, level, refinements, error)
                                                 : add_bodies(setup, keys, level, refinements, error)))
            return false;
        if (!level && keys->spacing.given)
            setup_note(setup, "[%s] changes nothing, as the domain's cells are only %.4g across", keys->heading.title,
                       setup->units.dx);
    }
    g_autoptr(GArray) boxes =
        nesting_find(&setup->problem.grid, (void *)refinements->data, (int)refinements->len, faces_downstream(setup));
    for (guint n = 0; n < boxes->len; n++) {
        const struct nested_box *nested = &g_array_index(boxes, struct nested_box, n);
        double cells = (double)box_side(&nested->box, 0) * box_side(&nested->box, 1) * box_side(&nested->box, 2);
        if (cells > (double)LIMIT_CELLS)
            return error_set(error, ERROR_INPUT,
                             "%s [refine] makes %.4g cells on level %d, and the limit is %" G_GINT64_FORMAT,
                             settings->where, cells, nested->level, LIMIT_CELLS);
    }
    patches_open(&setup->problem, boxes);
    return true;
}

int refine_picture_level(const struct setup *setup, const struct image_request *image, const double min[3],
                         const double max[3])
{
    enum { USUAL_PIXELS = 1200, MOST_VOXELS = 1 << 24 };
    const struct problem *root = &setup->problem;
    double longest = 0, volume = 1;
    for (int a = 0; a < root->grid.dimensions; a++) {
        longest = fmax(longest, max[a] - min[a]);
        volume *= max[a] - min[a];
    }
    int level = 0;
    EACH_PATCH (patch, root->nest.next) {
        bool shown = ldexp(longest, patch->nest.level - 1) < MAX(image->width, USUAL_PIXELS) &&
                     (image->view == VIEW_SLICE || ldexp(volume, 3 * patch->nest.level) <= MOST_VOXELS);
        for (int a = 0; a < root->grid.dimensions; a++)
            shown &= patch->nest.box.low[a] <= ldexp(max[a], patch->nest.level) &&
                     patch->nest.box.high[a] >= ldexp(min[a], patch->nest.level);
        level = shown ? patch->nest.level : level;
    }
    return level;
}
