/* The sizes and the speeds of moving bodies. The time step is still 1 here. */
#include "app/setup/stages.h"

#include "solver/motion/path.h"

void motions_survey(struct setup *setup)
{
    EACH_MOVING (surface, &setup->problem) {
        const struct distance_field *field = surface->motion.field;
        struct surface_survey *survey = &setup->state->survey[surface - setup->problem.surfaces];
        *survey =
            (struct surface_survey){field->points->len, field->points->len, field->area * nest_area(field->holder),
                                    nest_size(field->holder, 1), .holder = field->holder};
        for (int a = 0; a < setup->units.dimensions; a++) {
            struct tally places = {INFINITY, -INFINITY};
            for (guint n = 0; n < field->points->len; n++)
                tally_add(&places, g_array_index(field->points, struct surface_point, n).at.v[a], false);
            survey->extent[a] = fmin((places.high - places.low) * survey->spacing, setup->problem.grid.cells[a]);
        }
    }
}

static bool measure_speeds(struct setup *setup, double duration, struct error *error)
{
    EACH_MOVING (surface, &setup->problem) {
        struct condition *condition = &setup->state->conditions[surface - setup->problem.surfaces];
        double speed = path_top_speed(&setup->problem, surface, duration) * setup->units.dx;
        if (!isfinite(speed))
            return heading_fail(condition->heading, error,
                                "has a displacement or an angle that is not always a finite number");
        /* Other times give nearly the same top, which must not change the time step of a run that is extended. */
        if (motion_has_formulas(&surface->motion) && speed > 0)
            speed = g_ascii_strtod(
                g_ascii_formatd((char[G_ASCII_DTOSTR_BUF_SIZE]){0}, G_ASCII_DTOSTR_BUF_SIZE, "%.4g", speed), NULL);
        condition->speeds = (struct tally){speed, speed, speed, 1};
    }
    return true;
}

bool motions_measure(struct setup *setup, struct error *error)
{
    const struct value *until = &setup->state->settings.run->until, *dt = &setup->state->settings.lattice->dt;
    bool step_is_known = !until->in_steps || setup->state->lattice_units || dt->given;
    double step = !step_is_known ? 1e-3 : until->in_steps && dt->given ? dt->number : 1;
    /* A run that is counted in steps gets its length from the speed, so the two are found in turns. */
    for (int round = 0; round < (step_is_known ? 1 : 4); round++) {
        if (!measure_speeds(setup, until->number * step, error))
            return false;
        double top = 1e-9 * setup->units.dx;
        EACH_MOVING (surface, &setup->problem)
            top = fmax(top, setup->state->conditions[surface - setup->problem.surfaces].speeds.high);
        step = 0.1 * setup->units.dx / top;
    }
    return true;
}

/* That of a sphere or a cylinder of the same volume and area, unless the box is too short to reach it. */
static double falling_speed(const struct setup *setup, const struct surface *surface)
{
    const struct distance_field *field = surface->motion.field;
    double dx = setup->units.dx, density = surface->motion.density, flat = setup->units.dimensions == 2;
    double pull = fabs(density - 1) * vector_length(setup->state->settings.fluid->acceleration.numbers);
    double diameter = (flat ? 4 : 6) * field->volume / field->area * dx;
    double speed = sqrt(2 * pull / (density + 0.5) * domain_longest_side(setup)), unhindered = speed;
    for (int round = 0; round < 40 && speed > 0; round++) {
        double reynolds = speed * diameter / setup->fluid.viscosity;
        double drag =
            flat ? 1 + 10 * pow(reynolds, -2.0 / 3) : fmax(24 / reynolds * (1 + 0.15 * pow(reynolds, 0.687)), 0.44);
        speed = sqrt((flat ? G_PI / 2 : 4.0 / 3) * pull * diameter / drag);
    }
    bool is_endless = false;
    for (int a = 0; a < 3; a++)
        is_endless |= setup->problem.grid.periodic[a] && surface->motion.gravity[a] != 0;
    return is_endless ? speed : fmin(speed, unhindered);
}

double motions_falling_speed(const struct setup *setup)
{
    double top = 0;
    EACH_MOVING (surface, &setup->problem)
        top = fmax(top, surface->motion.kind == MOTION_FREE ? falling_speed(setup, surface) : 0);
    return top;
}
