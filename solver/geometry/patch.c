#include "solver/geometry/patch.h"

#include "solver/geometry/geometry.h"
#include "solver/geometry/shape.h"
#include "solver/model/partition.h"

/* One of the root's functions, as a patch calls it. */
struct translation {
    const struct problem *patch;
    struct function function;
    double factor;
    void *(*copy)(void *context); /* of a shape's formula */
};

static void *keep(const struct problem *patch, const void *bytes, size_t size)
{
    void *kept = g_memdup2(bytes, size);
    g_ptr_array_add(patch->nest.owned, kept);
    return kept;
}

static double call_in_space(void *context, const double at[3])
{
    const struct translation *translation = context;
    double in_root[3];
    nest_to_root(translation->patch, at, in_root);
    return translation->factor * function_at(&translation->function, in_root);
}

static double call_in_time(void *context, const double at[3])
{
    const struct translation *translation = context;
    return translation->factor *
           function_at(&translation->function, (double[3]){*at * nest_size(translation->patch, 1)});
}

static void translate(const struct problem *patch, struct function *function,
                      double (*call)(void *context, const double at[3]), double factor)
{
    struct translation translation = {patch, *function, factor};
    *function = function->call ? (struct function){call, keep(patch, &translation, sizeof translation)}
                               : (struct function){.constant = factor * function->constant};
}

static void *copy_translation(void *context)
{
    struct translation copy = *(const struct translation *)context;
    copy.function.context = copy.copy(copy.function.context);
    return keep(copy.patch, &copy, sizeof copy);
}

const struct shape *patch_shape(const struct problem *patch, const struct shape *given)
{
    struct shape shape = *given;
    double *points[] = {shape.center, shape.min, shape.max, shape.at, shape.offset, shape.pivot};
    double *lengths[] = {&shape.radius, &shape.length, &shape.chord, &shape.scale};
    for (size_t n = 0; n < G_N_ELEMENTS(points); n++)
        nest_from_root(patch, points[n], points[n]);
    for (size_t n = 0; n < G_N_ELEMENTS(lengths); n++)
        *lengths[n] *= nest_size(patch, -1);
    translate(patch, &shape.inside, call_in_space, 1);
    if (given->copy_inside) {
        ((struct translation *)shape.inside.context)->copy = given->copy_inside;
        shape.copy_inside = copy_translation;
    }
    shape_prepare(&shape, patch->grid.dimensions);
    return keep(patch, &shape, sizeof shape);
}

static const struct end *end_on(const struct problem *patch, const struct end *given)
{
    struct end end = *given;
    double scale = nest_size(patch, -1);
    nest_from_root(patch, given->center, end.center);
    end.area /= nest_area(patch);
    end.outline = g_array_copy(given->outline);
    for (int k = 0; k < 2; k++) {
        end.low[k] *= scale;
        end.high[k] *= scale;
        for (guint n = 0; n < end.outline->len; n++) {
            g_array_index(end.outline, struct end_edge, n).from[k] *= scale;
            g_array_index(end.outline, struct end_edge, n).to[k] *= scale;
        }
    }
    return keep(patch, &end, sizeof end);
}

/* A patch owns its surfaces. */
static struct surface *surfaces_of(const struct problem *patch)
{
    return (struct surface *)patch->surfaces;
}

/* Whether a mesh with holes is a solid can be told only from the whole of it. */
static void inherit_filling(const struct problem *patch, int index)
{
    const struct problem *root = patch->nest.root, *judge = root;
    struct shape *shape = (struct shape *)patch->surfaces[index].shape;
    if (shape->kind != SHAPE_MESH || shape->filling != FILLING_BY_HOLES)
        return;
    double min[3], max[3];
    shape_bounds(root->surfaces[index].shape, min, max);
    for (const struct problem *earlier = root; earlier != patch; earlier = earlier->nest.next)
        judge = nest_holds(earlier, min, max) ? earlier : judge;
    if (!nest_holds(patch, min, max))
        shape->filling = judge->geometry.areas[index].unfilled > 0 ? FILLING_NONE : FILLING_SOLID;
}

void patch_place_shapes(struct problem *patch)
{
    for (int s = FACE_COUNT; s < patch->surface_count; s++) {
        const struct surface *given = &patch->nest.root->surfaces[s];
        surfaces_of(patch)[s].end = given->end ? end_on(patch, given->end) : NULL;
        surfaces_of(patch)[s].shape = given->shape ? patch_shape(patch, given->shape) : NULL;
        if (given->shape)
            inherit_filling(patch, s);
    }
}

/* To the geometry an interface is a slip face, which cuts no link. Flow rates and resistances stay the root's. */
static struct surface surface_on(const struct problem *patch, struct surface surface, const struct surface *before)
{
    if (surface.face >= 0 && nest_is_interface(patch, surface.face))
        return (struct surface){surface.name, SURFACE_SLIP, surface.face};
    if (patch->geometry.areas) {
        surface.shape = before->shape;
        surface.end = before->end;
    }
    nest_from_root(patch, surface.min, surface.min);
    nest_from_root(patch, surface.max, surface.max);
    nest_from_root(patch, surface.pivot, surface.pivot);
    surface.roughness *= nest_size(patch, -1);
    surface.conductor.power /= nest_area(patch);
    for (int a = 0; a < 3; a++) {
        translate(patch, &surface.velocity[a], call_in_space, 1);
        translate(patch, &surface.motion.displacement[a], call_in_time, nest_size(patch, -1));
        translate(patch, &surface.motion.angle[a], call_in_time, 1);
        surface.motion.spin[a] *= nest_size(patch, 1);
    }
    translate(patch, &surface.pressure, call_in_space, 1);
    translate(patch, &surface.swing, call_in_space, 1);
    translate(patch, &surface.modulation, call_in_time, 1);
    translate(patch, &surface.rise, call_in_time, 1);
    return surface;
}

static struct grid grid_of(const struct problem *patch, const struct box *cells)
{
    struct grid grid = patch->nest.root->grid;
    for (int face = 0; face < 2 * grid.dimensions; face++) {
        grid.cells[face / 2] = box_side(cells, face / 2);
        grid.periodic[face / 2] &= !nest_is_interface(patch, face);
        grid.mirror[face] |= nest_is_interface(patch, face);
    }
    return grid;
}

static void derive_fluid(struct problem *patch)
{
    double size = nest_size(patch, 1);
    struct rheology *law = &patch->rheology;
    patch->tau = 0.5 + (patch->tau - 0.5) / size;
    *law = (struct rheology){law->on,          law->limit / size, law->yield, law->consistency * pow(size, -law->index),
                             law->knee * size, law->index};
    for (int a = 0; a < 3; a++) {
        patch->acceleration[a] *= size;
        patch->gravity[a] *= size;
        translate(patch, &patch->inputs.force[a], call_in_space, size);
        translate(patch, &patch->inputs.drag[a], call_in_space, size);
        translate(patch, &patch->inputs.inertial_drag[a], call_in_space, size);
        translate(patch, &patch->initial_velocity[a], call_in_space, 1);
    }
    translate(patch, &patch->initial_pressure, call_in_space, 1);
    translate(patch, &patch->gauge, call_in_time, 1);
    nest_from_root(patch, patch->datum, patch->datum);
    struct box inputs = box_refined(patch->inputs.box, patch->nest.level, patch->grid.dimensions);
    struct box cells = box_of_grid(&patch->grid);
    patch->inputs.box = box_overlap(box_shifted(inputs, patch->nest.origin, -1), &cells);
}

static void derive_scalars(struct problem *patch)
{
    double size = nest_size(patch, 1);
    struct scalar *scalars = keep(patch, patch->scalars, patch->scalar_count * sizeof *scalars);
    for (struct scalar *scalar = scalars; scalar < scalars + patch->scalar_count; scalar++) {
        struct scalar_boundary *boundaries = keep(patch, scalar->boundaries, patch->surface_count * sizeof *boundaries);
        for (int s = 0; s < patch->surface_count; s++)
            translate(patch, &boundaries[s].given, call_in_space, 1);
        scalar->boundaries = boundaries;
        scalar->diffusivity /= size;
        scalar->decay *= size;
        translate(patch, &scalar->initial, call_in_space, 1);
        translate(patch, &scalar->source, call_in_space, size);
    }
    patch->scalars = scalars;
    patch->scalar_period <<= patch->nest.level;
    patch->heat.settling_period <<= patch->nest.level;
    patch->heat.held_until = (int64_t)fmin((double)patch->heat.held_until / size, 0x1p62);
    for (int a = 0; a < 3; a++)
        patch->heat.buoyancy[a] *= size;
}

/* Eddies at the start are the root's alone, and soon drift in. */
static void derive(struct problem *patch)
{
    const struct problem *root = patch->nest.root, before = *patch;
    *patch = *root;
    patch->nest = before.nest;
    patch->grid = before.grid;
    patch->geometry = before.geometry;
    patch->surfaces = before.surfaces;
    patch->share = before.geometry.areas ? before.share
                                         : partition_part(box_of_grid(&patch->grid), ranks_index(root->ranks),
                                                          ranks_count(root->ranks), NULL);
    patch->disturbance = patch->stirring = 0;
    derive_fluid(patch);
    derive_scalars(patch);
    for (int s = 0; s < root->surface_count; s++)
        surfaces_of(patch)[s] = surface_on(patch, root->surfaces[s], &before.surfaces[s]);
    double(*probes)[3] = keep(patch, root->probes, root->probe_count * sizeof *root->probes);
    for (int p = 0; p < root->probe_count; p++)
        nest_from_root(patch, probes[p], probes[p]);
    patch->probes = (const double(*)[3])probes;
}

void patches_derive(struct problem *root)
{
    for (struct problem *patch = root->nest.next; patch; patch = patch->nest.next)
        derive(patch);
}

static struct nest nest_of(const struct problem *root, struct nested_box own, const GArray *boxes)
{
    struct nest nest = {root, .level = own.level, own.box, .covers = g_array_new(false, false, sizeof(struct box)),
                        .owned = g_ptr_array_new_with_free_func(g_free)};
    for (guint n = 0; n < boxes->len; n++) {
        const struct nested_box *finer = &g_array_index(boxes, struct nested_box, n);
        struct box cover = box_overlap(box_refined(finer->box, -1, root->grid.dimensions), &own.box);
        if (finer->level == own.level + 1 && box_count(&cover))
            g_array_append_val(nest.covers, cover);
    }
    return nest;
}

void patches_open(struct problem *root, const GArray *boxes)
{
    if (!boxes->len)
        return;
    root->nest = nest_of(root, (struct nested_box){0, box_of_grid(&root->grid)}, boxes);
    struct problem *last = root;
    for (guint n = 0; n < boxes->len; n++) {
        struct nested_box own = g_array_index(boxes, struct nested_box, n);
        struct box whole = nest_level_box(root, own.level);
        struct box cells = box_overlap(box_grown(own.box, 2 * nest_period(&root->grid), root->grid.dimensions), &whole);
        struct problem *patch = last->nest.next = g_new0(struct problem, 1);
        patch->nest = nest_of(root, own, boxes);
        memcpy(patch->nest.origin, cells.low, sizeof cells.low);
        patch->grid = grid_of(patch, &cells);
        patch->surfaces = keep(patch, root->surfaces, root->surface_count * sizeof *root->surfaces);
        last = patch;
    }
    patches_derive(root);
}

void patches_close(struct problem *root)
{
    for (struct problem *patch = root->nest.root ? root : NULL, *next; patch; patch = next) {
        next = patch->nest.next;
        for (int s = 0; patch != root && s < patch->surface_count; s++)
            if (patch->surfaces[s].end && patch->surfaces[s].end != root->surfaces[s].end)
                g_array_unref(patch->surfaces[s].end->outline);
        g_array_unref(patch->nest.covers);
        g_ptr_array_unref(patch->nest.owned);
        if (patch == root)
            continue;
        geometry_free(&patch->geometry);
        g_free(patch);
    }
    root->nest = (struct nest){0};
}
