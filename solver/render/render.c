#include "solver/render/render.h"

#include "solver/opencl/program.h"
#include "solver/render/body_points.h"

#include <math.h>

/* A brick is BRICK^3 voxels of the field; distances to bodies are known up to REACH voxels. */
enum { BRICK = 4, REACH = 4, MOST_FIELD_VOXELS = 1 << 27, MOST_BODY_VOXELS = 1 << 24, SLAB_VOXELS = 1 << 21 };
/* Work-items in one launch, so that none runs for long. */
enum { BAND_ITEMS = 1 << 20 };

enum kernel { MAGNITUDE, SIGN_BODY, SPLAT_BODY, CLEAR_WALLS, CLEAR_INLETS, SUM_BRICKS, CAST, REFINE, KERNEL_COUNT };

struct renderer {
    const struct device *device;
    cl_program program;
    cl_kernel kernels[KERNEL_COUNT];
};

/* Samples of a box of cells. The kernels take the first three members. */
struct volume {
    cl_mem values;
    cl_float4 place; /* where voxel 0 lies from the corner of the sight's box, and 1 / stride */
    cl_int4 count;
    struct extract extract;
};

/* One picture in the making. */
struct drawing {
    struct renderer *renderer;
    const struct isosurface *surface;
    const struct sight *sight;
    struct volume field, color, body, bricks;
    cl_int hollow;
    cl_mem points, slab, samples, depths, colors, cover;
    struct error *error;
};

#define VOLUME_ARGUMENTS(volume) ARGUMENT((volume).values), ARGUMENT((volume).place), ARGUMENT((volume).count)

struct renderer *renderer_open(const struct device *device)
{
    struct renderer *renderer = g_new0(struct renderer, 1);
    renderer->device = device;
    return renderer;
}

void renderer_close(struct renderer *renderer)
{
    if (!renderer)
        return;
    for (int i = 0; i < KERNEL_COUNT; i++)
        g_clear_pointer(&renderer->kernels[i], clReleaseKernel);
    g_clear_pointer(&renderer->program, clReleaseProgram);
    g_free(renderer);
}

static bool build(struct renderer *renderer, struct error *error)
{
    static const char *const names[KERNEL_COUNT] = {"magnitude",    "sign_body",  "splat_body", "clear_walls",
                                                    "clear_inlets", "sum_bricks", "cast",       "refine"};
    if (renderer->program)
        return true;
    g_autofree char *source = g_strdup_printf("#define BRICK %d\n#define REACH %d\n%s%s", BRICK, REACH,
                                              kernel_file("render/volume.cl"), kernel_file("render/cast.cl"));
    cl_int status = CL_SUCCESS;
    if (!program_build(renderer->device, source, &renderer->program, error))
        return false;
    for (int i = 0; i < KERNEL_COUNT && status == CL_SUCCESS; i++)
        renderer->kernels[i] = clCreateKernel(renderer->program, names[i], &status);
    return device_check(status, "creating the ray caster's kernels", error);
}

static bool allocate(struct drawing *drawing, cl_mem *buffer, size_t bytes, void *contents)
{
    cl_int status;
    *buffer = clCreateBuffer(drawing->renderer->device->context, contents ? CL_MEM_COPY_HOST_PTR : 0, MAX(bytes, 4),
                             contents, &status);
    return device_check(status, "allocating memory for a 3D view", drawing->error);
}

/* Runs a kernel whose first two arguments are the range of items in this launch. */
static bool launch(struct drawing *drawing, enum kernel which, size_t items, const struct argument *arguments,
                   int count)
{
    const struct device *device = drawing->renderer->device;
    cl_kernel kernel = drawing->renderer->kernels[which];
    size_t group = program_group_size(device, kernel, 64);
    bool ok = program_bind(kernel, 2, arguments, count, drawing->error);
    for (cl_int first = 0; ok && (size_t)first < items; first += BAND_ITEMS) {
        cl_int end = (cl_int)MIN(items, (size_t)first + BAND_ITEMS);
        ok = program_bind(kernel, 0, (struct argument[]){ARGUMENT(first), ARGUMENT(end)}, 2, drawing->error) &&
             program_launch(device, kernel, (size_t[]){(end - first + group - 1) / group, 1, 1},
                            (size_t[]){group, 1, 1}, drawing->error);
    }
    return ok;
}

static size_t voxels_of(const struct volume *volume)
{
    return (size_t)volume->count.s[0] * volume->count.s[1] * volume->count.s[2];
}

/* The finest samples of a box, from a stride on, that keep to a number of voxels. */
static struct volume volume_of(const struct sight *sight, struct field field, const int first[3], const int count[3],
                               int stride, size_t most)
{
    for (;; stride++) {
        struct volume volume = {.place.s[3] = 1.0f / (float)stride,
                                .extract = {.field = field, .scale = 1, .level = sight->level}};
        for (int a = 0; a < 3; a++) {
            volume.count.s[a] = volume.extract.count[a] = (count[a] + stride - 1) / stride;
            volume.extract.first[a] = first[a] + MAX(count[a] - 1, 0) % stride / 2;
            volume.extract.stride[a] = stride;
            volume.place.s[a] = (float)(volume.extract.first[a] - sight->first[a]) + 0.5f;
        }
        if (voxels_of(&volume) <= most)
            return volume;
    }
}

/* The field takes at most a third of the memory that the simulation leaves. */
static size_t voxel_budget(const struct drawing *drawing)
{
    const struct device_info *info = &drawing->renderer->device->info;
    double spare = (double)info->memory - (double)simulation_device_bytes(drawing->surface->simulation);
    return (size_t)CLAMP(fmin(spare / 3, (double)info->max_buffer) / sizeof(float), 1 << 18, MOST_FIELD_VOXELS);
}

static bool extract(struct drawing *drawing, const struct extract *request, cl_mem values)
{
    return simulation_extract(drawing->surface->simulation, drawing->surface->slot, request, values, drawing->error);
}

static bool fill(struct drawing *drawing, struct volume *volume)
{
    return allocate(drawing, &volume->values, voxels_of(volume) * sizeof(float), NULL) &&
           (voxels_of(volume) == 0 || extract(drawing, &volume->extract, volume->values));
}

/* A vector passes through a slab of a few planes. */
static bool fill_magnitude(struct drawing *drawing, cl_float scale, cl_float offset)
{
    struct volume *field = &drawing->field;
    int plane = field->count.s[0] * field->count.s[1], planes = MAX(SLAB_VOXELS / plane, 1);
    bool ok = allocate(drawing, &field->values, voxels_of(field) * sizeof(float), NULL) &&
              allocate(drawing, &drawing->slab, 3 * sizeof(float) * plane * planes, NULL);
    for (int z = 0; ok && z < field->count.s[2]; z += planes) {
        struct extract part = field->extract;
        part.first[2] += z * part.stride[2];
        part.count[2] = MIN(planes, part.count[2] - z);
        cl_int start = z * plane;
        struct argument arguments[] = {ARGUMENT(drawing->slab), ARGUMENT(field->values), ARGUMENT(start),
                                       ARGUMENT(scale), ARGUMENT(offset)};
        ok = extract(drawing, &part, drawing->slab) &&
             launch(drawing, MAGNITUDE, (size_t)plane * part.count[2], arguments, G_N_ELEMENTS(arguments));
    }
    return ok;
}

/* The field volume is positive inside the surface. */
static bool fill_fields(struct drawing *drawing)
{
    const struct isosurface *surface = drawing->surface;
    const struct sight *sight = drawing->sight;
    size_t budget = voxel_budget(drawing);
    drawing->field =
        volume_of(sight, surface->field, sight->first, sight->count, (int)fmax(1, 1 / sight->scale), budget);
    drawing->color =
        volume_of(sight, surface->color, sight->first, sight->count, drawing->field.extract.stride[0], budget / 8);
    drawing->color.extract.scale = surface->color_scale;
    if (!fill(drawing, &drawing->color))
        return false;
    double sign = surface->below ? -1 : 1;
    if (field_components(surface->field, 3) > 1)
        return fill_magnitude(drawing, (cl_float)sign, (cl_float)(-sign * surface->level));
    drawing->field.extract.scale = sign;
    drawing->field.extract.offset = -sign * surface->level;
    return fill(drawing, &drawing->field);
}

/* The body volume is the distance to the nearest cut in voxels, negative in solids. */
static bool fill_body(struct drawing *drawing)
{
    g_autoptr(GArray) moving =
        simulation_place_bodies(drawing->surface->simulation, drawing->surface->slot, drawing->error);
    if (!moving)
        return false;
    struct body_points body = body_points_find(drawing->surface->problem, moving, drawing->sight, 2 * REACH);
    g_autoptr(GArray) points = body.points;
    drawing->hollow = body.hollow;
    drawing->body = volume_of(drawing->sight, (struct field){.base = FIELD_SOLID}, body.first, body.count, 1,
                              MIN(MOST_BODY_VOXELS, voxel_budget(drawing)));
    if (drawing->body.extract.stride[0] > 1)
        body_points_thin(points);
    if (!fill(drawing, &drawing->body) ||
        !allocate(drawing, &drawing->points, points->len * sizeof(cl_float4), points->len ? points->data : NULL))
        return false;
    struct argument arguments[] = {VOLUME_ARGUMENTS(drawing->body), ARGUMENT(drawing->points)};
    return launch(drawing, SIGN_BODY, voxels_of(&drawing->body), arguments, 1) &&
           launch(drawing, SPLAT_BODY, points->len, arguments, G_N_ELEMENTS(arguments));
}

/* In the steep shear beside a wall, Q is a small difference of large numbers, and its noise would hide the body. */
static bool clear_walls(struct drawing *drawing)
{
    cl_float level = (cl_float)drawing->surface->level;
    if (drawing->surface->field.base != FIELD_Q || drawing->surface->below || voxels_of(&drawing->body) == 0)
        return true;
    struct argument arguments[] = {VOLUME_ARGUMENTS(drawing->field), VOLUME_ARGUMENTS(drawing->body), ARGUMENT(level)};
    return launch(drawing, CLEAR_WALLS, voxels_of(&drawing->field), arguments, G_N_ELEMENTS(arguments));
}

static cl_float4 vector_of(const double v[3], double w)
{
    return (cl_float4){{(float)v[0], (float)v[1], (float)v[2], (float)w}};
}

/* Where a tunnel's inlet meets its walls, the stream has to stop at once. That makes a frame of strong Q, which is no
 * vortex and would stand before the body. */
static bool clear_inlets(struct drawing *drawing)
{
    const struct isosurface *surface = drawing->surface;
    const struct problem *problem = surface->problem;
    cl_int inlets = 0, walls = 0;
    double low[3], high[3], narrowest = INFINITY;
    for (int face = 0; face < FACE_COUNT; face++) {
        int a = face / 2, cells = problem->grid.cells[a] << drawing->sight->level;
        bool is_wall = problem->surfaces[face].kind == SURFACE_WALL && !problem->grid.periodic[a];
        inlets |= (problem->surfaces[face].kind == SURFACE_VELOCITY) << face;
        walls |= is_wall << face;
        narrowest = is_wall ? fmin(narrowest, cells) : narrowest;
        high[a] = (low[a] = -drawing->sight->first[a]) + cells;
    }
    if (surface->field.base != FIELD_Q || surface->below || !inlets || !walls || voxels_of(&drawing->body) == 0)
        return true;
    cl_float level = (cl_float)surface->level, reach = (cl_float)(narrowest / 4);
    cl_float4 corners[2] = {vector_of(low, 0), vector_of(high, 0)};
    struct argument arguments[] = {VOLUME_ARGUMENTS(drawing->field),
                                   ARGUMENT(level),
                                   ARGUMENT(inlets),
                                   ARGUMENT(walls),
                                   ARGUMENT(corners[0]),
                                   ARGUMENT(corners[1]),
                                   ARGUMENT(reach)};
    return launch(drawing, CLEAR_INLETS, voxels_of(&drawing->field), arguments, G_N_ELEMENTS(arguments));
}

static bool fill_bricks(struct drawing *drawing)
{
    struct volume *bricks = &drawing->bricks;
    const struct volume *field = &drawing->field;
    for (int a = 0; a < 3; a++) {
        bricks->count.s[a] = (field->count.s[a] + BRICK - 1) / BRICK;
        bricks->place.s[a] = field->place.s[a] + BRICK / 2.0f / field->place.s[3];
    }
    bricks->place.s[3] = field->place.s[3] / BRICK;
    struct argument arguments[] = {VOLUME_ARGUMENTS(*bricks), VOLUME_ARGUMENTS(*field), VOLUME_ARGUMENTS(drawing->body),
                                   ARGUMENT(drawing->hollow)};
    return allocate(drawing, &bricks->values, voxels_of(bricks) * sizeof(float), NULL) &&
           launch(drawing, SUM_BRICKS, voxels_of(bricks), arguments, G_N_ELEMENTS(arguments));
}

static bool cast_rays(struct drawing *drawing)
{
    const struct sight *sight = drawing->sight;
    size_t pixels = (size_t)sight->pixels[0] * sight->pixels[1];
    cl_float4 size = vector_of((double[]){sight->count[0], sight->count[1], sight->count[2]}, 1 / sight->scale);
    cl_float4 right = vector_of(sight->right, 0), up = vector_of(sight->up, 0), sky = vector_of(sight->sky, 0);
    cl_int2 picture = {{sight->pixels[0], sight->pixels[1]}};
    struct argument arguments[] = {VOLUME_ARGUMENTS(drawing->bricks),
                                   VOLUME_ARGUMENTS(drawing->field),
                                   VOLUME_ARGUMENTS(drawing->body),
                                   VOLUME_ARGUMENTS(drawing->color),
                                   ARGUMENT(drawing->hollow),
                                   ARGUMENT(size),
                                   ARGUMENT(right),
                                   ARGUMENT(up),
                                   ARGUMENT(sky),
                                   ARGUMENT(picture),
                                   ARGUMENT(drawing->samples),
                                   ARGUMENT(drawing->colors),
                                   ARGUMENT(drawing->cover),
                                   ARGUMENT(drawing->depths)};
    int count = G_N_ELEMENTS(arguments);
    return allocate(drawing, &drawing->samples, pixels * sizeof(cl_float4), NULL) &&
           allocate(drawing, &drawing->depths, pixels * sizeof(float), NULL) &&
           allocate(drawing, &drawing->colors, pixels * sizeof(float), NULL) &&
           allocate(drawing, &drawing->cover, pixels * sizeof(uint32_t), NULL) &&
           launch(drawing, CAST, pixels, arguments, count - 3) && launch(drawing, REFINE, pixels, arguments, count);
}

static bool read_back(struct drawing *drawing, cl_mem buffer, void *pixels)
{
    size_t bytes = sizeof(float) * drawing->sight->pixels[0] * drawing->sight->pixels[1];
    return device_check(
        clEnqueueReadBuffer(drawing->renderer->device->queue, buffer, CL_TRUE, 0, bytes, pixels, 0, NULL, NULL),
        "reading a 3D view", drawing->error);
}

bool renderer_draw(struct renderer *renderer, const struct isosurface *surface, const struct sight *sight,
                   const struct picture *picture, struct error *error)
{
    struct drawing drawing = {.renderer = renderer, .surface = surface, .sight = sight, .error = error};
    bool ok = build(renderer, error) && fill_fields(&drawing) && fill_body(&drawing) && clear_walls(&drawing) &&
              clear_inlets(&drawing) && fill_bricks(&drawing) && cast_rays(&drawing) &&
              device_wait(renderer->device, error) && read_back(&drawing, drawing.colors, picture->colors) &&
              read_back(&drawing, drawing.cover, picture->cover) &&
              (!picture->depths || read_back(&drawing, drawing.depths, picture->depths));
    cl_mem buffers[] = {drawing.field.values, drawing.color.values, drawing.body.values, drawing.bricks.values,
                        drawing.points,       drawing.slab,         drawing.samples,     drawing.colors,
                        drawing.cover,        drawing.depths};
    for (size_t i = 0; i < G_N_ELEMENTS(buffers); i++)
        if (buffers[i])
            clReleaseMemObject(buffers[i]);
    return ok;
}
