/* What the formulas of time come to over a run. */
#include "app/case/stages.h"

#include <math.h>

enum { MODULATION_SAMPLES = 20000 };

/* The largest size up to a time, rounded up to two digits so that a longer run finds the same. Not finite where the
 * formula is not; `when` then says where. */
static double peak_until(struct formula *formula, double duration, double *when)
{
    double peak = 0;
    for (int i = 0; i <= MODULATION_SAMPLES; i++) {
        /* Uneven times, so that no period hides between them. */
        *when = i == 0 ? 0 : duration * (i - fmod(i * 0.6180339887498949, 1)) / MODULATION_SAMPLES;
        double size = fabs(formula_at(formula, (double[3]){*when}));
        if (!isfinite(size))
            return size;
        peak = fmax(peak, size);
    }
    double unit = pow(10, floor(log10(peak)) - 1);
    return unit > 0 ? ceil(peak / unit - 1e-6) * unit : 0;
}

bool modulations_measure(struct setup *setup, double duration, struct error *error)
{
    for (int s = 0; s < setup->problem.surface_count; s++) {
        struct condition *condition = &setup->state->conditions[s];
        if (!condition->modulation)
            continue;
        struct formula *formula = condition->modulation->formulas[0];
        double when = 0, peak = peak_until(formula, duration, &when);
        if (!isfinite(peak))
            return value_fail(condition->modulation, error, "is not a finite number at t = %g", when);
        /* A short run may stop part of the way up a ramp, and be extended later. */
        if (peak < 1)
            peak = fmax(peak, fmin(1, peak_until(formula, 1000 * duration, &when)));
        condition->peak_modulation = peak > 0 ? peak : 1;
    }
    return true;
}

/* From the times at which it rises through the middle of its range. */
static double frequency_of(struct formula *formula, double duration)
{
    g_autofree double *values = g_new(double, MODULATION_SAMPLES);
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < MODULATION_SAMPLES; i++) {
        values[i] = formula_at(formula, (double[3]){duration * i / MODULATION_SAMPLES});
        low = fmin(low, values[i]);
        high = fmax(high, values[i]);
    }
    double middle = (low + high) / 2;
    int rises = 0, first = 0, last = 0;
    for (int i = 1; i < MODULATION_SAMPLES; i++)
        if (values[i - 1] < middle && values[i] >= middle) {
            first = rises++ ? first : i;
            last = i;
        }
    return rises < 2 ? 0 : 2 * G_PI * (rises - 1) / (duration * (last - first) / MODULATION_SAMPLES);
}

double modulations_frequency(const struct setup *setup, double duration)
{
    double highest = 0;
    for (int s = 0; s < setup->problem.surface_count; s++) {
        const struct value *modulation = setup->state->conditions[s].modulation;
        if (modulation && setup->problem.surfaces[s].kind != SURFACE_WALL)
            highest = fmax(highest, frequency_of(modulation->formulas[0], duration));
    }
    return highest;
}
