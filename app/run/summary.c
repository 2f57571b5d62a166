#include "app/run/summary.h"

#include "app/run/folder.h"

#include <jansson.h>
#include <math.h>

/* A force that swings by less than this share of its mean is not shedding vortices. */
static const double LEAST_SWING = 1e-3;

/* JSON has no NaN. */
static json_t *number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *string(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

static void set_result(json_t *results, const char *name, const char *suffix, double value)
{
    g_autofree char *key = g_strconcat(name, suffix, NULL);
    json_object_set_new(results, key, number(value));
}

static struct series averaged_series(const struct summary *summary, enum owner owner, int index, const char *name)
{
    int column = quantity_find(summary->history->columns, owner, index, name);
    return history_series(summary->history, column, summary->setup->requests.average.from);
}

/* From the force across the stream: the one along it swings at twice the frequency, and with any sound. */
static double strouhal(const struct summary *summary, int body)
{
    static const char *const flows[] = {"bulk.ux", "bulk.uy", "bulk.uz"}, *const forces[] = {"fx", "fy", "fz"};
    int dimensions = MIN(summary->setup->problem.grid.dimensions, 3), stream = 0;
    double fastest = 0;
    for (int a = 0; a < dimensions; a++) {
        struct series flow = averaged_series(summary, OWNER_BOX, 0, flows[a]);
        double speed = fabs(series_statistics(&flow).mean);
        if (speed > fastest) {
            fastest = speed;
            stream = a;
        }
    }
    struct series lift = {0};
    double swing = 0, mean_force = 0;
    for (int a = 0; a < dimensions; a++) {
        struct series force = averaged_series(summary, OWNER_BODY, body, forces[a]);
        struct statistics statistics = series_statistics(&force);
        mean_force = hypot(mean_force, statistics.mean);
        if (a != stream && statistics.rms > swing) {
            swing = statistics.rms;
            lift = force;
        }
    }
    return series_frequency(&lift, LEAST_SWING * mean_force) * summary->setup->scales[body].length /
           summary->setup->reference.velocity;
}

static void add_statistics(json_t *results, const struct summary *summary)
{
    const struct setup *setup = summary->setup;
    const GArray *columns = summary->history->columns;
    for (guint i = 0; i < columns->len; i++) {
        const char *name = g_array_index(columns, struct column, i).name;
        struct series series = history_series(summary->history, (int)i, setup->requests.average.from);
        struct statistics statistics = series_statistics(&series);
        set_result(results, name, ".mean", statistics.mean);
        set_result(results, name, ".rms", statistics.rms);
        set_result(results, name, ".min", statistics.min);
        set_result(results, name, ".max", statistics.max);
    }
    for (int i = 0; i < setup->problem.surface_count; i++)
        if (setup->scales[i].length > 0 && quantity_find(columns, OWNER_BODY, i, "fx") >= 0)
            set_result(results, setup->problem.surfaces[i].name, ".strouhal", strouhal(summary, i));
}

/* The numbers of a run that diverged are not results. */
static json_t *results_of(const struct summary *summary)
{
    json_t *results = json_object();
    const struct history *history = summary->history;
    if (!history || summary->status == STATUS_DIVERGED)
        return results;
    for (guint i = 0; i < history->columns->len; i++) {
        struct series last = history_series(history, (int)i, history_last_step(history));
        set_result(results, g_array_index(history->columns, struct column, i).name, "", last.count ? *last.value : NAN);
    }
    if (summary->setup->requests.average.on)
        add_statistics(results, summary);
    return results;
}

static json_t *reference_of(const struct reference *reference)
{
    json_t *object = json_object();
    if (reference->length_known)
        set_result(object, "length", "", reference->length);
    set_result(object, "velocity", "", reference->velocity);
    if (reference->velocity_estimated)
        json_object_set_new(object, "velocity_is_estimate", json_true());
    if (reference->area > 0)
        set_result(object, "area", "", reference->area);
    if (reference->temperature_difference > 0)
        set_result(object, "temperature_difference", "", reference->temperature_difference);
    if (reference->length_known)
        set_result(object, "reynolds", "", reference->reynolds);
    return object;
}

static json_t *lattice_of(const struct setup *setup, const struct plan *plan)
{
    const struct problem *problem = &setup->problem;
    json_t *cells = json_array(), *size = json_array();
    for (int a = 0; a < problem->grid.dimensions; a++) {
        json_array_append_new(cells, json_integer(problem->grid.cells[a]));
        json_array_append_new(size, number(problem->grid.cells[a] * setup->units.dx));
    }
    /* clang-format off */
    return json_pack("{ss ss ss ss ss ss so so sI so so so sI}",
        "stencil", stencil_get(problem->stencil)->name,
        "collision", collision_names[problem->collision],
        "layout", layout_names[plan->layout],
        "order", order_names[problem->choices.order],
        "precision", precision_names[problem->choices.precision],
        "schedule", schedule_names[plan->schedule],
        "cells", cells,
        "size", size,
        "solid_cells", (json_int_t)problem->geometry.solid_cells,
        "dx", number(setup->units.dx),
        "dt", number(setup->units.dt),
        "tau", number(problem->tau),
        "device_bytes", (json_int_t)plan->device_bytes);
    /* clang-format on */
}

static json_t *warnings_of(const struct summary *summary)
{
    json_t *warnings = json_array();
    for (guint i = 0; i < summary->setup->warnings->len; i++)
        json_array_append_new(warnings, string(summary->setup->warnings->pdata[i]));
    if (summary->warning)
        json_array_append_new(warnings, string(summary->warning));
    return warnings;
}

bool summary_save(const struct summary *summary, const char *folder, enum file_durability durability,
                  struct error *error)
{
    /* clang-format off */
    json_t *root = json_pack("{ss so* so sI so sI so so so ss so so so}",
        "status", status_names[summary->status],
        "message", summary->message ? string(summary->message) : NULL,
        "warnings", warnings_of(summary),
        "steps", (json_int_t)summary->steps,
        "time", number(units_time(&summary->setup->units, summary->steps)),
        "resumed_from_step", (json_int_t)summary->resumed_from_step,
        "mlups", number(round(summary->mlups * 1e3) / 1e3),
        "wall_seconds", number(round(summary->wall_seconds * 1e3) / 1e3),
        "device", string(summary->device),
        "version", LBMSIM_VERSION,
        "reference", reference_of(&summary->setup->reference),
        "lattice", lattice_of(summary->setup, summary->plan),
        "results", results_of(summary));
    /* clang-format on */
    char *json = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    g_autofree char *text = g_strconcat(json, "\n", NULL);
    free(json);
    json_decref(root);
    g_autofree char *path = g_build_filename(folder, SUMMARY_FILE, NULL);
    return file_save(path, text, strlen(text), durability, error);
}
