/* From a body's spin, displacement, angle and `free` to its motion. */
#include "app/setup/stages.h"

#include "app/case/materials.h"
#include "solver/motion/path.h"

static struct surface *surface_of(const struct setup *setup, const struct body *body)
{
    return &setup->state->surfaces[body_surface(setup, (int)(body - setup->state->bodies))];
}

static bool check_free(const struct setup *setup, const struct body_settings *keys, struct error *error)
{
    const struct settings *settings = &setup->state->settings;
    const struct value *density = keys->density.given ? &keys->density : &keys->material;
    if (!keys->free.choice)
        return !density->given || settings->heat->heading.given ||
               value_fail(density, error,
                          "needs free = yes, or a [heat] section, with diffusivity or prandtl unless the fluid has a "
                          "material");
    if (keys->displacement.given || !value_is_uniform(&keys->angle))
        return value_fail(keys->displacement.given ? &keys->displacement : &keys->angle, error,
                          "a free body follows no formula of time; velocity and spin say how it starts");
    if (!value_is_uniform(&keys->velocity))
        return value_fail(&keys->velocity, error, "is that of a free body at the start, so it takes plain numbers");
    if (!density->given)
        return value_fail(&keys->free, error, "needs the body's \"density\", or its \"material\"");
    if (setup->units.si && !settings->fluid->density.given && !settings->fluid->material.given)
        return value_fail(density, error, "needs the fluid's too; set fluid.density or fluid.material");
    return !settings_count(settings, SECTION_REFINE) ||
           value_fail(&keys->free, error,
                      "cannot be combined with [refine], as the body's path is not known beforehand");
}

bool motions_lay_out(struct setup *setup, struct error *error)
{
    for (struct body *body = setup->state->bodies; body < setup->state->bodies + setup->state->body_count; body++) {
        const struct body_settings *keys = body->settings;
        if (setup->units.dimensions == 2 && keys->spin.count == 3)
            return value_fail(&keys->spin, error, "takes one number in 2D");
        if (!check_free(setup, keys, error))
            return false;
        bool follows = !value_is_zero(&keys->displacement) || !value_is_uniform(&keys->angle);
        if (!follows && !keys->free.choice && value_is_zero(&keys->spin))
            continue;
        if (!keys->free.choice && !value_is_zero(&keys->velocity))
            return value_fail(
                &keys->velocity, error,
                "slides the surface of a body that stays put; beside spin, displacement or an angle of t, "
                "leave it out");
        if (setup->state->settings.run->until.choice == RUN_STEADY && (follows || keys->free.choice))
            return value_fail(&setup->state->settings.run->until, error,
                              "body %s moves, so the flow never becomes steady; give a duration, as in \"until = 10\" "
                              "in [run]",
                              keys->heading.name);
        surface_of(setup, body)->motion.kind = keys->free.choice ? MOTION_FREE : MOTION_GIVEN;
        setup->state->conditions[surface_of(setup, body) - setup->state->surfaces].velocity = NULL;
    }
    /* With dt = 1, as the paths are followed in the case's own time. */
    motions_convert(setup);
    return true;
}

/* One number stands for the last of three. */
static void convert_formulas(struct setup *setup, const struct value *value, double unit, struct function functions[3])
{
    for (int i = 0; i < value->count; i++)
        functions[value->count == 1 ? 2 : i] = formula_is_constant(value->formulas[i])
                                                   ? (struct function){.constant = value->numbers[i] / unit}
                                                   : convert_time_formula(setup, value->formulas[i], unit);
}

static struct vec spin_of(const struct body *body)
{
    const struct value *spin = &body->settings->spin;
    return spin->count == 1 ? (struct vec){{0, 0, spin->number}} : VEC(spin->numbers);
}

void motions_convert(struct setup *setup)
{
    const struct units *units = &setup->units;
    for (struct body *body = setup->state->bodies; body < setup->state->bodies + setup->state->body_count; body++) {
        const struct body_settings *keys = body->settings;
        struct motion *motion = &surface_of(setup, body)->motion;
        memcpy(motion->spin, vec_times(units->dt, spin_of(body)).v, sizeof motion->spin);
        if (!motion->kind)
            continue;
        convert_formulas(setup, &keys->displacement, units->dx, motion->displacement);
        convert_formulas(setup, &keys->angle, 1, motion->angle);
        if (motion->kind != MOTION_FREE)
            continue;
        motion->density =
            (keys->density.given ? keys->density.number : material_of(&keys->material)->density) / units->density;
        for (int a = 0; a < units->dimensions; a++) {
            motion->velocity[a] =
                a < keys->velocity.count ? formula_at(keys->velocity.formulas[a], NULL) * units->dt / units->dx : 0;
            motion->gravity[a] =
                setup->state->settings.fluid->acceleration.numbers[a] * units->dt * units->dt / units->dx;
        }
    }
}

/* Of the run, for a path. Where that is counted in steps, it is the time by which the body has moved a fifth of a cell
 * for each. A spin alone needs only one turn. */
static double duration_for(const struct setup *setup, const struct surface *surface)
{
    const struct settings *settings = &setup->state->settings;
    const struct value *until = &settings->run->until, *dt = &settings->lattice->dt;
    if (!motion_has_formulas(&surface->motion))
        return 2 * G_PI / fmax(vector_length(surface->motion.spin), 1e-300) * (vector_length(surface->motion.spin) > 0);
    if (!until->in_steps || setup->state->lattice_units || dt->given)
        return until->number * (until->in_steps && dt->given ? dt->number : 1);
    double duration = 0;
    for (int n = -300; n < 300; n++) {
        duration = exp2(n / 8.0);
        struct pose pose = motion_pose(&surface->motion, surface->pivot, duration, 1e-7 * duration);
        if (duration * (vec_length(pose.velocity) + vec_length(pose.spin)) >= 0.2 * until->number)
            break;
    }
    return duration;
}

struct path motions_path(const struct setup *setup, int body)
{
    struct surface *surface = surface_of(setup, &setup->state->bodies[body]);
    memcpy(surface->pivot, surface->shape->pivot, sizeof surface->pivot);
    return path_of(&setup->problem, surface, duration_for(setup, surface));
}

int motions_room(const struct problem *problem)
{
    return 2 * nest_period(&problem->grid);
}

/* No finer patch may lie on the path, and the holder needs room round it. */
static bool find_holder(const struct setup *setup, const struct body *body, struct extent swept,
                        const struct problem **holder, struct error *error)
{
    const struct problem *root = &setup->problem;
    *holder = nest_patch_around(root, swept.min, swept.max);
    double room = motions_room(root) * nest_size(*holder, 1);
    bool crosses = false;
    for (int a = 0; a < root->grid.dimensions; a++) {
        bool leaves = root->grid.periodic[a] && (swept.min[a] < 0 || swept.max[a] > root->grid.cells[a]);
        swept.min[a] = leaves ? 0 : swept.min[a] - room;
        swept.max[a] = leaves ? root->grid.cells[a] : swept.max[a] + room;
    }
    EACH_PATCH (patch, root) {
        bool meets = patch->nest.level > (*holder)->nest.level;
        for (int a = 0; a < root->grid.dimensions; a++)
            meets &= patch->nest.box.low[a] * nest_size(patch, 1) < swept.max[a] &&
                     patch->nest.box.high[a] * nest_size(patch, 1) > swept.min[a];
        crosses |= meets;
    }
    return (!crosses && nest_holds(*holder, swept.min, swept.max)) ||
           heading_fail(&body->settings->heading, error,
                        "moves across the side of a refined region, or close to one; its whole path has to lie on one "
                        "level, as with around = %s in [refine]",
                        body->settings->heading.name);
}

struct spinning {
    struct vec spin, pivot;
    int axis;
};

static double velocity_of_spin(void *context, const double at[3])
{
    const struct spinning *spinning = context;
    return vec_cross(spinning->spin, vec_add(VEC(at), -1, spinning->pivot)).v[spinning->axis];
}

/* The body stays put, with a surface that slides. */
static void spin_in_place(struct setup *setup, struct body *body)
{
    struct surface *surface = surface_of(setup, body);
    struct spinning spinning = {spin_of(body)};
    units_to_user(&setup->units, surface->pivot, spinning.pivot.v);
    body->sliding = body->settings->spin;
    body->sliding.count = setup->units.dimensions;
    for (; spinning.axis < body->sliding.count; spinning.axis++)
        body->sliding.formulas[spinning.axis] =
            formula_of_function(convert_function(setup, velocity_of_spin, &spinning, sizeof spinning), "spin");
    setup->state->conditions[surface - setup->state->surfaces].velocity = &body->sliding;
    g_clear_pointer(&body->field, distance_field_close);
    surface->motion.kind = MOTION_NONE;
    surface->motion.field = NULL;
    convert_problem(setup);
}

/* What only a body that stays put can have. */
static bool check_company(const struct setup *setup, const struct body *body, struct error *error)
{
    const struct body_settings *keys = body->settings;
    const struct settings *settings = &setup->state->settings;
    const struct surface *surface = surface_of(setup, body);
    bool exchanges = surface->conductor.on;
    for (int n = 0; n < setup->problem.scalar_count; n++)
        exchanges |= setup->problem.scalars[n].boundaries[surface - setup->problem.surfaces].kind != EXCHANGE_NONE;
    const char *company =
        exchanges ? "a temperature, a flux, a scalar's value or a conductivity; it is insulated"
        : keys->wall.choice == WALL_CHOICE_MODELLED || keys->roughness.number > 0 ? "a modelled or rough wall"
        : keys->ground.given                                                      ? "ground"
        : setup->problem.permeameter.on                                           ? "[permeability]"
        : setup->problem.choices.precision == PRECISION_FIXED16                   ? "precision = fixed16"
        : settings->run->until.given && settings->run->until.choice == RUN_STEADY
            ? "run.until = steady; give a duration, or leave that key out to run until the means are known"
            : NULL;
    for (int s = 0; s < settings_count(settings, SECTION_BOUNDARY); s++) {
        const struct value *named =
            &((const struct boundary_settings *)settings_get(settings, SECTION_BOUNDARY, s))->body;
        company = named->given && g_ascii_strcasecmp(named->text, keys->heading.name) == 0 ? "an opening on its end"
                                                                                           : company;
    }
    return !company || heading_fail(&keys->heading, error, "moves, and so cannot be combined with %s", company);
}

/* Its pivot becomes its centre of mass. */
static bool place_free_body(const struct setup *setup, const struct body *body, struct extent bounds,
                            struct error *error)
{
    const struct grid *grid = &setup->problem.grid;
    bool inside = !body->field->clipped;
    for (int a = 0; a < grid->dimensions; a++)
        inside &= grid->periodic[a] || body->shape.kind == SHAPE_VOXELS ||
                  (bounds.min[a] > -2 && bounds.max[a] < grid->cells[a] + 2);
    if (!inside)
        return value_fail(&body->settings->free, error, "the body has to start wholly within the domain");
    memcpy(surface_of(setup, body)->pivot, body->field->centre.v, sizeof body->field->centre);
    return body->field->volume >= 1 ||
           value_fail(&body->settings->free, error,
                      "the body holds less than a cell, so it has no mass; it needs a thickness");
}

static bool build_motion(struct setup *setup, struct body *body, struct error *error)
{
    const struct heading *heading = &body->settings->heading;
    struct surface *surface = surface_of(setup, body);
    struct path path = motions_path(setup, (int)(body - setup->state->bodies));
    const struct problem *holder = NULL;
    struct error crossing = {0};
    bool is_held = find_holder(setup, body, path.swept, &holder, &crossing);
    surface->motion.field = body->field = distance_field_open(holder, surface, path.body, path.endless);
    if (!body->field)
        return heading_fail(heading, error, "is too large to move, or its motion is not a finite number");
    if (!body->field->points->len)
        return heading_fail(heading, error, "has no surface that cells of %g can find",
                            setup->units.dx * nest_size(holder, 1));
    if (surface->motion.kind == MOTION_GIVEN && value_is_zero(&body->settings->displacement) &&
        !motion_has_formulas(&surface->motion) && path_is_in_place(&setup->problem, surface)) {
        spin_in_place(setup, body);
        return true;
    }
    if (!is_held) {
        *error = crossing;
        return false;
    }
    if (path.tangled_axis >= 0)
        return heading_fail(heading, error, "would meet itself round the periodic axis %s; make the domain longer",
                            axis_names[path.tangled_axis]);
    setup->state->has_motion = true;
    body->swept = path.swept;
    return check_company(setup, body, error) &&
           (surface->motion.kind != MOTION_FREE || place_free_body(setup, body, path.body, error));
}

bool motions_build(struct setup *setup, struct error *error)
{
    for (struct body *body = setup->state->bodies; body < setup->state->bodies + setup->state->body_count; body++)
        if (surface_of(setup, body)->motion.kind && !build_motion(setup, body, error))
            return false;
    return true;
}
