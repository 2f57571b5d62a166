#include "app/run/plots.h"

#include "app/case/keys.h"
#include "app/case/list.h"
#include "app/picture/figure.h"

char **plots_y_names(const struct plot_settings *keys)
{
    return list_words(keys->y.text);
}

bool plots_is_against_time(const struct plot_settings *keys)
{
    g_auto(GStrv) names = plots_y_names(keys);
    return g_strcmp0(keys->x.text, HISTORY_TIME) == 0 || g_strv_contains((const char *const *)names, HISTORY_TIME);
}

char *plots_file(const struct plot_settings *keys)
{
    return g_strdup_printf("plot-%s.png", keys->heading.name);
}

char *plots_y_label(char **names)
{
    const char *own = names[1] ? strchr(*names, '.') : NULL;
    for (char **name = names; own && *name; name++)
        own = g_strcmp0(own, strchr(*name, '.')) == 0 ? own : NULL;
    bool is_statistic = own && g_regex_match_simple("^.(mean|mean_error|rms|min|max)$", own, 0, 0);
    return own && !is_statistic ? g_strdup(own + 1) : g_strjoinv(", ", names);
}

const char *plots_unit(const struct units *units, char *const *names)
{
    const char *unit = quantity_unit(units, *names);
    while (*++names)
        unit = g_strcmp0(unit, quantity_unit(units, *names)) == 0 ? unit : NULL;
    return unit;
}

bool plots_is_key(const struct requests *requests, const char *name)
{
    struct address address = {.scalars = requests->scalars};
    struct error unheard;
    bool found = address_of_full_key(&address, name, &unheard) &&
                 (address.option || g_hash_table_contains(requests->parameters, address.key));
    address_clear(&address);
    return found;
}

static bool is_column(const struct history *history, const char *name)
{
    return g_str_equal(name, HISTORY_TIME) || history_find(history, name) >= 0;
}

static bool check_name(const struct requests *requests, const struct plot_settings *keys, const struct value *value,
                       const char *name, const struct history *history, const char *const *results, struct error *error)
{
    if (!g_strv_contains(results, name) && !plots_is_key(requests, name))
        return formulas_refuse_name(name, results, error) || value_blame(value, error);
    return !plots_is_against_time(keys) || is_column(history, name) ||
           value_fail(value, error, "%s has one value for a whole run, so it cannot be drawn against time", name);
}

bool plots_check(const struct requests *requests, const struct history *history, const char *const *results,
                 struct error *error)
{
    for (guint i = 0; i < requests->plots->len; i++) {
        const struct plot_settings *keys = requests->plots->pdata[i];
        g_auto(GStrv) names = plots_y_names(keys);
        if (!*names)
            return value_fail(&keys->y, error, "names no result");
        if (keys->log.choice & 4)
            return value_fail(&keys->log, error, "a plot has only x and y");
        if (keys->width.number < FIGURE_NARROWEST)
            return value_fail(&keys->width, error, "must be at least %d pixels", FIGURE_NARROWEST);
        if (keys->x.given && !check_name(requests, keys, &keys->x, keys->x.text, history, results, error))
            return false;
        for (char **name = names; *name; name++)
            if (!check_name(requests, keys, &keys->y, *name, history, results, error))
                return false;
    }
    return true;
}

static bool is_of_history(const struct plot_settings *keys, const struct history *history)
{
    g_auto(GStrv) names = plots_y_names(keys);
    bool all = !keys->x.given || is_column(history, keys->x.text);
    for (char **name = names; *name; name++)
        all &= is_column(history, *name);
    return all;
}

void plots_note_undrawn(const struct setup *setup)
{
    struct history history = history_new(setup);
    for (guint i = 0; i < setup->requests.plots->len; i++) {
        const struct plot_settings *keys = setup->requests.plots->pdata[i];
        if (!is_of_history(keys, &history))
            g_ptr_array_add(setup->notes, g_strdup_printf("[%s] compares the points of a sweep, so a single run does "
                                                          "not draw it",
                                                          keys->heading.title));
    }
    history_clear(&history);
}

bool plots_save(const struct plot_settings *keys, struct plot plot, const char *case_name, const char *folder,
                struct error *error)
{
    if (keys->x_label.given) {
        plot.x_label = keys->x_label.text;
        plot.x_unit = NULL;
    }
    if (keys->y_label.given) {
        plot.y_label = keys->y_label.text;
        plot.y_unit = NULL;
    }
    if (keys->log.given) {
        plot.x_scale = keys->log.choice & 1 ? AXIS_LOG : AXIS_LINEAR;
        plot.y_scale = keys->log.choice & 2 ? AXIS_LOG : AXIS_LINEAR;
    }
    plot.width = (int)keys->width.number;
    const char *title = !keys->title.given                      ? case_name
                        : g_str_equal(keys->title.text, "none") ? NULL
                                                                : keys->title.text;
    g_autofree char *name = plots_file(keys), *path = g_build_filename(folder, name, NULL);
    return plot_save(path, title, &plot, 1, error);
}

static const double *values_of(const struct history *history, const char *name, int64_t from)
{
    int column = history_find(history, name);
    struct series series = history_series(history, MAX(column, 0), from);
    return column < 0 ? series.time : series.value;
}

/* One result against another leaves out the start, as the average does. */
static bool save_history(const struct plot_settings *keys, const struct setup *setup, const struct history *history,
                         const char *folder, struct error *error)
{
    g_auto(GStrv) names = plots_y_names(keys);
    g_autofree char *y_label = plots_y_label(names);
    int count = (int)g_strv_length(names);
    g_autofree struct curve *curves = g_new(struct curve, count);
    const char *x = keys->x.given ? keys->x.text : HISTORY_TIME;
    bool in_time = g_str_equal(x, HISTORY_TIME);
    int64_t from = in_time || !setup->requests.average.on ? 0 : setup->requests.average.from;
    struct series rows = history_series(history, 0, from);
    for (int i = 0; i < count; i++)
        curves[i] = (struct curve){count > 1 ? names[i] : NULL, values_of(history, x, from),
                                   values_of(history, names[i], from), rows.count, rows.stride};
    struct plot plot = {x,
                        y_label,
                        .skip_start = in_time,
                        .curves = curves,
                        .curve_count = count,
                        .x_unit = plots_unit(&setup->units, (char *[]){(char *)x, NULL}),
                        .y_unit = plots_unit(&setup->units, names)};
    return plots_save(keys, plot, setup->name, folder, error);
}

bool plots_save_history(const struct setup *setup, const struct history *history, bool in_sweep, const char *folder,
                        struct error *error)
{
    for (guint i = 0; i < setup->requests.plots->len; i++) {
        const struct plot_settings *keys = setup->requests.plots->pdata[i];
        if ((in_sweep ? plots_is_against_time(keys) : is_of_history(keys, history)) &&
            !save_history(keys, setup, history, folder, error))
            return false;
    }
    return true;
}
