/* What to change in a case that cannot run, or has failed. */
#include "app/setup/stages.h"

/* About what the largest GPU holds. */
static const double MOST_CELLS = 1e9;

/* A restart takes the measured speed for the peak, and an instability inflates that. So where the case gives a speed,
 * this uses the peak from before any restart. */
double remedy_cell_reynolds(const struct setup *setup)
{
    const struct setup_state *state = setup->state;
    return (setup->reference.velocity_estimated ? state->peak_speed : state->first_speed) * setup->units.dx /
           setup->fluid.viscosity;
}

double remedy_cell_reynolds_limit(const struct setup *setup, enum collision collision)
{
    static const double limits[COLLISION_COUNT][2] = {
        [COLLISION_REGULARIZED] = {31.5, 23.5}, [COLLISION_BGK] = {12, 12}, [COLLISION_TRT] = {23.5, 23.5}};
    return limits[collision][setup->units.dimensions - 2];
}

/* The factor is rounded up to a whole number, so that each side still holds a whole number of cells. */
char *remedy_finer(const struct setup *setup, double factor)
{
    const struct grid *grid = &setup->problem.grid;
    factor = ceil(factor - 1e-6);
    if ((double)grid_count(grid) * pow(factor, grid->dimensions) > MOST_CELLS)
        return NULL;
    if (setup->state->settings.domain->size.given || setup->state->settings.domain->around.given)
        return g_strdup_printf("raise domain.cells to %.0f (a spacing of %.3g)", grid->cells[0] * factor,
                               setup->units.dx / factor);
    g_autoptr(GString) size = g_string_new(NULL), cells = g_string_new(NULL);
    for (int a = 0; a < grid->dimensions; a++) {
        g_string_append_printf(size, "%s%.10g", a ? ", " : "", domain_side(setup, a));
        g_string_append_printf(cells, "%s%.0f", a ? ", " : "", grid->cells[a] * factor);
    }
    return setup->state->lattice_units
               ? g_strdup_printf("set domain.size = %s and domain.cells = %s", size->str, cells->str)
               : g_strdup_printf("set domain.spacing = %.10g and domain.cells = %s", setup->units.dx / factor,
                                 cells->str);
}

char *remedy_slower(const struct setup *setup, double speed)
{
    if (setup->state->lattice_units)
        return g_strdup(
            "with cells alone the case is in lattice units, so lower its velocities and forces, or give domain.size");
    /* lattice.speed refers to the peak that was expected before any restart, not to the one measured. */
    double expected = setup->state->first_speed * setup->units.dt / setup->units.dx;
    return g_strdup_printf("set lattice.speed = %.2g", fmin(0.1, expected * fmin(0.1 / speed, 0.5)));
}

static char *too_coarse(const struct setup *setup)
{
    const struct reference *reference = &setup->reference;
    return reference->length_known && !reference->velocity_estimated
               ? g_strdup_printf("Re %.6g is too high for %.0f cells", reference->reynolds,
                                 reference->length / setup->units.dx)
               : g_strdup_printf("a cell Reynolds number (speed x spacing / viscosity) of %.3g is too high",
                                 remedy_cell_reynolds(setup));
}

/* A change of scheme that holds at this cell Reynolds number, or NULL. */
static const char *sturdier_scheme(const struct setup *setup, enum trouble trouble)
{
    const struct problem *problem = &setup->problem;
    bool plain = problem->collision != COLLISION_REGULARIZED;
    if (plain && remedy_cell_reynolds(setup) <= remedy_cell_reynolds_limit(setup, COLLISION_REGULARIZED))
        return "set lattice.collision = regularized";
    /* The eddy viscosity does not cure the checkerboard under a moving wall. */
    if (trouble != TROUBLE_BLOWN_UP || setup->state->drives.wall_speed > 0 || (problem->smagorinsky >= 0.17 && !plain))
        return NULL;
    return plain ? "set lattice.collision = regularized and lattice.smagorinsky = 0.17"
                 : "set lattice.smagorinsky = 0.17";
}

static char *remedy_for_coarse(const struct setup *setup, enum trouble trouble)
{
    double limit = remedy_cell_reynolds_limit(setup, setup->problem.collision);
    double factor = fmax(1.25 * remedy_cell_reynolds(setup) / limit, 1.5);
    const char *scheme = sturdier_scheme(setup, trouble);
    g_autofree char *cause = too_coarse(setup), *finer = remedy_finer(setup, factor);
    if (scheme || finer)
        return g_strdup_printf("%s; %s%s%s", cause, scheme ? scheme : "", scheme && finer ? ", or " : "",
                               finer ? finer : "");
    return g_strdup_printf(
        "%s, and no device holds enough; a slower flow runs on this grid if you raise fluid.viscosity to %.2g", cause,
        setup->fluid.viscosity * factor);
}

char *setup_remedy(const struct setup *setup, enum trouble trouble, double peak_speed)
{
    const struct problem *problem = &setup->problem;
    double expected = setup_lattice_speed(setup), speed = fmax(expected, peak_speed);
    bool coarse = remedy_cell_reynolds(setup) > remedy_cell_reynolds_limit(setup, problem->collision) / 2;
    bool restarted = setup->units.dt < setup->state->first_dt;
    /* A flow that blows up on too coarse a grid also gets fast at the end, but a shorter time step will not help. */
    if (expected <= FAST_SPEED &&
        (trouble == TROUBLE_CHECKERBOARD || (coarse && (trouble == TROUBLE_BLOWN_UP || restarted))))
        return remedy_for_coarse(setup, trouble == TROUBLE_TOO_FAST ? TROUBLE_BLOWN_UP : trouble);
    g_autofree char *slower = remedy_slower(setup, fmin(speed, 1));
    const char *other = problem->choices.precision == PRECISION_FIXED16 ? " and lattice.precision = single"
                        : problem->collision != COLLISION_REGULARIZED   ? " and lattice.collision = regularized"
                                                                        : "";
    return speed > FAST_SPEED ? g_strdup_printf("a lattice speed of %.2g is too high; %s%s", speed, slower,
                                                trouble == TROUBLE_TOO_FAST ? "" : other)
                              : g_strdup_printf("the flow may be faster or more abrupt than the time step allows; %s%s",
                                                slower, other);
}
