/* The files of bodies. */
#include "app/setup/stages.h"

#include "app/input/airfoil.h"
#include "app/input/mask.h"
#include "app/input/mesh.h"
#include "app/input/voxels.h"

#include <string.h>

static double call_rule(void *formula, const double at[3])
{
    return formula_at(formula, at);
}

static bool read_voxels(struct setup *setup, struct body *body, struct error *error)
{
    const struct body_settings *keys = body->settings;
    int counts[3] = {0, 1, 1};
    for (int a = 0; a < keys->counts.count; a++)
        counts[a] = MAX(1, (int)keys->counts.numbers[a]);
    struct function rule = {call_rule, keys->solid.formulas[0]};
    struct scan *scan = scan_open(keys->solid.given ? &rule : NULL);
    bool ok = voxels_read(keys->file.text, counts, scan, error);
    int distinct = scan_close(scan, &body->voxels, &body->values);
    const int *found = body->voxels.counts;
    if (ok && keys->counts.given && memcmp(counts, found, sizeof counts) != 0)
        return error_set(error, ERROR_INPUT,
                         "%s has %d x %d x %d voxels, which is not what counts says; remove that key", keys->file.text,
                         found[0], found[1], found[2]);
    if (ok && distinct > 2 && !keys->solid.given)
        setup_warn(setup, "body %s has %s; set solid to say which are, as in \"1, 3\" or \"v > 128\"",
                   keys->heading.name, body->values);
    return ok;
}

bool files_read(struct setup *setup, struct body *body, struct error *error)
{
    const struct value *file = &body->settings->file;
    int shape = body->settings->shape.choice;
    if (!file->given || body->mesh.triangles || body->voxels.solid || body->outline.points)
        return true;
    bool ok = shape == BODY_MESH      ? mesh_read(file->text, &body->mesh, error)
              : shape == BODY_AIRFOIL ? airfoil_read(file->text, &body->outline, error)
              : shape == BODY_IMAGE   ? mask_read_png(file->text, &body->voxels, error)
                                      : read_voxels(setup, body, error);
    return ok || value_blame(file, error);
}

char *setup_describe_values(const struct setup *setup)
{
    GString *text = g_string_new(NULL);
    for (const struct body *body = setup->state->bodies; body < setup->state->bodies + setup->state->body_count; body++)
        if (body->values)
            g_string_append_printf(text, "voxels     of %s: %s\n", body->settings->heading.name, body->values);
    return g_string_free(text, FALSE);
}

void body_clear(struct body *body)
{
    distance_field_close(body->field);
    for (int a = 0; a < body->sliding.count; a++)
        formula_free(body->sliding.formulas[a]);
    g_clear_pointer(&body->ends, g_array_unref);
    g_clear_pointer(&body->values, g_free);
    g_clear_pointer(&body->outline.points, g_free);
    mesh_free(&body->mesh);
    mask_free(&body->voxels);
}
