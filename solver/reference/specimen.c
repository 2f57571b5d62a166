#include "solver/geometry/geometry.h"
#include "solver/reference/trial.h"

#include <math.h>

/* Noise that is the same wherever it is asked for within half a cell. */
static double noise_at(void *context, const double at[3])
{
    const struct noise *noise = context;
    uint64_t hash = noise->seed;
    for (int a = 0; a < 3; a++) {
        hash = (hash + (uint64_t)llround(2 * at[a] + 0.123)) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 29;
    }
    return noise->mean + noise->amplitude * (ldexp((double)(hash >> 11), -52) - 1);
}

static double swing_at(void *context, const double at[3])
{
    const struct noise *noise = context;
    return noise->amplitude * (noise->mean + cos(0.3 * at[0]));
}

static struct function noise(struct specimen *specimen, double mean, double amplitude)
{
    struct noise *own = &specimen->noises[specimen->noise_count++];
    *own = (struct noise){g_rand_int(specimen->random), mean, amplitude};
    return (struct function){noise_at, own, 0};
}

static struct function swing(struct specimen *specimen, double mean)
{
    /* The full swing would take the density out of the range of 16 bits. */
    double amplitude = specimen->problem.choices.precision == PRECISION_FIXED16 ? 0.3 : 1;
    return (struct function){swing_at, noise(specimen, mean, amplitude).context, 0};
}

static double between(struct specimen *specimen, double low, double high)
{
    return g_rand_double_range(specimen->random, low, high);
}

static void set_moving(struct specimen *specimen, struct surface *surface, double along_x)
{
    for (int a = 0; a < specimen->problem.grid.dimensions; a++)
        if (surface->kind != SURFACE_WALL || a != surface->face / 2 || surface->face < 0)
            surface->velocity[a] = noise(specimen, a == 0 ? along_x : 0, 0.01);
}

static struct surface *add_body(struct specimen *specimen, struct shape shape)
{
    struct problem *problem = &specimen->problem;
    struct shape *own = &specimen->shapes[problem->surface_count - FACE_COUNT];
    *own = shape;
    shape_center(own, &problem->grid, own->pivot);
    shape_prepare(own, problem->grid.dimensions);
    struct surface *body = &specimen->surfaces[problem->surface_count++];
    *body = (struct surface){.name = "body", .face = -1, .shape = own, .thermal = THERMAL_TEMPERATURE};
    body->thermal_value = noise(specimen, 0.1, 0.05);
    return body;
}

/* A sphere at the given fractions of the box along x and y. */
static struct surface *add_sphere(struct specimen *specimen, double x, double y)
{
    const int *cells = specimen->problem.grid.cells;
    struct shape sphere = {.kind = SHAPE_SPHERE,
                           .center = {x * cells[0], y * cells[1], 0.5 * cells[2]},
                           .radius = between(specimen, 0.2, 0.3) * MIN(cells[0], cells[1])};
    return add_body(specimen, sphere);
}

static void add_plate(struct specimen *specimen)
{
    const int *cells = specimen->problem.grid.cells;
    double x = floor(0.6 * cells[0]) + between(specimen, 0.6, 1.2);
    struct shape plate = {
        .kind = SHAPE_BOX, .min = {x, 0.2 * cells[1], -0.2}, .max = {x + 0.1, 0.7 * cells[1], 0.7 * cells[2]}};
    add_body(specimen, plate)->thermal = THERMAL_INSULATED;
}

static void set_slip(struct specimen *specimen, int face)
{
    if (face >= 2 * specimen->problem.grid.dimensions)
        return;
    specimen->surfaces[face].kind = SURFACE_SLIP;
    specimen->surfaces[face].thermal = THERMAL_INSULATED;
    specimen->problem.grid.mirror[face] = true;
}

static void set_forced(struct specimen *specimen)
{
    for (int a = 0; a < specimen->problem.grid.dimensions; a++) {
        specimen->problem.acceleration[a] = between(specimen, -3e-4, 3e-4);
        specimen->problem.heat.buoyancy[a] = specimen->problem.heat.on * between(specimen, -3e-3, 3e-3);
    }
}

static void open_end(struct specimen *specimen, int surface, double pressure)
{
    specimen->surfaces[surface].kind = SURFACE_PRESSURE;
    specimen->surfaces[surface].pressure.constant = pressure;
    specimen->surfaces[surface].is_exit = pressure < 2e-3;
    specimen->surfaces[surface].thermal = THERMAL_INSULATED;
}

static void set_scene(struct specimen *specimen, enum scene_kind scene)
{
    struct problem *problem = &specimen->problem;
    struct surface *faces = specimen->surfaces;
    int d = problem->grid.dimensions;
    if (scene == SCENE_BOX) {
        set_moving(specimen, &faces[3], 0.05);
    } else if (scene == SCENE_ARRAY) {
        for (int a = 0; a < d; a++)
            problem->grid.periodic[a] = true;
        set_forced(specimen);
        set_moving(specimen, add_sphere(specimen, between(specimen, 0.05, 0.15), 0.9), 0);
        add_plate(specimen);
    } else if (scene == SCENE_TUNNEL) {
        faces[0].kind = SURFACE_VELOCITY;
        faces[0].may_draw = true;
        faces[0].modulation = swing(specimen, 0.6);
        set_moving(specimen, &faces[0], 0.04);
        open_end(specimen, 1, 1e-3);
        set_slip(specimen, 2);
        set_slip(specimen, 5);
        problem->smagorinsky = 0.17;
        add_sphere(specimen, between(specimen, 0.4, 0.6), 0.15);
    } else if (scene == SCENE_PULSE) {
        open_end(specimen, 0, 2e-3);
        faces[0].modulation = swing(specimen, 0);
        faces[0].swing = noise(specimen, 1e-3, 1e-3);
        problem->pressures_differ = true;
        problem->grid.periodic[2] = d == 3;
        faces[problem->surface_count] = (struct surface){.name = "port", .face = 1, .max = {0, 5, 1e9}};
        open_end(specimen, problem->surface_count, 0);
        faces[problem->surface_count++].rise = (struct function){swing_at, noise(specimen, 0.5, 1e-3).context, 0};
        add_sphere(specimen, 0.5, 0.5)->staircase = true;
    } else {
        for (int face = 0; face < FACE_COUNT; face++)
            set_slip(specimen, face);
        set_forced(specimen);
    }
}

void specimen_open(struct specimen *specimen, const struct trial *trial, unsigned seed)
{
    int d = stencil_get(trial->stencil)->dimensions;
    *specimen = (struct specimen){.random = g_rand_new_with_seed(seed)};
    struct problem *problem = &specimen->problem;
    *problem = (struct problem){.grid = {d, {trial->cells[0], trial->cells[1], d == 3 ? trial->cells[2] : 1}},
                                .stencil = trial->stencil,
                                .collision = trial->collision,
                                .choices = trial->choices,
                                .speed = 0.05,
                                .heat.on = trial->heat,
                                .surfaces = specimen->surfaces,
                                .surface_count = FACE_COUNT};
    problem->tau = between(specimen, 0.6, 0.9);
    problem->heat.diffusivity = between(specimen, 0.02, 0.1);
    for (int a = 0; a < d; a++)
        problem->initial_velocity[a] = noise(specimen, 0.01, 0.03);
    problem->initial_pressure = noise(specimen, 0, 0.003);
    problem->initial_temperature = noise(specimen, 0, 0.1);
    for (int face = 0; face < FACE_COUNT; face++) {
        struct surface *surface = &specimen->surfaces[face];
        *surface = (struct surface){.name = "face", .face = face, .thermal = (enum thermal_kind)((face + 1) % 3)};
        surface->thermal_value = noise(specimen, 0, surface->thermal == THERMAL_FLUX ? 0.002 : 0.1);
    }
    set_scene(specimen, trial->scene);
    geometry_build(problem);
}

void specimen_close(struct specimen *specimen)
{
    geometry_free(&specimen->problem.geometry);
    g_rand_free(specimen->random);
}
