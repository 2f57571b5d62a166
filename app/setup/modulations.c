/* What the formulas of time come to over a run. */
#include "app/setup/stages.h"

double modulation_sample_time(double duration, int i)
{
    return i == 0 ? 0 : duration * (i - fmod(i * 0.6180339887498949, 1)) / MODULATION_SAMPLES;
}

double modulation_rounded(double size)
{
    double unit = pow(10, floor(log10(size)) - 1);
    return unit > 0 ? ceil(size / unit - 1e-3) * unit : 0;
}

double modulation_peak(struct formula *formula, double duration, double *when)
{
    double peak = 0;
    for (int i = 0; i <= MODULATION_SAMPLES; i++) {
        *when = modulation_sample_time(duration, i);
        double size = fabs(formula_at(formula, (double[3]){*when}));
        if (!isfinite(size))
            return size;
        peak = fmax(peak, size);
    }
    return modulation_rounded(peak);
}

double modulation_bound(struct formula *formula)
{
    double bound = 0, when = 0;
    for (int decade = -6; decade <= 8; decade += 2) {
        double peak = modulation_peak(formula, pow(10, decade), &when);
        if (!isfinite(peak) || (decade == 8 && peak > 1.1 * bound))
            return INFINITY;
        bound = fmax(bound, peak);
    }
    return bound;
}

bool modulations_measure(struct setup *setup, double duration, struct error *error)
{
    for (int s = 0; s < setup->problem.surface_count; s++) {
        struct condition *condition = &setup->state->conditions[s];
        if (!condition->modulation)
            continue;
        struct formula *formula = condition->modulation->formulas[0];
        double when = 0, peak = modulation_peak(formula, duration, &when);
        if (!isfinite(peak))
            return value_fail(condition->modulation, error, "is not a finite number at t = %g", when);
        /* A short run may stop part of the way up a ramp, and be extended later. */
        if (peak < 1)
            peak = fmax(peak, fmin(1, modulation_peak(formula, 1000 * duration, &when)));
        condition->peak_modulation = peak > 0 ? peak : 1;
    }
    return true;
}

struct trace {
    double times[MODULATION_SAMPLES + 1], values[MODULATION_SAMPLES + 1];
};

/* When the trace passes half way between two of its turning points. */
static double half_way(const struct trace *trace, int from, int to)
{
    const double *values = trace->values, middle = (values[from] + values[to]) / 2;
    int i = from + 1;
    while ((values[i] - middle) * (values[to] - middle) < 0)
        i++;
    return trace->times[i] -
           (trace->times[i] - trace->times[i - 1]) * (values[i] - middle) / (values[i] - values[i - 1]);
}

static bool is_flat(const struct trace *trace, int i, double least)
{
    return fabs(trace->values[i + 1] - trace->values[i]) < 1e-3 * least;
}

/* The width at half its height of the narrowest peak or trough that stands out by `least`, and the time of that. */
static double narrowest_peak(const struct trace *trace, double least, double *when)
{
    const double *values = trace->values;
    double narrowest = INFINITY, crossed = NAN;
    int turn = 0, extreme = 0, direction = 0;
    for (int i = 1; i <= MODULATION_SAMPLES + 1; i++) {
        bool ended = i > MODULATION_SAMPLES;
        double change = ended ? 0 : values[i] - values[extreme];
        if (direction * change > 0 || (!direction && fabs(change) > least)) {
            direction = change > 0 ? 1 : -1;
            extreme = i;
        } else if (direction && (ended || fabs(change) > least)) {
            /* A rise or fall that an end of the trace cuts short would make the peak beside it look narrow. */
            bool whole =
                (turn > 0 || is_flat(trace, 0, least)) && (!ended || is_flat(trace, MODULATION_SAMPLES - 1, least));
            double crossing = whole ? half_way(trace, turn, extreme) : NAN;
            *when = crossing - crossed < narrowest ? trace->times[turn] : *when;
            narrowest = fmin(narrowest, crossing - crossed);
            crossed = crossing;
            turn = extreme;
            extreme = i;
            direction = -direction;
        }
    }
    return narrowest;
}

double modulation_period(struct formula *formula, double duration, double finest)
{
    enum { ZOOM = 100, RESOLVED = 16 };
    g_autofree struct trace *trace = g_new(struct trace, 1);
    double when = duration / 2, least = 0;
    double span = duration;
    while (span / MODULATION_SAMPLES > finest / ZOOM / RESOLVED) {
        double start = fmax(when - span / 2, 0), low = INFINITY, high = -INFINITY;
        for (int i = 0; i <= MODULATION_SAMPLES; i++) {
            trace->times[i] = start + modulation_sample_time(span, i);
            trace->values[i] = formula_at(formula, (double[3]){trace->times[i]});
            low = fmin(low, trace->values[i]);
            high = fmax(high, trace->values[i]);
        }
        least = least > 0 ? least : (high - low) / 100;
        double width = narrowest_peak(trace, least, &when);
        if (width > RESOLVED * span / MODULATION_SAMPLES)
            return isfinite(width) && width > finest ? 1 / modulation_rounded(0.498 / width) : INFINITY;
        span /= ZOOM;
    }
    return INFINITY;
}
