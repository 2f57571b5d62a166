#include "app/sweep/pictures.h"

#include "app/output/contact_sheet.h"
#include "app/picture/plot.h"
#include "app/run/folder.h"

#include <math.h>
#include <string.h>

#define PLOT_STEM "sweep"
#define SHEET_STEM "sweep-%s"

enum { PANELS_A_PAGE = 12, MOST_CURVES = 10, MOST_JOINED_POINTS = 100, MOST_NAMED_TICKS = 24 };

/* How the points fall into curves: those that differ only in the key along x lie on one. */
struct curves {
    const struct swept_key *key;
    bool numeric;      /* else x counts the key's values */
    int count, length; /* of curves, and of points on each */
    int *points;       /* curve by curve, in order of x */
    double *x;
    GPtrArray *labels, *tick_names;
};

static bool is_numeric(const struct swept_key *key)
{
    for (guint i = 0; i < key->numbers->len; i++)
        if (isnan(g_array_index(key->numbers, double, i)))
            return false;
    return true;
}

/* The first key with several numbers or, failing that, with several values. */
static const struct swept_key *choose_key(const struct points *points)
{
    const struct swept_key *best = points->keys;
    for (const struct swept_key *key = points->keys; key < points->keys + points->key_count; key++)
        if (key->texts->len > 1 && (best->texts->len == 1 || (is_numeric(key) && !is_numeric(best))))
            best = key;
    return best;
}

static double x_of(const struct curves *curves, int point)
{
    return curves->numeric ? points_number(curves->key, point) : points_value(curves->key, point);
}

static int compare_points(const void *a, const void *b, void *curves)
{
    double left = x_of(curves, *(const int *)a), right = x_of(curves, *(const int *)b);
    return (left > right) - (left < right);
}

static struct curves curves_new(const struct points *points)
{
    const struct swept_key *key = choose_key(points);
    int length = (int)key->texts->len;
    struct curves curves = {key,
                            is_numeric(key),
                            points->count / length,
                            length,
                            g_new0(int, points->count),
                            g_new(double, points->count),
                            g_ptr_array_new_with_free_func(g_free),
                            g_ptr_array_new_with_free_func(g_free)};
    for (int curve = 0; curve < curves.count; curve++) {
        int first = curve / key->period * key->period * length + curve % key->period,
            *members = curves.points + curve * length;
        for (int i = 0; i < length; i++)
            members[i] = first + i * key->period;
        qsort_r(members, length, sizeof *members, compare_points, &curves);
        for (int i = 0; i < length; i++)
            curves.x[curve * length + i] = x_of(&curves, members[i]);
        if (curve < MOST_CURVES)
            g_ptr_array_add(curves.labels, curves.count > 1 ? points_caption(points, first, key, ", ") : NULL);
    }
    for (int i = 0; !curves.numeric && length <= MOST_NAMED_TICKS && i <= length; i++)
        g_ptr_array_add(curves.tick_names, i < length ? points_short_value(key, i) : NULL);
    return curves;
}

static void curves_clear(struct curves *curves)
{
    g_free(curves->points);
    g_free(curves->x);
    g_ptr_array_unref(curves->labels);
    g_ptr_array_unref(curves->tick_names);
}

static bool is_good(const struct row *row)
{
    return row->present && (row->status == STATUS_STEADY || row->status == STATUS_FINISHED);
}

/* The last values of a point that diverged or never settled would pass for results. */
static double result_of(const struct row *row, const char *quantity)
{
    return is_good(row) ? row_value(row, quantity) : NAN;
}

/* What a study is usually about comes first, then means, then forces, then the rest. */
static int rank_of(const char *quantity)
{
    static const char *const wanted[] = {"*.cd", "*.cl", "*.nusselt", "*.strouhal", "permeability", NULL};
    bool is_mean = g_str_has_suffix(quantity, ".mean");
    g_autofree char *name = g_strndup(quantity, strlen(quantity) - (is_mean ? strlen(".mean") : 0));
    for (const char *const *pattern = wanted; *pattern; pattern++)
        if (g_pattern_match_simple(*pattern, name))
            return is_mean ? 0 : 1;
    return is_mean ? 2 : g_pattern_match_simple("*.f?", name) || strstr(name, ".torque") ? 3 : 4;
}

static int compare_ranks(const void *a, const void *b)
{
    return rank_of(*(const char *const *)a) - rank_of(*(const char *const *)b);
}

/* By more than the noise that a run which has just settled leaves in it. */
static bool varies(const struct table *table, const char *quantity)
{
    if (g_str_has_prefix(quantity, "residual") || g_str_equal(quantity, "mass") || g_str_has_prefix(quantity, "mass."))
        return false;
    /* The bulk velocity of a closed box is all noise, which only the flow's own speed shows. */
    bool is_bulk = g_str_has_prefix(quantity, "bulk.");
    double low = INFINITY, high = -INFINITY, size = 0;
    for (const struct row *row = table->rows; row < table->rows + table->points->count; row++) {
        double value = result_of(row, quantity);
        low = fmin(low, value);
        high = fmax(high, value);
        size = fmax(size, is_bulk ? sqrt(2 * result_of(row, g_intern_static_string("kinetic_energy"))) : fabs(value));
    }
    return high - low > (rank_of(quantity) <= 1 ? 1e-5 : 5e-4) * size;
}

/* Fills in a plot whose curves and y values have room at `lines` and `y`. */
static struct plot make_plot(const struct table *table, const struct curves *curves, const char *quantity,
                             struct curve *lines, double *y)
{
    int points = table->points->count, count = curves->count <= MOST_CURVES ? curves->count : 1;
    bool joined = curves->numeric && count == curves->count && curves->length <= MOST_JOINED_POINTS;
    for (int i = 0; i < points; i++)
        y[i] = result_of(&table->rows[curves->points[i]], quantity);
    for (int c = 0; c < count; c++)
        lines[c] = (struct curve){count == curves->count ? curves->labels->pdata[c] : NULL,
                                  curves->x + c * curves->length, y + c * curves->length, (size_t)(points / count),
                                  .style = joined ? CURVE_MARKED_LINE : CURVE_MARKS};
    return (struct plot){curves->key->label,
                         quantity,
                         curves->numeric ? AXIS_AUTO : AXIS_LINEAR,
                         AXIS_AUTO,
                         curves->tick_names->len ? (const char *const *)curves->tick_names->pdata : NULL,
                         .curves = lines,
                         .curve_count = count};
}

static bool save_page(const struct table *table, const struct curves *curves, char **quantities, int count, int page,
                      struct error *error)
{
    struct plot plots[PANELS_A_PAGE];
    struct curve lines[PANELS_A_PAGE][MOST_CURVES];
    g_autofree double *y = g_new(double, count * table->points->count);
    for (int i = 0; i < count; i++)
        plots[i] = make_plot(table, curves, quantities[i], lines[i], y + i * table->points->count);
    g_autofree char *name = page_name(PLOT_STEM, page);
    g_autofree char *path = g_build_filename(table->folder, name, NULL);
    return folder_reserve(table->folder, name, error) &&
           plot_save(path, case_name(table->points->file), plots, count, error);
}

bool pictures_save_plots(const struct table *table, struct error *error)
{
    g_autoptr(GPtrArray) quantities = table_quantities(table);
    for (guint i = quantities->len; i-- > 0;)
        if (!varies(table, quantities->pdata[i]))
            g_ptr_array_remove_index(quantities, i);
    g_ptr_array_sort(quantities, compare_ranks);
    struct curves curves = curves_new(table->points);
    bool ok = true;
    for (int first = 0; ok && first < (int)quantities->len; first += PANELS_A_PAGE)
        ok = save_page(table, &curves, (char **)quantities->pdata + first,
                       MIN(PANELS_A_PAGE, (int)quantities->len - first), first / PANELS_A_PAGE, error);
    curves_clear(&curves);
    return ok;
}

static void describe_tile(void *context, int point, char **folder, char **caption)
{
    const struct table *table = context;
    const struct row *row = &table->rows[point];
    g_autofree char *values = points_caption(table->points, point, NULL, "\n");
    bool remarkable = row->present && !is_good(row);
    *folder = roster_folder(table->roster, point);
    *caption = remarkable ? g_strdup_printf("%s (%s)", values, status_names[row->status]) : g_steal_pointer(&values);
}

bool pictures_save_sheet(const struct table *table, const char *image, struct error *error)
{
    const struct points *points = table->points;
    g_autofree char *stem = g_strdup_printf(SHEET_STEM, image), *path = g_build_filename(table->folder, stem, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    pictures_add_sheet_names(names, image, points->count);
    g_ptr_array_add(names, NULL);
    if (!folder_reserve_all(table->folder, (const char *const *)names->pdata, error))
        return false;
    int fastest = (int)points->keys[points->key_count - 1].texts->len;
    struct contact_sheet sheet = {case_name(points->file), image,
                                  points->count,           fastest > 1 && fastest < points->count ? fastest : 0,
                                  describe_tile,           (void *)table};
    return contact_sheet_save(path, &sheet, error);
}

void pictures_add_plot_names(GPtrArray *names, int quantities)
{
    for (int page = 0; page * PANELS_A_PAGE < quantities; page++)
        g_ptr_array_add(names, page_name(PLOT_STEM, page));
}

void pictures_add_sheet_names(GPtrArray *names, const char *image, int points)
{
    g_autofree char *stem = g_strdup_printf(SHEET_STEM, image);
    for (int page = 0; page * CONTACT_SHEET_TILES < points; page++)
        g_ptr_array_add(names, page_name(stem, page));
}
