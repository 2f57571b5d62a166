/* The names and formats here are those of version 0.1, and must not follow later changes. */
#include "app/run/old_frames.h"

#include "app/output/frames.h"
#include "app/output/record.h"
#include "app/run/outcome.h"

#include <math.h>
#include <string.h>

/* A step whose frames were all written. */
struct reach {
    double step, time;
    bool is_last;
};

/* A killed run has no summary, and its history lags. */
static struct reach read_history(const char *results)
{
    g_autofree char *path = g_build_filename(results, "history.csv", NULL), *text = NULL;
    char *row = g_file_get_contents(path, &text, NULL, NULL) ? strrchr(g_strchomp(text), '\n') : NULL;
    struct reach reach = {0};
    if (row) {
        reach.step = g_ascii_strtod(row, &row);
        reach.time = *row == ',' ? g_ascii_strtod(row + 1, NULL) : 0;
    }
    return reach;
}

static struct reach read_reach(const char *results)
{
    struct outcome outcome;
    struct reach reach = outcome_read(results, &outcome) ? (struct reach){(double)outcome.steps, outcome.time, true}
                                                         : read_history(results);
    /* The step at which a run diverged has no frames. */
    if (outcome.status == STATUS_DIVERGED && reach.step > 0)
        reach = (struct reach){reach.step - 1, reach.time * (reach.step - 1) / reach.step, true};
    outcome_clear(&outcome);
    return reach;
}

/* `every` is as in "10 steps" or "0.25". */
static struct frames count_frames(const char *results, const char *every)
{
    struct reach reach = read_reach(results);
    char *unit = NULL;
    double steps = g_ascii_strtod(every, &unit);
    if (!g_str_has_prefix(unit, " steps"))
        steps *= reach.step / reach.time;
    if (!(reach.step > 0 && reach.step < 1e15 && steps > 0))
        return (struct frames){.unfinished = true};
    /* The time step is known to only so many digits, which may leave the rounding of the interval in doubt. */
    double least = floor(reach.step / fmax(round(steps * (1 + 1e-10)), 1));
    double most = floor(reach.step / fmax(round(steps * (1 - 1e-10)), 1));
    return (struct frames){.count = (int64_t)least + 1, .unfinished = !reach.is_last || most > least};
}

static void add_series(GArray *series, const char *results, const char *section, const char *pattern)
{
    if (frames_lookup(series, pattern))
        return;
    g_auto(GStrv) physics = record_read(results, "physics");
    g_autofree char *lines = g_strconcat("\n", physics[0], NULL), *key = g_strdup_printf("\n%s.every = ", section);
    const char *line = strcasestr(lines, key);
    if (!line)
        return;
    struct frames frames = count_frames(results, line + strlen(key));
    if (g_strlcpy(frames.pattern, pattern, sizeof frames.pattern) < sizeof frames.pattern)
        g_array_append_val(series, frames);
}

static void add_arrays(GArray *series, const char *results, char **files)
{
    for (; *files; files++)
        if (g_str_has_suffix(*files, ".npy")) {
            g_autofree char *pattern = g_strdup_printf("arrays/%.*s-#.npy", (int)(strlen(*files) - 4), *files);
            add_series(series, results, "array", pattern);
        }
}

static void add_image(GArray *series, const char *results, const char *name)
{
    bool is_values = *name == '.' && g_str_has_suffix(name, "-values");
    g_autofree char *image = is_values ? g_strndup(name + 1, strlen(name + 1) - strlen("-values")) : g_strdup(name);
    g_autofree char *section = g_strconcat("image.", image, NULL);
    g_autofree char *pattern = g_strconcat(name, is_values ? "/#.values" : "/#.png", NULL);
    add_series(series, results, section, pattern);
}

void old_frames_add(GArray *series, const char *results, const char *name, char **files)
{
    if (g_str_equal(name, "fields"))
        add_series(series, results, "vtk", "fields/#.vti");
    else if (g_str_equal(name, "arrays"))
        add_arrays(series, results, files);
    else
        add_image(series, results, name);
}
