/* The keys of heat and of the named scalars, and what they come to on the lattice. */
#include "app/setup/stages.h"

#include "app/case/materials.h"
#include "app/case/scalar_options.h"
#include "app/setup/zones.h"
#include "solver/geometry/conductors.h"

/* Lattice steps in one step of the scalars. */
enum { MOST_PERIOD = 32, MOST_TURBULENT_PERIOD = 16 };
/* Of a refined case, in a flow time. */
enum { FEWEST_COARSE_STEPS = 24 };

static bool check_name(const struct heading *heading, struct error *error)
{
    static const char *const prefixes[] = {"mean_", "rms_", "min_", "max_"}, *const suffixes[] = {SCALAR_FLUX_SUFFIX,
                                                                                                  "_rate", "_mixing"};
    static const char *const results[] = {"x",  "y",  "z",  "heat", "flow",    "fx", "fy",
                                          "fz", "cd", "cl", "cz",   "nusselt", NULL};
    g_autofree char *name = g_ascii_strdown(heading->name, -1);
    bool taken = field_parse(name, NULL, &(struct field){0}) || g_strv_contains(results, name) ||
                 option_find(SECTION_INITIAL, name) || option_find(SECTION_BOUNDARY, name) ||
                 option_find(SECTION_BODY, name);
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        taken |= g_str_has_prefix(name, prefixes[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        taken |= g_str_has_suffix(name, suffixes[i]);
    return !taken ||
           heading_fail(heading, error, "needs another name: \"%s\" would collide with a key, a field or a result%s",
                        heading->name,
                        g_str_equal(name, "temperature") || g_str_equal(name, "heat") ? "; for heat, use [heat]" : "");
}

static bool is_inlet_of(const struct setup *setup, const struct carried *carried, int surface)
{
    return setup->state->conditions[surface].is_inlet && !carried->on[surface].value;
}

bool scalar_enters_by_default(const struct setup *setup, const struct carried *carried, int surface)
{
    return is_inlet_of(setup, carried, surface) && setup->state->conditions[surface].inflow >= 0;
}

static bool find_keys(struct setup *setup, struct carried *carried, const char *name, struct error *error)
{
    g_autofree char *flux = carried->keys ? g_strconcat(name, SCALAR_FLUX_SUFFIX, NULL) : g_strdup("heat_flux");
    carried->initial = heading_given(&setup->state->settings.initial->heading, name);
    carried->has_sink = carried->keys && carried->keys->decay.number > 0;
    carried->on = g_new0(struct given, setup->problem.surface_count);
    carried->boundaries = g_new0(struct scalar_boundary, setup->problem.surface_count);
    for (int s = 0; s < setup->problem.surface_count; s++) {
        const struct heading *heading = setup->state->conditions[s].heading;
        struct given *given = &carried->on[s];
        enum surface_kind kind = setup->problem.surfaces[s].kind;
        *given = (struct given){heading_given(heading, name), heading_given(heading, flux)};
        if (given->value && given->flux)
            return value_fail(given->flux, error, "give \"%s\" or \"%s\", not both", name, flux);
        if (given->flux && kind != SURFACE_WALL)
            return value_fail(given->flux, error, "applies only to a wall or a body");
        if (given->value && kind == SURFACE_SLIP)
            return value_fail(given->value, error, "does not apply where type is slip, which nothing crosses");
        carried->has_sink |= given->value || is_inlet_of(setup, carried, s);
    }
    return true;
}

static double property_of(const struct value *key, const struct material *material, size_t offset)
{
    return key->given ? key->number : material ? *(const double *)((const char *)material + offset) : 0;
}

#define PROPERTY(keys, name) property_of(&(keys)->name, material_of(&(keys)->material), offsetof(struct material, name))

static bool is_steady(const struct setup *setup)
{
    return setup->state->settings.run->until.choice == RUN_STEADY;
}

static double averaged_from(const struct setup *setup)
{
    const struct average_settings *average = settings_get(&setup->state->settings, SECTION_AVERAGE, 0);
    const struct value *from = average->from.given ? &average->from : &setup->state->settings.run->until;
    double share = average->from.given ? 1 : average->heading.given ? 0.5 : 0;
    return share * (from->in_steps ? from->number : from->number / setup->units.dt);
}

static bool check_power(const struct setup *setup, const struct value *power, struct error *error)
{
    return !is_steady(setup) || setup->state->carried->has_sink || power->number == 0 ||
           value_fail(power, error,
                      "this heat has nowhere to go, so it never becomes steady; give a wall a temperature, or set "
                      "run.until to a time");
}

static bool lay_out_conductor(struct setup *setup, const struct body_settings *keys, struct conductor *conductor,
                              struct error *error)
{
    const struct value *unused[] = {&keys->power, &keys->density, &keys->specific_heat};
    bool has_sink = setup->state->carried->has_sink;
    conductor->on = PROPERTY(keys, conductivity) > 0;
    for (size_t i = 0; i < G_N_ELEMENTS(unused) && !conductor->on; i++)
        if (unused[i]->given && !(unused[i] == &keys->density && keys->free.choice))
            return value_fail(unused[i], error,
                              "is for a body that conducts; give it a \"material\" or a \"conductivity\"");
    if (!conductor->on)
        return true;
    if (keys->temperature.given)
        return value_fail(&keys->temperature, error,
                          "a body that conducts finds its own; leave this out, or its material and conductivity. "
                          "[initial] sets where it starts");
    if (!check_power(setup, &keys->power, error))
        return false;
    if (!(is_steady(setup) && has_sink) && !(PROPERTY(keys, density) > 0 && PROPERTY(keys, specific_heat) > 0))
        return heading_fail(
            &keys->heading, error,
            "stores heat as time goes by, so it needs \"density\" and \"specific_heat\", or a \"material\"");
    const struct heat_settings *heat = setup->state->settings.heat;
    return !setup->units.si || setup->state->settings.fluid->material.given || heat->conductivity.given ||
           heat->specific_heat.given ||
           heading_fail(&keys->heading, error,
                        "conducts, so the fluid needs its own properties; set fluid.material, or fluid.density and "
                        "heat.specific_heat");
}

static bool lay_out_heat(struct setup *setup, struct error *error)
{
    const struct settings *settings = &setup->state->settings;
    const struct heat_settings *heat = settings->heat;
    const struct material *material = material_of(&settings->fluid->material);
    if (!material && !heat->diffusivity.given && !heat->prandtl.given && !heat->conductivity.given)
        return heading_fail(&heat->heading, error,
                            "needs \"diffusivity\" or \"prandtl\", a \"conductivity\", or a material in [fluid]");
    if (!material && heat->conductivity.given && !(heat->specific_heat.given && settings->fluid->density.given))
        return value_fail(&heat->conductivity, error,
                          "needs heat.specific_heat and fluid.density beside it, or fluid.material");
    setup->units.specific_heat = heat->specific_heat.given ? heat->specific_heat.number
                                 : material                ? material->specific_heat
                                                           : 1;
    for (int a = 0; a < 3; a++)
        setup->fluid.buoyancy[a] = heat->buoyancy.given || !material
                                       ? heat->buoyancy.numbers[a]
                                       : -material->expansion * settings->fluid->acceleration.numbers[a];
    setup->state->carried->source = &heat->source;
    bool ok = find_keys(setup, setup->state->carried, "temperature", error);
    for (int i = 0; ok && i < setup->state->body_count; i++)
        ok = lay_out_conductor(setup, setup->state->bodies[i].settings,
                               &setup->state->surfaces[body_surface(setup, i)].conductor, error);
    EACH_ZONE (zone, setup)
        ok = ok && check_power(setup, &zone->keys->body.power, error);
    return ok;
}

bool scalars_lay_out(struct setup *setup, struct error *error)
{
    struct setup_state *state = setup->state;
    struct problem *problem = &setup->problem;
    int first = problem->heat.on, count = first + settings_count(&state->settings, SECTION_SCALAR);
    problem->scalar_count = count;
    problem->scalars = state->scalars = g_new0(struct scalar, count);
    state->carried = g_new0(struct carried, count);
    setup->units.scalars = state->conversions = g_new0(struct conversion, count);
    if (first && !lay_out_heat(setup, error))
        return false;
    for (int n = first; n < count; n++) {
        const struct scalar_settings *keys = settings_get(&state->settings, SECTION_SCALAR, n - first);
        state->carried[n] = (struct carried){keys, &keys->source};
        state->conversions[n - first].scale = 1;
        if (!check_name(&keys->heading, error) || !find_keys(setup, &state->carried[n], keys->heading.name, error))
            return false;
        if (!keys->diffusivity.given && !keys->schmidt.given)
            return heading_fail(&keys->heading, error, "needs \"diffusivity\" or \"schmidt\"");
    }
    for (int n = 0; n < count; n++)
        state->scalars[n] = (struct scalar){n < first ? "temperature" : state->carried[n].keys->heading.name,
                                            .boundaries = state->carried[n].boundaries,
                                            .solved = is_steady(setup) && state->carried[n].has_sink &&
                                                      !(n < first && vector_length(setup->fluid.buoyancy) > 0)};
    return true;
}

void scalars_choose_diffusivities(struct setup *setup)
{
    const struct heat_settings *heat = setup->state->settings.heat;
    struct fluid *fluid = &setup->fluid;
    double capacity = fluid->density * setup->units.specific_heat;
    for (int n = 0; n < setup->problem.scalar_count; n++) {
        struct carried *carried = &setup->state->carried[n];
        const struct value *stated = carried->keys ? &carried->keys->diffusivity : &heat->diffusivity;
        const struct value *ratio = carried->keys ? &carried->keys->schmidt : &heat->prandtl;
        carried->diffusivity =
            stated->given  ? stated->number
            : ratio->given ? fluid->viscosity / ratio->number
                           : property_of(&heat->conductivity, material_of(&setup->state->settings.fluid->material),
                                         offsetof(struct material, conductivity)) /
                                 capacity;
    }
    fluid->diffusivity = setup->problem.heat.on ? setup->state->carried->diffusivity : 0;
    fluid->conductivity = capacity * fluid->diffusivity;
}

static bool has_frames(const struct settings *settings)
{
    bool any = false;
    for (enum section_id id = SECTION_IMAGE; id <= SECTION_ARRAY; id++)
        for (int i = 0; i < settings_count(settings, id); i++)
            any |= heading_given(settings_get(settings, id, i), "every") != NULL;
    return any;
}

static void convert_scalar(struct setup *setup, int index)
{
    const struct units *units = &setup->units;
    struct carried *carried = &setup->state->carried[index];
    struct scalar *scalar = &setup->state->scalars[index];
    struct conversion conversion = setup_scalar_units(setup, index);
    double content = conversion.scale * (carried->keys ? 1 : units->density * units->specific_heat);
    struct function unstated = {.constant = (carried->unstated - conversion.offset) / conversion.scale};
    scalar->diffusivity = carried->diffusivity * units->dt / (units->dx * units->dx);
    scalar->decay = carried->keys ? carried->keys->decay.number * units->dt : 0;
    scalar->rest = unstated.constant;
    scalar->waits = scalar->solved && !has_frames(&setup->state->settings);
    scalar->initial = carried->initial ? convert_formula(setup, carried->initial->formulas[0], conversion) : unstated;
    scalar->source = convert_formula(setup, carried->source->formulas[0], (struct conversion){content / units->dt});
    if (!carried->keys)
        scalar->source = zones_add_heat(setup, scalar->source, units->dt / content);
    for (int s = 0; s < setup->problem.surface_count; s++) {
        const struct given *given = &carried->on[s];
        struct scalar_boundary *boundary = &carried->boundaries[s];
        *boundary = (struct scalar_boundary){
            scalar_enters_by_default(setup, carried, s) ? EXCHANGE_VALUE : EXCHANGE_NONE, unstated};
        if (given->value)
            *boundary =
                (struct scalar_boundary){EXCHANGE_VALUE, convert_formula(setup, given->value->formulas[0], conversion)};
        if (given->flux)
            *boundary = (struct scalar_boundary){
                EXCHANGE_FLUX,
                convert_formula(setup, given->flux->formulas[0], (struct conversion){content * units->dx / units->dt})};
    }
}

/* Conductors follow their own time only where the user is after that. Else they are solved for: with the passive heat
 * at the end, or bit by bit as the flow answers. */
static void convert_conductors(struct setup *setup)
{
    const struct setup_state *state = setup->state;
    struct heat *heat = &setup->problem.heat;
    bool any = false;
    for (int i = 0; i < state->body_count; i++) {
        const struct body_settings *keys = state->bodies[i].settings;
        struct conductor *conductor = &state->surfaces[body_surface(setup, i)].conductor;
        double capacity = PROPERTY(keys, density) * PROPERTY(keys, specific_heat) /
                          (setup->units.density * setup->units.specific_heat);
        any |= conductor->on;
        *conductor =
            (struct conductor){conductor->on, PROPERTY(keys, conductivity) / setup->fluid.conductivity,
                               capacity > 0 ? capacity : 1, keys->power.number / units_heat_rate(&setup->units)};
    }
    double until = !any || !state->carried->has_sink ? 0
                   : is_steady(setup)                ? 0x1p62
                                                     : fmin(averaged_from(setup), 0x1p62);
    double steps = fmax(state->flow_time / 4, isfinite(state->period) ? state->period : 0) / setup->units.dt;
    int unit = MAX(setup->problem.scalar_period, MOST_TURBULENT_PERIOD);
    int64_t period = unit * (int64_t)CLAMP(round(steps / unit), 1, 0x1p40);
    heat->held_until = (int64_t)until / period * period;
    heat->settling_period = until > 0 && !state->scalars->solved ? period : 0;
}

void scalars_convert(struct setup *setup)
{
    const struct units *units = &setup->units;
    struct problem *problem = &setup->problem;
    /* The flow is sampled once in each of their steps, so it should change little in one. Where there are eddies as
     * small as the cells, it does so sooner. */
    double steps = fmin(setup->state->flow_time, setup->state->period) / (is_steady(setup) ? 32 : 96) / units->dt;
    int most = problem->smagorinsky > 0 ? MOST_TURBULENT_PERIOD : MOST_PERIOD;
    problem->scalar_period = MAX(most >> nest_finest_level(problem), 1);
    while (problem->scalar_period > fmax(steps, 1))
        problem->scalar_period /= 2;
    for (int n = 0; n < problem->scalar_count; n++)
        convert_scalar(setup, n);
    if (!problem->heat.on)
        return;
    problem->heat.neutral = setup->state->scalars->rest;
    for (int a = 0; a < 3; a++)
        problem->heat.buoyancy[a] =
            setup->fluid.buoyancy[a] * units->temperature_scale * units->dt * units->dt / units->dx;
    convert_conductors(setup);
}

static bool check_conductor(const struct setup *setup, int body, struct error *error)
{
    const struct heading *heading = &setup->state->bodies[body].settings->heading;
    const struct conductor *conductor = &setup->problem.surfaces[body_surface(setup, body)].conductor;
    bool is_felt = false;
    if (!conductor->on)
        return true;
    EACH_PATCH (patch, &setup->problem) {
        const struct conductor_size *size = &patch->geometry.conductors->sizes[body_surface(setup, body)];
        if (size->meets_interface)
            return heading_fail(heading, error,
                                "conducts, so it has to lie among cells of one size; refine around it, or move the "
                                "sides of each [refine] away from it");
        is_felt |= size->volume > 0 || (conductor->power == 0 && size->fills_gaps);
    }
    return is_felt ||
           heading_fail(heading, error,
                        "conducts, but has no cell of its own: it is too small for the cells, or later bodies "
                        "cover it. Where bodies overlap, the later one counts");
}

/* The scalars of all levels wait for the coarsest. */
static bool check_coarse_step(const struct setup *setup, int index, struct error *error)
{
    const struct carried *carried = &setup->state->carried[index];
    double steps = setup->state->flow_time / setup->units.dt;
    return !setup->problem.nest.root || (is_steady(setup) && !setup->problem.means) || steps >= FEWEST_COARSE_STEPS ||
           heading_fail(
               carried->keys ? &carried->keys->heading : &setup->state->settings.heat->heading, error,
               "takes its steps with the coarsest cells, which are too long for this flow; set domain.spacing = %.2g",
               0.9 * setup->units.dx * steps / FEWEST_COARSE_STEPS);
}

bool scalars_check(struct setup *setup, struct error *error)
{
    const struct problem *problem = nest_finest(&setup->problem);
    for (int n = 0; n < problem->scalar_count; n++) {
        const struct carried *carried = &setup->state->carried[n];
        double rate = scalar_rate(problem, n, is_steady(setup) && problem->heat.held_until);
        if (rate > MOST_SCALAR_RATE)
            return heading_fail(carried->keys ? &carried->keys->heading : &setup->state->settings.heat->heading, error,
                                "spreads or decays too fast for the flow's time step; set lattice.dt = %.2g",
                                0.9 * setup->units.dt * MOST_SCALAR_RATE / rate);
        if (!check_coarse_step(setup, n, error))
            return false;
        double peclet = setup_lattice_speed(setup) / problem->scalars[n].diffusivity;
        if (peclet > 100 && (drives_estimate_speed(setup) > 0 || setup->state->drives.prescribed_peak > 0))
            setup_note(setup,
                       "a cell's Péclet number is %.0f for %s, so its fronts and boundary layers may be thinner than a "
                       "cell; refine to see what the grid mixes",
                       peclet, problem->scalars[n].name);
    }
    for (int i = 0; i < setup->state->body_count; i++)
        if (!check_conductor(setup, i, error))
            return false;
    if (problem->heat.settling_period && !is_steady(setup))
        setup_note(setup,
                   problem->heat.held_until ? "bodies that conduct are brought to their mean temperatures before time "
                                              "%g, and only then follow their own time"
                                            : "average.from is too early for bodies that conduct to reach their mean "
                                              "temperatures, so they follow their own time from %g",
                   units_time(&setup->units, setup->problem.heat.held_until));
    return true;
}

struct conversion setup_scalar_units(const struct setup *setup, int index)
{
    bool heat = setup->problem.heat.on;
    return heat && index == 0 ? units_of(&setup->units, DIMENSION_TEMPERATURE) : setup->units.scalars[index - heat];
}

void scalars_clear(struct setup *setup)
{
    for (int n = 0; n < setup->problem.scalar_count; n++) {
        g_free(setup->state->carried[n].on);
        g_free(setup->state->carried[n].boundaries);
    }
    g_free(setup->state->carried);
    g_free(setup->state->scalars);
    g_free(setup->state->conversions);
}
