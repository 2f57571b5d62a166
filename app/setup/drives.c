/* What sets the fluid moving, and how fast it is likely to go. */
#include "app/setup/stages.h"

/* The peak of the flow along a duct, over its mean. */
static const double LAMINAR_PEAK = 2, TURBULENT_PEAK = 1.3;

static void measure_speeds(struct setup *setup)
{
    struct drives *drives = &setup->state->drives;
    double inlet_area = 0, inlet_speeds = 0;
    drives->wall_speed = 0;
    drives->held_speed = vector_length(setup->state->settings.fluid->bulk_velocity.numbers);
    drives->prescribed_peak = fmax(drives->initial_speed, drives->held_speed);
    for (int s = 0; s < setup->problem.surface_count; s++) {
        const struct condition *condition = &setup->state->conditions[s];
        double peak = tally_peak(&condition->speeds);
        drives->prescribed_peak = fmax(drives->prescribed_peak, peak * condition->peak_modulation);
        if (setup->problem.surfaces[s].kind == SURFACE_VELOCITY) {
            inlet_area += setup->problem.geometry.apertures[s].area;
            inlet_speeds += setup->problem.geometry.apertures[s].speed;
        } else {
            drives->wall_speed = fmax(drives->wall_speed, peak);
        }
    }
    /* The geometry was built with a time step of 1. */
    drives->inlet_speed = inlet_area > 0 ? inlet_speeds / inlet_area * setup->units.dx : 0;
}

/* All the inflow has to pass the outlets, and every plane between two opposite faces that hold all the openings. */
static void measure_throat(struct setup *setup)
{
    double inflow = 0, outlet_area = 0;
    unsigned inlet_faces = 0, outlet_faces = 0;
    for (int s = 0; s < setup->problem.surface_count; s++) {
        const struct surface *surface = &setup->problem.surfaces[s];
        const struct condition *condition = &setup->state->conditions[s];
        if (surface->kind == SURFACE_VELOCITY) {
            inflow += condition->inflow * condition->peak_modulation;
            inlet_faces |= 1U << (surface->end ? FACE_COUNT : surface->face);
        } else if (surface->kind == SURFACE_PRESSURE) {
            outlet_area += (surface->end ? surface->end->area : (double)setup->state->survey[s].sides) *
                           pow(setup->units.dx, setup->units.dimensions - 1);
            outlet_faces |= 1U << (surface->end ? FACE_COUNT : surface->face);
        }
    }
    double area = outlet_area;
    for (int face = 0; face < FACE_COUNT; face++)
        if (inlet_faces == 1U << face && outlet_faces == 1U << (face ^ 1))
            area = fmin(area, sample_narrowest_area(setup, face / 2));
    setup->state->drives.throat_speed = area > 0 ? fabs(inflow) / area : 0;
}

static void measure_force(struct setup *setup)
{
    const struct settings *settings = &setup->state->settings;
    struct drives *drives = &setup->state->drives;
    double drive[3] = {0}, density = setup->units.density, heads[FACE_COUNT] = {0}, sides[FACE_COUNT] = {0};
    bool across_the_box = false, resisted = false, modulated = setup->state->has_modulated_pressure;
    for (int s = 0; s < setup->problem.surface_count; s++) {
        const struct condition *condition = &setup->state->conditions[s];
        if (setup->problem.surfaces[s].kind != SURFACE_PRESSURE || setup->problem.surfaces[s].end)
            continue;
        resisted |= condition->resistance > 0;
        heads[setup->problem.surfaces[s].face] += condition->heads.sum;
        sides[setup->problem.surfaces[s].face] += (double)condition->heads.count;
    }
    for (int a = 0; a < setup->units.dimensions; a++) {
        bool through = sides[2 * a] > 0 && sides[2 * a + 1] > 0 && !modulated && drives->head > 0;
        drive[a] = settings->fluid->acceleration.numbers[a] - setup->state->gravity[a];
        if (through)
            drive[a] =
                (heads[2 * a] / sides[2 * a] - heads[2 * a + 1] / sides[2 * a + 1]) / (density * domain_side(setup, a));
        across_the_box |= drive[a] != 0 && drives->head_face >= 0 && a == drives->head_face / 2;
    }
    drives->force = vector_length(drive);
    double path = drives->head_face < 0 ? domain_longest_side(setup) : domain_side(setup, drives->head_face / 2);
    if (!across_the_box)
        drives->force = fmax(drives->force, drives->head / (density * path));
    drives->force += zones_force(setup);
    bool alone = !modulated && zones_force(setup) == 0 && !resisted && drives->inlet_speed == 0 &&
                 drives->wall_speed == 0 && vector_length(setup->fluid.buoyancy) == 0;
    for (int a = 0; a < 3; a++)
        setup->fluid.drive[a] = alone ? drive[a] : 0;
}

void drives_measure(struct setup *setup, double duration)
{
    measure_speeds(setup);
    measure_throat(setup);
    pressures_measure(setup, duration);
    measure_force(setup);
    /* Fluid that falls freely has no permeability. */
    for (int a = 0; a < 3 && drives_are_unchecked(setup); a++)
        setup->fluid.drive[a] = 0;
}

/* In cells. Bluff bodies are those that the flow goes round, unlike a pipe or the walls of a mask. */
struct walls {
    double area, bluff_area;
    unsigned axes; /* a bit for each that has a wall across it, and bit 3 for bodies */
};

static struct walls survey_walls(const struct setup *setup)
{
    struct walls walls = {0};
    for (int s = 0; s < setup->problem.surface_count; s++) {
        const struct surface *surface = &setup->problem.surfaces[s];
        double area = setup->state->survey[s].area;
        if (surface->kind != SURFACE_WALL || area == 0)
            continue;
        walls.area += area;
        walls.axes |= 1U << (surface->shape ? 3 : surface->face / 2);
        if (surface->shape && !surface->shape->invert)
            walls.bluff_area += area;
    }
    return walls;
}

bool drives_are_unchecked(const struct setup *setup)
{
    return setup->state->drives.force > 0 && survey_walls(setup).area == 0 && !zones_hold_back(setup);
}

static double twice_fluid_volume(const struct setup *setup)
{
    return 2 * nest_fluid_volume(&setup->problem) * setup->units.dx;
}

double drives_gap(const struct setup *setup)
{
    return twice_fluid_volume(setup) / survey_walls(setup).area;
}

/* The peak of Poiseuille flow in a gap with the fluid's ratio of volume to wall, unless drag at high Reynolds numbers
 * holds it lower. */
static double forced_speed(const struct setup *setup)
{
    const struct problem *problem = &setup->problem;
    double force = setup->state->drives.force;
    struct walls walls = survey_walls(setup);
    if (force == 0 || drives_are_unchecked(setup))
        return 0;
    if (walls.area == 0)
        return zones_limit_speed(setup, INFINITY);
    double twice_volume = twice_fluid_volume(setup);
    double gap = fmin(drives_gap(setup), (walls.bluff_area > 0 ? 1 : 2) * domain_longest_side(setup));
    bool plane = problem->grid.dimensions == 2 || walls.axes == 1 || walls.axes == 2 || walls.axes == 4;
    double speed = force * gap * gap / ((plane ? 8 : 4) * setup->fluid.viscosity);
    if (regime_friction_speed(setup) > 0)
        speed = fmin(speed, TURBULENT_PEAK * regime_friction_speed(setup));
    /* Form drag has a coefficient near 1. */
    if (walls.bluff_area > 0)
        speed = fmin(speed, 4 * sqrt(force * twice_volume / walls.bluff_area));
    return zones_limit_speed(setup, speed);
}

double drives_settling_time(const struct setup *setup)
{
    const struct drives *drives = &setup->state->drives;
    const bool *periodic = setup->problem.grid.periodic;
    if (drives->inlet_speed > 0 || setup->problem.smagorinsky > 0 || setup->state->turbulent)
        return 0;
    if (drives->force > 0)
        return forced_speed(setup) / drives->force;
    if (drives->held_speed > 0)
        return isfinite(drives_gap(setup))
                   ? pow(fmin(drives_gap(setup), setup->reference.length), 2) / (8 * setup->fluid.viscosity)
                   : 0;
    /* Between two parallel walls there is no recirculation, so only viscosity spreads a wall's speed. */
    double gap = domain_shortest_side(setup);
    bool parallel =
        periodic[0] + periodic[1] + (setup->units.dimensions == 3 && periodic[2]) == setup->units.dimensions - 1;
    return drives->wall_speed > 0 && parallel && !setup->state->body_count ? gap * gap / (8 * setup->fluid.viscosity)
                                                                           : 0;
}

static double held_speed(const struct setup *setup)
{
    const struct setup_state *state = setup->state;
    int axis = state->conduit.axis;
    if (state->drives.held_speed == 0)
        return 0;
    double section =
        twice_fluid_volume(setup) / 2 * pow(setup->units.dx, setup->units.dimensions - 1) / domain_side(setup, axis);
    double narrowest = sample_narrowest_area(setup, axis);
    return state->drives.held_speed * (narrowest > 0 ? section / narrowest : 1) *
           (regime_fills_conduit(setup) ? TURBULENT_PEAK : LAMINAR_PEAK);
}

double drives_estimate_speed(const struct setup *setup)
{
    const struct drives *drives = &setup->state->drives;
    const struct tally *initial = &drives->initial_pressures;
    double lift = vector_length(setup->fluid.buoyancy) * setup->reference.temperature_difference;
    double free_fall = sqrt(lift * setup->reference.length);
    /* An initial pressure with a velocity is taken to be in balance with it. */
    double release =
        initial->count && drives->initial_speed == 0 ? sqrt((initial->high - initial->low) / setup->units.density) : 0;
    return fmax(fmax(forced_speed(setup), held_speed(setup)),
                fmax(fmax(free_fall, release), motions_falling_speed(setup)));
}
