/* From the keys of zones to the inputs of their cells, and to a source of heat. */
#include "app/setup/zones.h"

#include "app/setup/stages.h"

static bool acts_on_flow(const struct zone_settings *keys)
{
    return keys->permeability.given || keys->inertial_resistance.given || keys->acceleration.given;
}

static bool differs_by_axis(const struct value *value)
{
    return value->count > 1 &&
           (value->numbers[0] != value->numbers[1] || value->numbers[0] != value->numbers[value->count - 1]);
}

static bool check_keys(const struct setup *setup, const struct zone_settings *keys, struct error *error)
{
    if (!acts_on_flow(keys) && !keys->body.power.given)
        return heading_fail(&keys->body.heading, error,
                            "does nothing; give it \"permeability\", \"inertial_resistance\", \"acceleration\" or "
                            "\"power\"");
    if (!value_is_uniform(&keys->body.angle))
        return value_fail(&keys->body.angle, error, "cannot use t, as a zone does not move");
    if (!value_is_zero(&keys->body.angle) &&
        (differs_by_axis(&keys->permeability) || differs_by_axis(&keys->inertial_resistance)))
        return value_fail(&keys->body.angle, error,
                          "a resistance that differs by axis goes by the domain's axes, and cannot turn with the zone; "
                          "turn the rest of the case instead");
    if (keys->permeability.given && setup->state->rheology.on)
        return value_fail(&keys->permeability, error,
                          "Darcy's law needs a fluid of one viscosity; set fluid.rheology = newtonian");
    if (acts_on_flow(keys) && setup->problem.choices.precision == PRECISION_FIXED16)
        return heading_fail(&keys->body.heading, error,
                            "adds too little in a step for precision = fixed16; set lattice.precision = single");
    return true;
}

bool zones_lay_out(struct setup *setup, struct error *error)
{
    struct setup_state *state = setup->state;
    state->zone_count = settings_count(&state->settings, SECTION_ZONE);
    state->zones = g_new0(struct zone, state->zone_count + 1);
    EACH_ZONE (zone, setup) {
        zone->keys = settings_get(&state->settings, SECTION_ZONE, (int)(zone - state->zones));
        zone->body.settings = &zone->keys->body;
        if (!check_keys(setup, zone->keys, error) || !bodies_lay_out_shape(setup, &zone->body, error))
            return false;
        /* For traits_of, until the shapes are built. */
        if (acts_on_flow(zone->keys))
            setup->problem.inputs.box = box_of_grid(&setup->problem.grid);
    }
    return true;
}

/* That of the stream; else that of the fans; else the longest. */
static int flow_axis(const struct setup *setup)
{
    if (setup->state->conduit.axis >= 0)
        return setup->state->conduit.axis;
    double pushes[3] = {0};
    const int *cells = setup->problem.grid.cells;
    int axis = 0;
    for (int a = 0; a < 3; a++) {
        EACH_ZONE (zone, setup)
            pushes[a] += fabs(zone->keys->acceleration.numbers[a]);
        axis = pushes[a] > pushes[axis] || (pushes[a] == pushes[axis] && cells[a] > cells[axis]) ? a : axis;
    }
    return axis;
}

static void measure(const struct setup *setup, struct zone *zone, const double *solids)
{
    const struct problem *problem = &setup->problem;
    int axis = setup->state->flow_axis, planes = problem->grid.cells[axis];
    double dx = setup->units.dx, side = pow(dx, setup->units.dimensions - 1);
    g_autofree double *sums = g_new0(double, 2 * (size_t)planes); /* for each plane, of shares and of cells */
    struct box own = box_overlap(problem_share(problem), &zone->coverage.box);
    EACH_CELL (at, &own)
        if (!geometry_is_solid(&problem->geometry, grid_index(&problem->grid, at))) {
            sums[2 * at[axis]] += coverage_at(&zone->coverage, at);
            sums[2 * at[axis] + 1] += coverage_at(&zone->coverage, at) > 0;
        }
    ranks_combine(problem->ranks, COMBINE_SUM, sums, 2 * (size_t)planes);
    for (int n = 0; n < planes; n++) {
        double fluid = (double)grid_count(&problem->grid) / planes - solids[n];
        zone->volume += sums[2 * n] * side * dx;
        zone->thickness += sums[2 * n] / fmax(fluid, 1) * dx;
        if (fluid > 0 && sums[2 * n + 1] >= fluid && (zone->narrowest == 0 || fluid * side < zone->narrowest))
            zone->narrowest = fluid * side;
    }
}

bool zones_build(struct setup *setup, struct error *error)
{
    struct problem *problem = &setup->problem;
    if (!setup->state->zone_count)
        return true;
    setup->state->flow_axis = flow_axis(setup);
    g_autofree double *solids = sample_solids(setup, setup->state->flow_axis);
    struct box *inputs = &problem->inputs.box;
    *inputs = (struct box){0};
    EACH_ZONE (zone, setup) {
        if (!ranks_agree(problem->ranks, bodies_build_shape(setup, &zone->body, error), error))
            return false;
        zone->coverage = coverage_of(&zone->body.shape, &problem->grid, body_is_mask(&zone->keys->body));
        for (int64_t n = 0; n < box_count(&zone->coverage.box); n++)
            zone->fullest = fmax(zone->fullest, zone->coverage.shares[n]);
        measure(setup, zone, solids);
        if (zone->volume == 0)
            return heading_fail(&zone->keys->body.heading, error,
                                "holds no fluid: it is flat, outside the domain or within a body, or it lies between "
                                "the cells of %g; check its size, its place and their units",
                                setup->units.dx);
        const struct box *box = &zone->coverage.box;
        bool first = !box_count(inputs);
        for (int a = 0; a < 3 && acts_on_flow(zone->keys); a++) {
            inputs->low[a] = first ? box->low[a] : MIN(inputs->low[a], box->low[a]);
            inputs->high[a] = MAX(inputs->high[a], box->high[a]);
        }
    }
    return true;
}

/* A function plus, for each zone, its share of a cell times an amount. */
struct zoned {
    const struct setup *setup;
    struct function base;
    double amounts[];
};

static double call_zoned(void *context, const double at[3])
{
    const struct zoned *zoned = context;
    int cell[3] = {(int)at[0], (int)at[1], (int)at[2]};
    double sum = function_at(&zoned->base, at);
    const double *amount = zoned->amounts;
    EACH_ZONE (zone, zoned->setup)
        sum += *amount++ * coverage_at(&zone->coverage, cell);
    return sum;
}

enum amount { AMOUNT_FORCE, AMOUNT_LINEAR, AMOUNT_INERTIAL, AMOUNT_POWER };

static struct function convert(struct setup *setup, struct function base, enum amount amount, int axis, double scale)
{
    size_t size = sizeof(struct zoned) + setup->state->zone_count * sizeof(double);
    g_autofree struct zoned *zoned = g_malloc(size);
    *zoned = (struct zoned){setup, base};
    EACH_ZONE (zone, setup)
        zoned->amounts[zone - setup->state->zones] =
            scale * (amount == AMOUNT_FORCE      ? zone->keys->acceleration.numbers[axis]
                     : amount == AMOUNT_LINEAR   ? zone_linear_drag(setup, zone, axis)
                     : amount == AMOUNT_INERTIAL ? zone_inertial_drag(zone, axis)
                                                 : zone->keys->body.power.number / zone->volume);
    return convert_function(setup, call_zoned, zoned, size);
}

void zones_convert(struct setup *setup)
{
    struct cell_inputs *inputs = &setup->problem.inputs;
    double dx = setup->units.dx, dt = setup->units.dt;
    for (int a = 0; a < setup->units.dimensions && box_count(&inputs->box); a++) {
        inputs->force[a] = convert(setup, (struct function){0}, AMOUNT_FORCE, a, dt * dt / dx);
        inputs->drag[a] = convert(setup, (struct function){0}, AMOUNT_LINEAR, a, dt);
        inputs->inertial_drag[a] = convert(setup, (struct function){0}, AMOUNT_INERTIAL, a, dx);
    }
}

struct function zones_add_heat(struct setup *setup, struct function source, double scale)
{
    EACH_ZONE (zone, setup)
        if (zone->keys->body.power.given)
            return convert(setup, source, AMOUNT_POWER, 0, scale);
    return source;
}

void zones_clear(struct setup *setup)
{
    EACH_ZONE (zone, setup) {
        body_clear(&zone->body);
        g_free(zone->coverage.shares);
    }
    g_free(setup->state->zones);
}
