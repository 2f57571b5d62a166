#include "app/run/quantity.h"

#include "app/run/scalar_quantities.h"
#include "solver/geometry/shape.h"
#include "solver/model/nest.h"

#include <math.h>

static double user_value(const struct reading *reading, enum dimension dimension, double lattice_value)
{
    return units_convert(units_of(&reading->setup->units, dimension), lattice_value);
}

/* The table's functions share a signature, and most need only part of it. */
#define QUANTITY(name)                                                                                                 \
    static double name(const struct reading *reading, G_GNUC_UNUSED int index, G_GNUC_UNUSED int axis)

QUANTITY(kinetic_energy)
{
    return reading->sample->kinetic_energy * pow(user_value(reading, DIMENSION_VELOCITY, 1), 2);
}

QUANTITY(mass)
{
    return reading->sample->mass / reading->initial_mass;
}

QUANTITY(residual)
{
    return reading->residual;
}

QUANTITY(bulk)
{
    return user_value(reading, DIMENSION_VELOCITY, reading->sample->bulk[axis]);
}

QUANTITY(acceleration)
{
    return user_value(reading, DIMENSION_VELOCITY, reading->sample->acceleration[axis]) / reading->setup->units.dt;
}

QUANTITY(y_plus)
{
    return reading->sample->surfaces[index].y_plus;
}

QUANTITY(max_speed)
{
    return user_value(reading, DIMENSION_VELOCITY, reading->sample->peak_speed);
}

QUANTITY(clamped)
{
    return reading->sample->clamped;
}

QUANTITY(porosity)
{
    const struct problem *problem = &reading->setup->problem;
    return nest_fluid_volume(problem) / (double)grid_count(&problem->grid);
}

QUANTITY(permeability)
{
    const struct fluid *fluid = &reading->setup->fluid;
    double along = 0, square = 0;
    for (int a = 0; a < 3; a++) {
        along += bulk(reading, 0, a) * fluid->drive[a];
        square += fluid->drive[a] * fluid->drive[a];
    }
    return fluid->viscosity * along / square;
}

QUANTITY(sample_permeability)
{
    return reading->sample->permeability[axis] * pow(reading->setup->units.dx, 2);
}

QUANTITY(tortuosity)
{
    return reading->sample->tortuosity[axis];
}

QUANTITY(connected_porosity)
{
    return reading->setup->problem.permeameter.connected_porosity;
}

QUANTITY(flow_rate)
{
    return reading->sample->surfaces[index].flow_rate * units_flow_rate(&reading->setup->units);
}

QUANTITY(opening_pressure)
{
    return user_value(reading, DIMENSION_PRESSURE, reading->sample->surfaces[index].pressure);
}

static bool is_open(const struct setup *setup, int surface, bool inlet)
{
    return surface_is_opening(&setup->problem.surfaces[surface]) && setup->scales[surface].wetted > 0 &&
           setup_is_inlet(setup, surface) == inlet;
}

/* Over the inlets or the outlets, by their flow; by their area while nothing flows. */
static double mean_pressure(const struct reading *reading, bool inlets)
{
    double sums[2] = {0}, weights[2] = {0};
    for (int s = 0; s < reading->setup->problem.surface_count; s++)
        for (int k = 0; k < 2 && is_open(reading->setup, s, inlets); k++) {
            double weight = k ? reading->setup->scales[s].wetted : fabs(reading->sample->surfaces[s].flow_rate);
            sums[k] += weight * reading->sample->surfaces[s].pressure;
            weights[k] += weight;
        }
    return weights[0] > 0 ? sums[0] / weights[0] : sums[1] / weights[1];
}

QUANTITY(pressure_drop)
{
    return units_of(&reading->setup->units, DIMENSION_PRESSURE).scale *
           (mean_pressure(reading, true) - mean_pressure(reading, false));
}

/* The force or the torque on a body's links, less what they take of the pressure on the openings that it lines. */
static double load_on(const struct reading *reading, int body, int axis, bool turning)
{
    const struct setup *setup = reading->setup;
    const struct problem *problem = &setup->problem;
    const struct surface_sample *samples = reading->sample->surfaces;
    double load = turning ? samples[body].torque[axis] : samples[body].force[axis];
    for (int s = 0; s < problem->surface_count && !problem->surfaces[s].shape; s++) {
        struct vec arm = vec_add(VEC(problem->geometry.apertures[s].middle), -1, VEC(problem->surfaces[body].pivot));
        struct vec excess = setup->linings[s].excess;
        if (setup->linings[s].body == body)
            load -= samples[s].pressure * (turning ? vec_cross(arm, excess) : excess).v[axis];
    }
    return load;
}

QUANTITY(force)
{
    return load_on(reading, index, axis, false) * units_force(&reading->setup->units);
}

QUANTITY(torque)
{
    return load_on(reading, index, axis, true) * units_torque(&reading->setup->units);
}

QUANTITY(coefficient)
{
    const struct setup *setup = reading->setup;
    double dynamic_pressure = setup->fluid.density * pow(setup->reference.velocity, 2) / 2;
    return force(reading, index, axis) / (dynamic_pressure * setup->scales[index].area);
}

QUANTITY(body_position)
{
    double at[3];
    units_to_user(&reading->setup->units, reading->sample->surfaces[index].pose.position.v, at);
    return at[axis];
}

QUANTITY(body_velocity)
{
    return user_value(reading, DIMENSION_VELOCITY, reading->sample->surfaces[index].pose.velocity.v[axis]);
}

QUANTITY(body_spin)
{
    const struct motion *motion = &reading->setup->problem.surfaces[index].motion;
    return (motion->kind ? reading->sample->surfaces[index].pose.spin.v : motion->spin)[axis] /
           reading->setup->units.dt;
}

QUANTITY(power)
{
    double sum = 0;
    for (int a = 0; a < 3; a++)
        sum -= force(reading, index, a) * body_velocity(reading, index, a) +
               torque(reading, index, a) * body_spin(reading, index, a);
    return sum;
}

QUANTITY(probe_velocity)
{
    return user_value(reading, DIMENSION_VELOCITY, reading->sample->probes[index].velocity[axis]);
}

QUANTITY(probe_pressure)
{
    return user_value(reading, DIMENSION_PRESSURE, reading->sample->probes[index].pressure);
}

const struct quantity quantities[] = {
    {"kinetic_energy", OWNER_BOX, kinetic_energy, 0, 0, PLOT_LINEAR, "mean of u²/2 over the fluid"},
    {"mass", OWNER_BOX, mass, 0, 0, PLOT_NEVER, "mass of the fluid, divided by that at the start"},
    {"residual", OWNER_BOX, residual, 0, 0, PLOT_LOG,
     "relative change of the flow at the latest steady test; in a run that waits for its means, their largest relative "
     "error"},
    {"bulk.ux", OWNER_BOX, bulk, 0, 0, PLOT_NEVER, "mean x velocity over the whole box, with solids as zero"},
    {"bulk.uy", OWNER_BOX, bulk, 1, 0, PLOT_NEVER, "the same along y"},
    {"bulk.uz", OWNER_BOX, bulk, 2, NEED_3D, PLOT_NEVER, "the same along z"},
    {"acceleration.x", OWNER_BOX, acceleration, 0, NEED_HELD, PLOT_LINEAR,
     "force per unit mass that holds `bulk_velocity`, along x"},
    {"acceleration.y", OWNER_BOX, acceleration, 1, NEED_HELD, PLOT_NEVER, "the same along y"},
    {"acceleration.z", OWNER_BOX, acceleration, 2, NEED_HELD | NEED_3D, PLOT_NEVER, "the same along z"},
    {"porosity", OWNER_BOX, porosity, 0, 0, PLOT_NEVER, "share of the cells that are fluid"},
    {"permeability", OWNER_BOX, permeability, 0, NEED_DRIVE, PLOT_LINEAR,
     "viscosity × bulk velocity along the drive / (acceleration − pressure gradient / density)"},
    {"connected_porosity", OWNER_BOX, connected_porosity, 0, NEED_SAMPLE, PLOT_NEVER,
     "share of the cells that are fluid with a path along a measured axis"},
    {"permeability_x", OWNER_BOX, sample_permeability, 0, NEED_SAMPLE_X, PLOT_LINEAR,
     "of the sample along x, extrapolated to the steady state; 0 without a path"},
    {"permeability_y", OWNER_BOX, sample_permeability, 1, NEED_SAMPLE_Y, PLOT_LINEAR, "the same along y"},
    {"permeability_z", OWNER_BOX, sample_permeability, 2, NEED_SAMPLE_Z, PLOT_LINEAR, "the same along z"},
    {"tortuosity_x", OWNER_BOX, tortuosity, 0, NEED_SAMPLE_X, PLOT_NEVER,
     "mean speed / mean x velocity, in the flow along x"},
    {"tortuosity_y", OWNER_BOX, tortuosity, 1, NEED_SAMPLE_Y, PLOT_NEVER, "the same along y"},
    {"tortuosity_z", OWNER_BOX, tortuosity, 2, NEED_SAMPLE_Z, PLOT_NEVER, "the same along z"},
    {"max_speed", OWNER_BOX, max_speed, 0, 0, PLOT_NEVER, "highest speed in any cell"},
    {"clamped", OWNER_BOX, clamped, 0, NEED_RHEOLOGY, PLOT_NEVER,
     "share of the fluid whose viscosity is held at the lattice's highest, as where it has not yielded"},
    {"pressure_drop", OWNER_BOX, pressure_drop, 0, NEED_THROUGH, PLOT_LINEAR,
     "pressure at the inlets less that at the outlets, each weighted by its flow rate"},
    {"min_temperature", OWNER_BOX, scalar_low, 0, NEED_HEAT, PLOT_NEVER,
     "lowest temperature in the fluid and in bodies that conduct"},
    {"max_temperature", OWNER_BOX, scalar_high, 0, NEED_HEAT, PLOT_LINEAR, "the highest"},
    {"min_NAME", OWNER_BOX, scalar_low, 0, NEED_SCALAR, PLOT_NEVER, "lowest value of a scalar"},
    {"max_NAME", OWNER_BOX, scalar_high, 0, NEED_SCALAR, PLOT_LINEAR, "the highest"},

    {"flow_rate", OWNER_OPENING, flow_rate, 0, 0, PLOT_LINEAR,
     "volume that leaves per unit time; negative at an inlet"},
    {"pressure", OWNER_OPENING, opening_pressure, 0, 0, PLOT_LINEAR, "mean pressure"},
    {"temperature", OWNER_OPENING, scalar_at_opening, 0, NEED_HEAT, PLOT_LINEAR, "flow-weighted mean temperature"},
    {"temperature_mixing", OWNER_OPENING, scalar_mixing, 0, NEED_HEAT | NEED_MIXING, PLOT_LINEAR,
     "1 less its flow-weighted standard deviation over that of the inlets together"},
    {"NAME", OWNER_OPENING, scalar_at_opening, 0, NEED_SCALAR, PLOT_LINEAR, "flow-weighted mean of a scalar"},
    {"NAME_mixing", OWNER_OPENING, scalar_mixing, 0, NEED_SCALAR | NEED_MIXING, PLOT_LINEAR, "as `temperature_mixing`"},

    {"fx", OWNER_BODY, force, 0, 0, PLOT_WITHOUT_AREA, "force of the fluid on the body along x"},
    {"fy", OWNER_BODY, force, 1, 0, PLOT_WITHOUT_AREA, "the same along y"},
    {"fz", OWNER_BODY, force, 2, NEED_3D, PLOT_WITHOUT_AREA, "the same along z"},
    {"torque", OWNER_BODY, torque, 2, 0, PLOT_LINEAR, "torque about z through the pivot, anticlockwise"},
    {"torque_x", OWNER_BODY, torque, 0, NEED_3D, PLOT_NEVER, "the same about x"},
    {"torque_y", OWNER_BODY, torque, 1, NEED_3D, PLOT_NEVER, "the same about y"},
    {"cd", OWNER_BODY, coefficient, 0, NEED_AREA, PLOT_LINEAR, "drag coefficient, 2 fx / (density × velocity² × area)"},
    {"cl", OWNER_BODY, coefficient, 1, NEED_AREA, PLOT_LINEAR, "lift coefficient, the same of fy"},
    {"cz", OWNER_BODY, coefficient, 2, NEED_3D | NEED_AREA, PLOT_LINEAR, "the same of fz: the lift, where z is up"},
    {"x", OWNER_BODY, body_position, 0, NEED_TRAVEL, PLOT_NEVER,
     "where a moving body's pivot is, or a free one's centre of mass; it counts on through periodic faces"},
    {"y", OWNER_BODY, body_position, 1, NEED_TRAVEL, PLOT_NEVER, "the same along y"},
    {"z", OWNER_BODY, body_position, 2, NEED_3D | NEED_TRAVEL, PLOT_NEVER, "the same along z"},
    {"ux", OWNER_BODY, body_velocity, 0, NEED_TRAVEL, PLOT_IF_FREE, "x velocity of that point"},
    {"uy", OWNER_BODY, body_velocity, 1, NEED_TRAVEL, PLOT_IF_FREE, "the same along y"},
    {"uz", OWNER_BODY, body_velocity, 2, NEED_3D | NEED_TRAVEL, PLOT_IF_FREE, "the same along z"},
    {"spin", OWNER_BODY, body_spin, 2, NEED_TRAVEL, PLOT_NEVER, "angular velocity about z, in radians per unit time"},
    {"spin_x", OWNER_BODY, body_spin, 0, NEED_3D | NEED_TRAVEL, PLOT_NEVER, "the same about x"},
    {"spin_y", OWNER_BODY, body_spin, 1, NEED_3D | NEED_TRAVEL, PLOT_NEVER, "the same about y"},
    {"power", OWNER_BODY, power, 0, NEED_MOTION, PLOT_LINEAR,
     "work that a body which moves or spins does on the fluid, per unit time; negative for a turbine"},

    {"y_plus", OWNER_SURFACE, y_plus, 0, NEED_MODELLED, PLOT_NEVER,
     "of a modelled wall: the mean friction velocity × half a cell / viscosity"},
    {"heat_rate", OWNER_SURFACE, heat_rate, 0, NEED_HEAT | NEED_EXCHANGE, PLOT_LINEAR,
     "heat that enters the fluid per unit time; what an opening carries is counted from the reference temperature"},
    {"nusselt", OWNER_SURFACE, nusselt, 0, NEED_HEAT | NEED_EXCHANGE | NEED_NUSSELT, PLOT_LINEAR,
     "mean heat flux × length / (conductivity × temperature difference)"},
    {"max_temperature", OWNER_SURFACE, scalar_peak, 0, NEED_HEAT | NEED_HEATED, PLOT_LINEAR,
     "highest temperature in a body that conducts, or on a surface with a flux"},
    {"NAME_rate", OWNER_SURFACE, scalar_inflow, 0, NEED_SCALAR | NEED_EXCHANGE, PLOT_NEVER,
     "value × volume that enters the fluid per unit time"},

    {"ux", OWNER_PROBE, probe_velocity, 0, 0, PLOT_LINEAR, "x velocity at the point"},
    {"uy", OWNER_PROBE, probe_velocity, 1, 0, PLOT_LINEAR, "the same along y"},
    {"uz", OWNER_PROBE, probe_velocity, 2, NEED_3D, PLOT_LINEAR, "the same along z"},
    {"pressure", OWNER_PROBE, probe_pressure, 0, 0, PLOT_LINEAR, "pressure"},
    {"temperature", OWNER_PROBE, scalar_at_probe, 0, NEED_HEAT, PLOT_LINEAR, "temperature"},
    {"NAME", OWNER_PROBE, scalar_at_probe, 0, NEED_SCALAR, PLOT_LINEAR, "a scalar"},
    {0},
};

static unsigned case_features(const struct setup *setup)
{
    const double *drive = setup->fluid.drive;
    bool has_inlet = false, has_outlet = false;
    for (int s = 0; s < setup->problem.surface_count; s++) {
        has_inlet |= is_open(setup, s, true);
        has_outlet |= is_open(setup, s, false);
    }
    unsigned axes = setup->problem.permeameter.asked;
    return (axes ? NEED_SAMPLE : 0) | axes * NEED_SAMPLE_X | (has_inlet && has_outlet ? NEED_THROUGH : 0) |
           (setup->problem.grid.dimensions == 3 ? NEED_3D : 0) |
           (setup->problem.rheology.on                        ? NEED_RHEOLOGY
            : drive[0] != 0 || drive[1] != 0 || drive[2] != 0 ? NEED_DRIVE
                                                              : 0) |
           (vector_length(setup->problem.bulk_velocity) > 0 ? NEED_HELD : 0);
}

/* What a case has of one of its scalars, for an owner. */
static unsigned scalar_features(const struct setup *setup, enum owner owner, int index, int scalar)
{
    bool of_heat = scalar < setup->problem.heat.on;
    unsigned features = of_heat ? NEED_HEAT : NEED_SCALAR;
    if (owner != OWNER_OPENING && owner != OWNER_SURFACE)
        return features;
    const struct surface *surface = &setup->problem.surfaces[index];
    enum exchange_kind kind = setup->problem.scalars[scalar].boundaries[index].kind;
    bool conducts = of_heat && surface->conductor.on, touches = of_heat || setup->scales[index].wetted > 0;
    return features |
           (touches && (surface_is_opening(surface) || kind != EXCHANGE_NONE || conducts) ? NEED_EXCHANGE : 0) |
           (kind == EXCHANGE_FLUX || conducts ? NEED_HEATED : 0) |
           (!setup_is_inlet(setup, index) && setup_inlets_differ(setup, scalar) ? NEED_MIXING : 0);
}

static void add_column(GArray *columns, const struct quantity *quantity, struct column column, const char *scalar,
                       unsigned features)
{
    if (quantity->needs & ~features)
        return;
    GString *name = g_string_new(quantity->name);
    if (scalar)
        g_string_replace(name, "NAME", scalar, 1);
    if (column.owner_name)
        g_string_prepend(g_string_prepend_c(name, '.'), column.owner_name);
    column.name = g_string_free(name, false);
    column.owner_name = g_strdup(column.owner_name);
    column.quantity = quantity;
    column.plotted = quantity->plotting == PLOT_WITHOUT_AREA ? !(features & NEED_AREA)
                     : quantity->plotting == PLOT_IF_FREE    ? (features & NEED_FREE) != 0
                                                             : quantity->plotting != PLOT_NEVER;
    g_array_append_val(columns, column);
}

static void add_columns(GArray *columns, const struct setup *setup, enum owner owner, int index, const char *owner_name,
                        unsigned features)
{
    for (const struct quantity *quantity = quantities; quantity->name; quantity++) {
        struct column column = {.owner_name = (char *)owner_name, .index = index, .axis = quantity->axis};
        if (quantity->owner != owner)
            continue;
        if (!(quantity->needs & (NEED_HEAT | NEED_SCALAR)))
            add_column(columns, quantity, column, NULL, features);
        else
            for (column.axis = 0; column.axis < setup->problem.scalar_count; column.axis++)
                add_column(columns, quantity, column, setup->problem.scalars[column.axis].name,
                           features | scalar_features(setup, owner, index, column.axis));
    }
}

static void add_surface_columns(GArray *columns, const struct setup *setup, int index, unsigned features)
{
    const struct surface *surface = &setup->problem.surfaces[index];
    const struct surface_scales *scales = &setup->scales[index];
    bool is_opening = surface_is_opening(surface);
    bool has_nusselt =
        !is_opening && scales->wetted > 0 && scales->length > 0 && setup->reference.temperature_difference > 0;
    features |= (scales->area > 0 ? NEED_AREA : 0) | (has_nusselt ? NEED_NUSSELT : 0) |
                (surface->rule != WALL_NO_SLIP ? NEED_MODELLED : 0) | (surface->motion.kind ? NEED_TRAVEL : 0) |
                (surface->motion.kind || vector_length(surface->motion.spin) > 0 ? NEED_MOTION : 0) |
                (surface->motion.kind == MOTION_FREE ? NEED_FREE : 0);
    guint first = columns->len;
    if (scales->wetted > 0 && (is_opening || surface->shape))
        add_columns(columns, setup, is_opening ? OWNER_OPENING : OWNER_BODY, index, surface->name, features);
    /* The force on a vessel's wall is seldom what its flow is run for. */
    for (guint i = first; i < columns->len && surface->shape && surface->shape->invert && !scales->area; i++)
        g_array_index(columns, struct column, i).plotted &= is_opening || !(features & NEED_THROUGH);
    add_columns(columns, setup, OWNER_SURFACE, index, surface->name, features);
}

static void clear_column(void *item)
{
    struct column *column = item;
    g_free(column->name);
    g_free(column->owner_name);
}

GArray *quantity_columns(const struct setup *setup)
{
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(struct column));
    g_array_set_clear_func(columns, clear_column);
    unsigned features = case_features(setup);
    add_columns(columns, setup, OWNER_BOX, 0, NULL, features);
    for (int i = 0; i < setup->problem.surface_count; i++)
        if (setup->scales[i].wetted > 0 || setup->problem.geometry.conductors)
            add_surface_columns(columns, setup, i, features);
    for (int i = 0; i < setup->problem.probe_count; i++)
        add_columns(columns, setup, OWNER_PROBE, i, setup->probe_names[i], features);
    return columns;
}

int quantity_find(const GArray *columns, enum owner owner, int index, const char *name)
{
    for (guint i = 0; i < columns->len; i++) {
        const struct column *column = &g_array_index(columns, struct column, i);
        if (column->quantity && column->quantity->owner == owner && column->index == index &&
            g_str_equal(column->quantity->name, name))
            return (int)i;
    }
    return -1;
}

const char *quantity_unit(const struct units *units, const char *result)
{
    static const struct {
        double (*value)(const struct reading *reading, int index, int axis);
        const char *unit, *flat; /* the second for a unit of depth, if that differs */
    } rows[] = {
        {kinetic_energy, "m²/s²"},   {bulk, "m/s"},
        {max_speed, "m/s"},          {probe_velocity, "m/s"},
        {permeability, "m²"},        {pressure_drop, "Pa"},
        {opening_pressure, "Pa"},    {probe_pressure, "Pa"},
        {flow_rate, "m³/s", "m²/s"}, {force, "N", "N/m"},
        {torque, "N m", "N m/m"},    {heat_rate, "W", "W/m"},
        {acceleration, "m/s²"},      {sample_permeability, "m²"},
        {body_position, "m"},        {body_velocity, "m/s"},
        {body_spin, "rad/s"},        {power, "W", "W/m"},
    };
    if (!units->si || g_str_equal(result, "time"))
        return units->si ? "s" : NULL;
    g_autoptr(GRegex) statistic = g_regex_new("\\.(mean|mean_error|rms|min|max)$", 0, 0, NULL);
    g_autofree char *name = g_regex_replace_literal(statistic, result, -1, 0, "", 0, NULL);
    const char *own = strchr(name, '.') && !g_str_has_prefix(name, "bulk.") && !g_str_has_prefix(name, "acceleration.")
                          ? strchr(name, '.') + 1
                          : name;
    for (const struct quantity *quantity = quantities; quantity->name; quantity++) {
        if (!g_str_equal(quantity->name, own) || (quantity->owner == OWNER_BOX) != (own == name))
            continue;
        if (g_str_has_suffix(own, "temperature"))
            return units->celsius ? "°C" : "K";
        for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
            if (rows[i].value == quantity->value)
                return units->dimensions == 2 && rows[i].flat ? rows[i].flat : rows[i].unit;
    }
    return NULL;
}
