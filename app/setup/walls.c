/* The walls whose fields a case asks for, in [surface.NAME] and in pictures. */
#include "app/setup/stages.h"

#include "app/case/list.h"
#include "app/case/text.h"

static bool is_wall(const struct problem *problem, int index)
{
    const struct surface *surface = &problem->surfaces[index];
    return surface->kind == SURFACE_WALL && (surface->face < 0 || (surface->face < 2 * problem->grid.dimensions &&
                                                                   !problem->grid.periodic[surface->face / 2]));
}

bool walls_find(const struct setup *setup, const struct value *value, const char *name, int *index, struct error *error)
{
    const struct problem *problem = &setup->problem;
    struct suggestion suggestion = {.word = name};
    g_autoptr(GString) walls = g_string_new(NULL);
    g_autofree char *normal = g_utf8_normalize(name, -1, G_NORMALIZE_NFC);
    for (*index = problem->surface_count - 1; *index >= 0; --*index) {
        if (!is_wall(problem, *index))
            continue;
        if (g_ascii_strcasecmp(normal, problem->surfaces[*index].name) == 0)
            return true;
        if (*index >= FACE_COUNT)
            suggestion_consider(&suggestion, problem->surfaces[*index].name);
        g_string_append_printf(walls, "%s%s", walls->len ? ", " : "; the case has ", problem->surfaces[*index].name);
    }
    return value_fail(value, error, "there is no body or wall named \"%s\"%s", text_excerpt(name).text,
                      suggestion.best ? suggestion_text(&suggestion).text : text_excerpt(walls->str).text);
}

bool walls_choose(struct setup *setup, const struct image_settings *keys, struct image_request *image,
                  struct error *error)
{
    const struct problem *problem = &setup->problem;
    bool *chosen = g_new0(bool, problem->surface_count), any = false;
    g_ptr_array_add(setup->state->contexts, chosen);
    image->walls = chosen;
    g_auto(GStrv) names = list_words(keys->body.given ? keys->body.text : "");
    for (char **name = names; *name; name++) {
        int index = 0;
        if (!walls_find(setup, &keys->body, *name, &index, error))
            return false;
        any = chosen[index] = true;
    }
    for (int s = 0; s < problem->surface_count && !*names; s++)
        any |= chosen[s] = is_wall(problem, s) && (problem->surfaces[s].shape || !setup->state->body_count);
    return any || value_fail(&keys->view, error, "surface needs a body or a wall");
}

static void map(struct setup *setup, int index, struct field field)
{
    setup->state->surfaces[index].mapped = true;
    setup->state->surfaces[index].averaged |= field.form != FORM_INSTANT;
}

static void map_in_cells(struct setup *setup, const struct field *fields, int count)
{
    for (const struct field *field = fields; field < fields + count; field++)
        for (int s = 0; field->base == FIELD_WALL_SHEAR && s < setup->problem.surface_count; s++) {
            setup->problem.walls_in_cells = true;
            if (is_wall(&setup->problem, s))
                map(setup, s, *field);
        }
}

static bool check_cp(const struct setup *setup, const struct value *value, struct error *error)
{
    for (int i = 0; value->given && i < value->fields->count; i++)
        if (value->fields->items[i].base == FIELD_CP && setup->reference.velocity_estimated)
            return value_fail(value, error, "cp needs a velocity, and this flow sets its own; give reference.velocity");
    return true;
}

static struct field_list default_fields(const struct setup *setup)
{
    static const enum field_base bases[] = {FIELD_PRESSURE, FIELD_CP,          FIELD_WALL_SHEAR,
                                            FIELD_Y_PLUS,   FIELD_TEMPERATURE, FIELD_HEAT_FLUX};
    struct field_list list = {0};
    for (enum field_form form = FORM_INSTANT; form <= (setup->problem.means ? FORM_MEAN : FORM_INSTANT); form++)
        for (size_t i = 0; i < G_N_ELEMENTS(bases) - (setup->problem.heat.on ? 0 : 2); i++)
            if (bases[i] != FIELD_CP || !setup->reference.velocity_estimated)
                list.items[list.count++] = (struct field){bases[i], form};
    return list;
}

static bool settle_surface(struct setup *setup, const struct surface_settings *keys, struct surface_request *request,
                           struct error *error)
{
    if (!setup->state->survey[request->surface].sides)
        return heading_fail(&keys->heading, error, "has nothing to show: no fluid touches %s",
                            setup->problem.surfaces[request->surface].name);
    request->fields = keys->fields.given ? *keys->fields.fields : default_fields(setup);
    for (int i = 0; i < request->fields.count; i++)
        map(setup, request->surface, request->fields.items[i]);
    return check_cp(setup, &keys->fields, error);
}

/* The box round its walls, with room for streamlines where they pass outside. */
static void frame_image(const struct setup *setup, struct image_request *image)
{
    const struct problem *problem = &setup->problem;
    double ends[2][3] = {{-INFINITY, -INFINITY, -INFINITY}, {-INFINITY, -INFINITY, -INFINITY}}, size = 0;
    EACH_PATCH (patch, problem)
        EACH_COUNTED_CUT (cut, patch) {
            double point[3];
            problem_cut_point(patch, cut, point);
            nest_to_root(patch, point, point);
            for (int a = 0; a < 3 && image->walls[cut->surface]; a++) {
                ends[0][a] = fmax(ends[0][a], -point[a]);
                ends[1][a] = fmax(ends[1][a], point[a]);
            }
        }
    for (int s = 0; s < problem->surface_count; s++)
        for (int a = 0; a < 3 && image->walls[s] && problem->surfaces[s].motion.kind; a++) {
            const struct extent *swept = &setup->state->bodies[s - body_surface(setup, 0)].swept;
            bool roams = problem->surfaces[s].motion.kind == MOTION_FREE ||
                         (problem->grid.periodic[a] && (swept->min[a] < 0 || swept->max[a] > problem->grid.cells[a]));
            ends[0][a] = fmax(ends[0][a], roams ? 0 : -swept->min[a]);
            ends[1][a] = fmax(ends[1][a], roams ? problem->grid.cells[a] : swept->max[a]);
        }
    ranks_combine(problem->ranks, COMBINE_MAX, *ends, 6);
    for (int a = 0; a < 3; a++)
        size = fmax(size, ends[0][a] + ends[1][a]);
    if (!(size > 0))
        return;
    double min[3], max[3];
    for (int a = 0; a < 3; a++) {
        min[a] = fmax(-ends[0][a] - image->streamlines * size / 2, 0);
        max[a] = fmin(ends[1][a] + image->streamlines * size / 2, problem->grid.cells[a]);
    }
    int level = image->region.level = refine_picture_level(setup, image, min, max);
    double margin = image->streamlines ? 0 : 0.5;
    for (int a = 0; a < 3; a++) {
        image->region.first[a] = (int)fmax(floor(ldexp(min[a], level) - margin), 0);
        image->region.count[a] =
            (int)fmin(ceil(ldexp(max[a], level) + margin), problem->grid.cells[a] << level) - image->region.first[a];
    }
}

bool walls_settle(struct setup *setup, struct error *error)
{
    const struct settings *settings = &setup->state->settings;
    struct requests *requests = &setup->requests;
    setup->linings = linings_find(&setup->problem);
    g_ptr_array_add(setup->state->contexts, (void *)setup->linings);
    for (int i = 0; i < requests->surface_count; i++)
        if (!settle_surface(setup, settings_get(settings, SECTION_SURFACE, i), &requests->surfaces[i], error))
            return false;
    for (int i = 0; i < settings_count(settings, SECTION_IMAGE); i++) {
        const struct image_settings *keys = settings_get(settings, SECTION_IMAGE, i);
        struct image_request *image = &requests->images[i];
        if (!check_cp(setup, &keys->field, error))
            return false;
        map_in_cells(setup, &image->field, image->view != VIEW_SURFACE);
        for (int s = 0; image->walls && s < setup->problem.surface_count; s++)
            if (image->walls[s])
                map(setup, s, image->field);
        if (image->walls && !keys->region.given)
            frame_image(setup, image);
    }
    map_in_cells(setup, requests->vtk.fields.items, requests->vtk.fields.count);
    map_in_cells(setup, requests->array.fields.items, requests->array.fields.count);
    return true;
}
