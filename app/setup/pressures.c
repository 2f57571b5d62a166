/* Pressures. Only differences move an incompressible fluid, and the lattice has room only for small ones. So it holds
 * each pressure less three parts, which the results get back: a constant, the weight of the fluid at rest, and the mean
 * over the pressure openings at that time. What is left once the first two are gone is called a head here. */
#include "app/setup/stages.h"

static bool holds_pressure(const struct setup *setup, int surface)
{
    return setup->problem.surfaces[surface].kind == SURFACE_PRESSURE;
}

static double opening_head(const struct setup *setup, const struct condition *condition, const double at[3])
{
    return sample_head(setup, condition->pressure, condition->middle, at) +
           value_at(condition->pressure, at) * (condition_modulation(condition, 0) - 1);
}

/* By how much the mean over an opening has risen since time 0. */
static double rise_of(const struct condition *condition, double time)
{
    return condition->modulation ? tally_mean(&condition->pressures) *
                                       (condition_modulation(condition, time) - condition_modulation(condition, 0))
                                 : 0;
}

/* Adjoining openings with the same pressure lead to one reservoir at rest, so they share the middle of their area. */
static void find_middle(struct setup *setup, int surface)
{
    const struct aperture *apertures = setup->problem.geometry.apertures;
    struct condition *own = &setup->state->conditions[surface];
    double area = 0, middle[3] = {0};
    for (int s = 0; s < setup->problem.surface_count; s++) {
        const struct condition *other = &setup->state->conditions[s];
        if (!holds_pressure(setup, s) || apertures[s].joined != apertures[surface].joined ||
            tally_mean(&other->pressures) != tally_mean(&own->pressures))
            continue;
        area += apertures[s].area;
        for (int a = 0; a < 3; a++)
            middle[a] += (apertures[s].middle[a] - middle[a]) * apertures[s].area / area;
    }
    units_to_user(&setup->units, middle, own->middle);
}

/* The opening with the lowest head, or NULL. One with a modulation is taken only if all have one. */
static const struct condition *reference_opening(const struct setup *setup)
{
    const struct condition *lowest = NULL;
    double least = INFINITY;
    for (int s = 0; s < setup->problem.surface_count; s++) {
        const struct condition *condition = &setup->state->conditions[s];
        if (!holds_pressure(setup, s) || (lowest && condition->modulation && !lowest->modulation))
            continue;
        double head = tally_mean(&condition->pressures) * condition_modulation(condition, 0) +
                      sample_head(setup, NULL, condition->middle, condition->middle);
        if (!lowest || head < least || (lowest->modulation && !condition->modulation)) {
            lowest = condition;
            least = head;
        }
    }
    return lowest;
}

static void sample_heads(struct setup *setup)
{
    const struct problem *problem = &setup->problem;
    EACH_OWN_CUT (cut, problem) {
        struct condition *condition = &setup->state->conditions[cut->surface];
        double point[3], at[3];
        if (!holds_pressure(setup, cut->surface) || cut->direction >= 2 * problem->grid.dimensions)
            continue;
        problem_cut_point(problem, cut, point);
        units_to_user(&setup->units, point, at);
        tally_add(&condition->heads, opening_head(setup, condition, at), true);
    }
    for (int s = 0; s < problem->surface_count; s++)
        if (holds_pressure(setup, s))
            tally_combine(setup, &setup->state->conditions[s].heads);
}

/* The position of each plane of cell faces along an axis, stretched where the fluid's cross-section is small. The
 * pressure that accelerates the fluid in a duct is linear in that position. */
static void measure_depths(struct setup *setup, int axis)
{
    const struct grid *grid = &setup->problem.grid;
    int planes = grid->cells[axis];
    g_autofree double *solid = sample_solids(setup, axis);
    double *depths = setup->state->depths[axis] = g_new0(double, planes + 1);
    g_ptr_array_add(setup->state->contexts, depths);
    for (int i = 0; i < planes; i++)
        depths[i + 1] = depths[i] + 1 / fmax((double)grid_count(grid) / planes - solid[i], 1);
    for (int i = 0; i <= planes; i++)
        depths[i] *= planes / depths[planes];
}

void pressures_lay_out(struct setup *setup)
{
    struct setup_state *state = setup->state;
    for (int a = 0; a < setup->units.dimensions; a++)
        state->gravity[a] = setup->problem.grid.periodic[a] ? 0 : state->settings.fluid->acceleration.numbers[a];
    for (int s = 0; s < setup->problem.surface_count; s++)
        if (holds_pressure(setup, s))
            find_middle(setup, s);
    for (int s = 0; s < setup->problem.surface_count; s++)
        if (holds_pressure(setup, s) && !setup->problem.surfaces[s].end &&
            !state->depths[setup->problem.surfaces[s].face / 2])
            measure_depths(setup, setup->problem.surfaces[s].face / 2);
    const struct condition *reference = reference_opening(setup);
    for (int a = 0; a < 3; a++)
        state->datum[a] = reference ? reference->middle[a] : state->gravity[a] != 0 ? sample_centre(setup, a) : 0;
    if (reference)
        setup->units.pressure_offset = tally_mean(&reference->pressures) * condition_modulation(reference, 0);
    sample_heads(setup);
}

/* An outlet is an exit if an inlet pushes the flow towards it at all times. */
static void check_exits(struct setup *setup, double time)
{
    double pushing = -INFINITY;
    for (int pass = 0; pass < 2; pass++)
        for (int s = 0; s < setup->problem.surface_count; s++) {
            const struct condition *condition = &setup->state->conditions[s];
            double head = holds_pressure(setup, s) ? tally_mean(&condition->heads) + rise_of(condition, time)
                          : condition->inflow != 0 ? INFINITY
                                                   : -INFINITY;
            if (condition->is_inlet)
                pushing = fmax(pushing, head);
            setup->state->surfaces[s].is_exit &= pass == 0 || head <= pushing;
        }
}

static void measure_head_at(struct setup *setup, double time)
{
    check_exits(setup, time);
    struct drives *drives = &setup->state->drives;
    double low = INFINITY, high = -INFINITY;
    int face = 0;
    for (int s = 0; s < setup->problem.surface_count; s++) {
        const struct condition *condition = &setup->state->conditions[s];
        if (!holds_pressure(setup, s))
            continue;
        double rise = rise_of(condition, time), spread = 0;
        if (condition->modulation)
            spread = (condition->pressures.high - condition->pressures.low) / 2 *
                     fabs(condition_modulation(condition, time) - condition_modulation(condition, 0));
        face = condition->heads.high + rise + spread > high ? setup->problem.surfaces[s].face : face;
        high = fmax(high, condition->heads.high + rise + spread);
        low = fmin(low, condition->heads.low + rise - spread);
    }
    if (high - low > drives->head) {
        drives->head = high - low;
        drives->head_face = face;
    }
}

/* Whether no modulation of a pressure has gone beyond 1, as on the way up a ramp. */
static bool is_within_ramps(const struct setup *setup, double time)
{
    for (int s = 0; s < setup->problem.surface_count; s++)
        if (holds_pressure(setup, s) && !(fabs(condition_modulation(&setup->state->conditions[s], time)) <= 1))
            return false;
    return true;
}

void pressures_measure(struct setup *setup, double duration)
{
    struct setup_state *state = setup->state;
    struct drives *drives = &state->drives;
    bool modulated = state->has_modulated_pressure, open = false;
    for (int s = 0; s < setup->problem.surface_count; s++) {
        open |= holds_pressure(setup, s);
        state->surfaces[s].is_exit = holds_pressure(setup, s) && !state->conditions[s].is_inlet;
    }
    drives->head = 0;
    for (int i = 0; i <= (modulated && duration > 0 ? MODULATION_SAMPLES : 0); i++) {
        measure_head_at(setup, modulation_sample_time(duration, i));
        /* A short run may stop part of the way up a ramp, and be extended later. */
        if (is_within_ramps(setup, modulation_sample_time(1000 * duration, i)))
            measure_head_at(setup, modulation_sample_time(1000 * duration, i));
    }
    double weight = setup->units.density * vector_length(state->gravity) * domain_longest_side(setup);
    if (drives->head <= 1e-12 * fabs(setup->units.pressure_offset) + 1e-9 * weight)
        drives->head = 0;
    drives->head = modulated ? modulation_rounded(drives->head) : drives->head;
    const struct tally *initial = &drives->initial_pressures;
    drives->pressure_span = fmax(drives->head, open             ? tally_peak(initial)
                                               : initial->count ? initial->high - initial->low
                                                                : 0);
}

/* ---- As functions for the solver ---- */

struct place {
    const struct setup *setup;
    const struct condition *condition;
    double gauge; /* the mean head at time 0 */
};

static double in_lattice_units(const struct setup *setup, double pressure)
{
    return pressure / units_of(&setup->units, DIMENSION_PRESSURE).scale;
}

/* Over the pressure openings: of the head at time 0, or of its rise by a later time. */
static double mean_over_openings(const struct setup *setup, bool of_rise, double time)
{
    double sum = 0, area = 0;
    for (int s = 0; s < setup->problem.surface_count; s++) {
        const struct condition *condition = &setup->state->conditions[s];
        if (!holds_pressure(setup, s))
            continue;
        sum += (double)condition->heads.count * (of_rise ? rise_of(condition, time) : tally_mean(&condition->heads));
        area += (double)condition->heads.count;
    }
    return area > 0 ? sum / area : 0;
}

static double call_gauge(void *context, const double at[3])
{
    const struct place *place = context;
    return in_lattice_units(place->setup,
                            place->gauge + mean_over_openings(place->setup, true, *at * place->setup->units.dt));
}

static double call_rise(void *context, const double at[3])
{
    const struct place *place = context;
    double time = *at * place->setup->units.dt;
    return in_lattice_units(place->setup,
                            rise_of(place->condition, time) - mean_over_openings(place->setup, true, time));
}

static double call_swing(void *context, const double at[3])
{
    const struct place *place = context;
    double user[3];
    units_to_user(&place->setup->units, at, user);
    return in_lattice_units(place->setup,
                            value_at(place->condition->pressure, user) - tally_mean(&place->condition->pressures));
}

static double call_pressure(void *context, const double at[3])
{
    const struct place *place = context;
    const struct condition *condition = place->condition;
    double user[3];
    units_to_user(&place->setup->units, at, user);
    double swung = condition->modulation ? call_swing(context, at) * condition_modulation(condition, 0) : 0;
    return in_lattice_units(place->setup, opening_head(place->setup, condition, user) - place->gauge) - swung;
}

static double call_initial(void *context, const double at[3])
{
    const struct place *place = context;
    const struct setup_state *state = place->setup->state;
    double user[3];
    units_to_user(&place->setup->units, at, user);
    return in_lattice_units(
        place->setup, sample_head(place->setup, &state->settings.initial->pressure, state->datum, user) - place->gauge);
}

static double distance_to(const struct setup *setup, int opening, const double at[3])
{
    const struct surface *surface = &setup->problem.surfaces[opening];
    if (surface->end) {
        double way[3], place[2];
        vector_between(surface->end->center, at, way);
        end_project(surface->end, at, place);
        for (int k = 0; k < 2; k++)
            place[k] -= CLAMP(place[k], surface->end->low[k], surface->end->high[k]);
        return fmax(hypot(vector_dot(way, surface->end->cap), hypot(place[0], place[1])), 1e-3);
    }
    int normal = surface->face / 2, plane = (int)at[normal];
    const double *depths = setup->state->depths[normal];
    double square =
        pow((depths[plane] + depths[plane + 1]) / 2 - (surface->face & 1) * setup->problem.grid.cells[normal], 2);
    for (int a = 0; a < 3 && opening >= FACE_COUNT; a++)
        square += a == normal ? 0 : pow(CLAMP(at[a], surface->min[a], surface->max[a]) - at[a], 2);
    return sqrt(square);
}

/* The default initial pressure, since an incompressible fluid feels its openings at once. It is the mean of their
 * heads, weighted by the inverse of the distance, which is exact for a slender duct between two opposite faces. */
static double call_between_openings(void *context, const double at[3])
{
    const struct place *place = context;
    const struct problem *problem = &place->setup->problem;
    double sum = 0, weights = 0;
    for (int s = 0; s < problem->surface_count && !problem->surfaces[s].shape; s++) {
        const struct surface *surface = &problem->surfaces[s];
        if (surface->kind != SURFACE_PRESSURE)
            continue;
        const struct condition *condition = &place->setup->state->conditions[s];
        double head = tally_mean(&condition->heads), weight = 1 / distance_to(place->setup, s, at);
        sum += weight * head;
        weights += weight;
    }
    return in_lattice_units(place->setup, sum / weights - place->gauge);
}

static void convert_initial(struct setup *setup, struct place place, bool heads_differ)
{
    const struct value *given = &setup->state->settings.initial->pressure;
    struct function *initial = &setup->problem.initial_pressure;
    if (given->given && formula_is_constant(given->formulas[0]))
        *initial = (struct function){.constant = call_initial(&place, (double[3]){0})};
    else if (given->given || heads_differ)
        *initial = convert_function(setup, given->given ? call_initial : call_between_openings, &place, sizeof place);
}

void pressures_convert(struct setup *setup)
{
    struct setup_state *state = setup->state;
    struct problem *problem = &setup->problem;
    struct place place = {setup, .gauge = mean_over_openings(setup, false, 0)};
    bool heads_differ = false;
    problem->pressures_differ = state->drives.head > 0;
    problem->gauge = convert_function(setup, call_gauge, &place, sizeof place);
    for (int s = 0; s < problem->surface_count; s++) {
        struct surface *surface = &state->surfaces[s];
        if (!holds_pressure(setup, s))
            continue;
        place.condition = &state->conditions[s];
        heads_differ |= fabs(tally_mean(&place.condition->heads) - place.gauge) > 1e-6 * state->drives.head;
        surface->pressure = convert_function(setup, call_pressure, &place, sizeof place);
        if (state->has_modulated_pressure)
            surface->rise = convert_function(setup, call_rise, &place, sizeof place);
        if (place.condition->modulation)
            surface->swing = convert_function(setup, call_swing, &place, sizeof place);
    }
    convert_initial(setup, place, heads_differ && problem->pressures_differ);
    units_to_lattice(&setup->units, state->datum, problem->datum);
    for (int a = 0; a < 3; a++)
        problem->gravity[a] = state->gravity[a] * setup->units.dt * setup->units.dt / setup->units.dx;
}
