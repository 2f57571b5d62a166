/* The faint eddies that a run starts with, so that no symmetry of the case can hide an instability. Along each axis,
 * their stream function is a sum of waves that vanish at closed faces and have no common mirror plane. */
#include "solver/boundary/tables.h"

#include <math.h>

/* At x, with its slope. */
static void add_waves(const struct problem *problem, int a, double x, double row[2])
{
    double side = problem->grid.cells[a], half_waves = fmax(side / fmax(problem->disturbance_length, 4), 1);
    bool periodic = problem->grid.periodic[a];
    double finest = ceil(half_waves / (1 + periodic));
    const double counts[] = {1, ceil(finest / 2), finest, finest + 1};
    for (size_t n = 0; n < G_N_ELEMENTS(counts); n++) {
        double wavenumber = (1 + periodic) * G_PI * counts[n] / side, phase = periodic ? (double)(n * n) + a : 0;
        row[0] += sin(wavenumber * x + phase);
        row[1] += wavenumber * cos(wavenumber * x + phase);
    }
}

/* A periodic axis of a few cells stands for a flow that does not vary along it. */
static void factor_at(const struct problem *problem, int a, int cell, double row[2])
{
    bool flat = a >= problem->grid.dimensions || (problem->grid.periodic[a] && problem->grid.cells[a] < 8);
    row[0] = flat;
    row[1] = 0;
    if (!flat)
        add_waves(problem, a, cell + 0.5, row);
}

static double peak_speed(const struct problem *problem)
{
    double product = 1, steepest = 0;
    for (int a = 0; a < 3; a++) {
        double highest[2] = {0}, row[2];
        for (int cell = 0; cell < problem->grid.cells[a]; cell++) {
            factor_at(problem, a, cell, row);
            for (int k = 0; k < 2; k++)
                highest[k] = fmax(highest[k], fabs(row[k]));
        }
        product *= highest[0];
        steepest = fmax(steepest, highest[1] / highest[0]);
    }
    return product * steepest;
}

void eddies_build(struct tables *tables)
{
    const struct problem *problem = tables->problem;
    const struct plan *plan = tables->plan;
    double peak = peak_speed(problem), row[2];
    if (!(peak > 0))
        return;
    GArray *rows = tables_rows(tables, &core_tables[TABLE_EDDIES]);
    for (int a = 0; a < 3; a++)
        for (int cell = 0; cell < plan->block.cells[a]; cell++) {
            factor_at(problem, a, plan->origin[a] + cell, row);
            for (int k = 0; k < 2 && a == 0; k++)
                row[k] *= problem->disturbance / peak;
            g_array_append_vals(rows, row, 1);
        }
}
