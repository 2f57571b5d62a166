/* Numbers and formulas in lattice units. */
#include "app/setup/stages.h"

struct converted {
    struct formula *formula;
    struct setup *setup;
    struct conversion conversion;
};

static double call_with_position(void *context, const double at[3])
{
    const struct converted *converted = context;
    double user[3];
    units_to_user(&converted->setup->units, at, user);
    return (formula_at(converted->formula, user) - converted->conversion.offset) / converted->conversion.scale;
}

static double call_with_time(void *context, const double at[3])
{
    const struct converted *converted = context;
    return formula_at(converted->formula, (double[3]){at[0] * converted->setup->units.dt}) /
           converted->conversion.scale;
}

struct function convert_function(struct setup *setup, double (*call)(void *, const double[3]), const void *context,
                                 size_t size)
{
    void *kept = g_memdup2(context, size);
    g_ptr_array_add(setup->state->contexts, kept);
    return (struct function){call, kept, 0};
}

struct function convert_formula(struct setup *setup, struct formula *formula, struct conversion conversion)
{
    if (formula_is_constant(formula))
        return (struct function){.constant = (formula_at(formula, NULL) - conversion.offset) / conversion.scale};
    struct converted converted = {formula, setup, conversion};
    return convert_function(setup, call_with_position, &converted, sizeof converted);
}

struct function convert_time_formula(struct setup *setup, struct formula *formula, double unit)
{
    struct converted converted = {formula, setup, {unit}};
    return convert_function(setup, call_with_time, &converted, sizeof converted);
}

static void *copy_converted(void *context)
{
    struct converted copy = *(const struct converted *)context;
    copy.formula = formula_copy(copy.formula);
    return convert_function(copy.setup, NULL, &copy, sizeof copy).context;
}

void convert_inside(struct setup *setup, struct formula *formula, struct shape *shape)
{
    shape->inside = convert_formula(setup, formula, units_of(&setup->units, DIMENSION_NONE));
    shape->copy_inside = shape->inside.call ? copy_converted : NULL;
}

/* Leaves the functions alone where the value is not there. */
static void convert_value(struct setup *setup, const struct value *value, enum dimension dimension,
                          struct function *functions)
{
    for (int i = 0; value && i < value->count; i++)
        functions[i] = convert_formula(setup, value->formulas[i], units_of(&setup->units, dimension));
}

static void convert_surface(struct setup *setup, const struct condition *condition, struct surface *surface)
{
    const struct units *units = &setup->units;
    convert_value(setup, condition->velocity, DIMENSION_VELOCITY, surface->velocity);
    surface->flow_rate = condition->flow_rate / units_flow_rate(units);
    surface->resistance = condition->resistance * units_flow_rate(units) / units_of(units, DIMENSION_PRESSURE).scale;
    if (condition->modulation)
        surface->modulation = convert_time_formula(setup, condition->modulation->formulas[0], 1);
}

void convert_problem(struct setup *setup)
{
    const struct settings *settings = &setup->state->settings;
    const struct units *units = &setup->units;
    struct problem *problem = &setup->problem;
    double per_diffusivity = units->dt / (units->dx * units->dx), per_acceleration = units->dt * units->dt / units->dx;
    problem->tau = settings->lattice->tau.given ? settings->lattice->tau.number
                                                : 0.5 + 3 * setup->fluid.viscosity * per_diffusivity;
    for (int a = 0; a < 3; a++)
        problem->acceleration[a] =
            problem->grid.periodic[a] * settings->fluid->acceleration.numbers[a] * per_acceleration;
    /* A difference of pressure makes a sound wave at the start, which may move the fluid faster than the flow will. */
    double sound = sqrt(3) * setup->state->drives.pressure_span / units_of(units, DIMENSION_PRESSURE).scale;
    problem->speed = fmax(setup_lattice_speed(setup), sound);
    convert_value(setup, &settings->initial->velocity, DIMENSION_VELOCITY, problem->initial_velocity);
    for (int s = 0; s < problem->surface_count; s++)
        convert_surface(setup, &setup->state->conditions[s], &setup->state->surfaces[s]);
}
