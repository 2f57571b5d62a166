#include "app/run/averaging.h"

#include <math.h>

/* Flow times, and shares of the start, that an average lasts at the least. */
static const double LEAST_TIMES = 8, LEAST_SHARE = 0.5;

/* A force across the stream swings far more than the drag, and where it is smaller it counts against so many drags. */
static const double LATERAL_SLACK = 3;

/* An error counts against the largest mean of its family, so that one near zero is not waited for. */
enum family {
    FAMILY_NONE,
    FAMILY_ENERGY,
    FAMILY_DRAG,
    FAMILY_FORCE,
    FAMILY_DRIVE,
    FAMILY_HEAT,
    FAMILY_POWER,
    FAMILIES
};

static enum family family_of(const struct setup *setup, const struct column *column, int stream, bool has_obstacles)
{
    const char *name = column->quantity ? column->quantity->name : "";
    if (g_strv_contains((const char *[]){"fx", "fy", "fz", NULL}, name) && setup_is_obstacle(setup, column->index))
        return column->axis == stream ? FAMILY_DRAG : FAMILY_FORCE;
    if (g_str_has_prefix(name, "acceleration.") || (g_str_equal(name, "pressure_drop") && !has_obstacles))
        return FAMILY_DRIVE;
    if (g_str_equal(name, "heat_rate") && !surface_is_opening(&setup->problem.surfaces[column->index]))
        return FAMILY_HEAT;
    return g_str_equal(name, "kinetic_energy") ? FAMILY_ENERGY
           : g_str_equal(name, "power")        ? FAMILY_POWER
                                               : FAMILY_NONE;
}

/* As does the side force on a symmetric body, whose wake may keep to one side for dozens of flow times. */
static bool swings_about_zero(const struct history *history, const struct setup *setup, int column, int64_t from)
{
    struct series series = history_series(history, column, MAX(setup->requests.average.earliest, from / 2));
    struct statistics statistics = series_statistics(&series);
    return fabs(statistics.mean) < statistics.rms;
}

/* For each column, the size that its errors count against; 0 unless it is a main result. g_free them. */
static double *sizes_of(const struct history *history, const struct setup *setup, int64_t from)
{
    bool has_obstacles = false;
    for (int s = 0; s < setup->problem.surface_count; s++)
        has_obstacles |= setup_is_obstacle(setup, s);
    int stream = history_stream_axis(history, from);
    g_autofree enum family *families = g_new(enum family, history->columns->len);
    double largest[FAMILIES] = {0}, *sizes = g_new0(double, history->columns->len);
    for (guint i = 0; i < history->columns->len; i++) {
        families[i] = family_of(setup, &g_array_index(history->columns, struct column, i), stream, has_obstacles);
        struct series series = families[i] ? history_series(history, (int)i, from) : (struct series){0};
        largest[families[i]] = fmax(largest[families[i]], fabs(series_statistics(&series).mean));
    }
    /* Without a stream, forces may have no mean to count against. */
    if (!setup_has_stream(setup))
        largest[FAMILY_DRAG] = largest[FAMILY_FORCE] = 0;
    largest[FAMILY_FORCE] = fmax(largest[FAMILY_FORCE], LATERAL_SLACK * largest[FAMILY_DRAG]);
    for (guint i = 0; i < history->columns->len; i++)
        sizes[i] =
            families[i] == FAMILY_FORCE && swings_about_zero(history, setup, (int)i, from) ? 0 : largest[families[i]];
    return sizes;
}

bool averaging_can_start(const struct history *history, const struct setup *setup)
{
    int64_t from = history_last_step(history) / 2;
    g_autofree double *sizes = sizes_of(history, setup, from);
    for (guint i = 0; i < history->columns->len; i++) {
        if (sizes[i] == 0)
            continue;
        struct series earlier = history_series(history, (int)i, from), later = earlier;
        later.count -= earlier.count /= 2;
        later.value += earlier.count * earlier.stride;
        double change = series_statistics(&later).mean - series_statistics(&earlier).mean;
        double scatter = 2 * hypot(series_mean_error(&earlier), series_mean_error(&later));
        if (!(fabs(change) <= fmax(scatter, setup->requests.run.tolerance * sizes[i] / 2)))
            return false;
    }
    return true;
}

static double least_length(const struct requests *requests, double from)
{
    return fmax(LEAST_TIMES * (double)requests->run.interval, LEAST_SHARE * from);
}

double averaging_expected_end(const struct requests *requests, int64_t step, double error)
{
    const struct average_request *average = &requests->average;
    double from = (double)(average->earliest ? MIN(average->from, MAX(average->earliest, step)) : average->from);
    return from + fmax(least_length(requests, from), ((double)step - from) * pow(error / requests->run.tolerance, 2));
}

double averaging_error(const struct history *history, const struct setup *setup)
{
    int64_t from = setup->requests.average.from;
    double length = (double)(history_last_step(history) - from), worst = 0;
    if (length < least_length(&setup->requests, (double)from))
        return NAN;
    g_autofree double *sizes = sizes_of(history, setup, from);
    for (guint i = 0; i < history->columns->len; i++) {
        struct series series = history_series(history, (int)i, from);
        double error = sizes[i] > 0 ? series_mean_error(&series) / sizes[i] : 0;
        worst = error > worst || isnan(error) ? error : worst;
    }
    return worst;
}
