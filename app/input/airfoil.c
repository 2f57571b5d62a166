#include "app/input/airfoil.h"

#include "app/input/bytes.h"
#include "solver/geometry/outline.h"

#include <math.h>
#include <string.h>

enum { LARGEST_FILE = 1 << 20, MOST_WORDS = 4 };

/* Of the chord: how far a surface may run backwards, as it does in a cove. */
static const double MOST_BACKWARDS = 0.15;

struct point {
    double at[2];
    int line;
};

/* How many numbers a line has, or -1 if it has anything else. Old tables put some numbers in brackets, and dots for
 * none. */
static int read_numbers(char *line, double numbers[MOST_WORDS])
{
    line[strcspn(line, "#!")] = 0;
    g_strstrip(g_strdelimit(line, "();\t\x1a\"", ' '));
    bool decimal_commas = !strchr(line, '.') && strchr(line, ' ') && !strstr(line, ", ");
    g_strdelimit(line, ",", decimal_commas ? '.' : ' ');
    int count = 0;
    char *rest = NULL, *end = NULL;
    for (char *word = strtok_r(line, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (g_str_has_prefix(word, "..."))
            return 0;
        double number = g_ascii_strtod(word, &end);
        if (*end || !isfinite(number) || count == MOST_WORDS)
            return -1;
        numbers[count++] = number;
    }
    return count;
}

/* Text may stand above the points, and below them. A third column is z. */
static bool read_points(const char *text, GArray *points, struct error *error)
{
    g_autofree char *plain = g_strdup(text);
    bytes_make_plain(plain);
    g_auto(GStrv) lines = g_strsplit(plain, "\n", -1);
    int stray = 0;
    for (int line = 1; lines[line - 1]; line++) {
        double numbers[MOST_WORDS] = {0};
        int count = read_numbers(lines[line - 1], numbers);
        bool is_point = count == 2 || (count == 3 && numbers[2] == 0);
        if (!is_point && count != 0 && points->len && !stray)
            stray = line;
        if (is_point && stray)
            return error_set(error, ERROR_INPUT, "line %d is not a pair of numbers, x and y; mend or remove it", stray);
        if (is_point && points->len == AIRFOIL_MAX_POINTS)
            return error_set(error, ERROR_INPUT, "has more than %d points, which is the limit", AIRFOIL_MAX_POINTS);
        if (is_point)
            g_array_append_vals(points, &((struct point){{numbers[0], numbers[1]}, line}), 1);
    }
    return points->len >= 4 ||
           error_set(error, ERROR_INPUT, "is not an airfoil file, with a point's x and y on each line");
}

/* Lednicer's files start with the numbers of points on the two surfaces. */
static bool is_count(const GArray *points)
{
    const struct point *all = (const void *)points->data;
    return all->at[0] >= 2 && all->at[1] >= 2 && all->at[0] == round(all->at[0]) && all->at[1] == round(all->at[1]) &&
           all[1].at[0] < all[2].at[0];
}

static void normalize(GArray *points)
{
    struct point *all = (void *)points->data, nose = *all;
    double tail = all->at[0];
    for (guint n = 0; n < points->len; n++) {
        nose = all[n].at[0] < nose.at[0] ? all[n] : nose;
        tail = fmax(tail, all[n].at[0]);
    }
    for (guint n = 0; n < 2 * points->len; n++)
        all[n / 2].at[n % 2] = (all[n / 2].at[n % 2] - nose.at[n % 2]) / (tail - nose.at[0]);
}

static void reverse(struct point *low, struct point *high)
{
    for (; low < high; low++, high--) {
        struct point kept = *low;
        *low = *high;
        *high = kept;
    }
}

/* Selig's order runs from the trailing edge round the nose and back. Others start each surface at the nose, or go round
 * from there. */
static void put_in_order(GArray *points)
{
    struct point *all = (void *)points->data, *last = all + points->len - 1, *tail = all;
    if (all->at[0] > 0.5)
        return;
    while (tail < last && (tail->at[0] < 1 - MOST_BACKWARDS || tail[1].at[0] > tail->at[0]))
        tail++;
    reverse(all, tail);
    if (last->at[0] < 0.5)
        reverse(tail + 1, last);
}

static bool check_order(const GArray *points, struct error *error)
{
    const struct point *all = (const void *)points->data, *last = all + points->len - 1;
    double reached = 1;
    bool past_nose = false;
    for (const struct point *point = all; point <= last; point++) {
        double x = point->at[0];
        if (!(fabs(point->at[1]) < 1 && (past_nose ? reached - x : x - reached) < MOST_BACKWARDS))
            return error_set(
                error, ERROR_INPUT,
                "line %d: the point is out of order; the file must go once round one section, as in Selig's format",
                point->line);
        reached = past_nose ? fmax(reached, x) : fmin(reached, x);
        past_nose |= x == 0;
    }
    return fmin(all->at[0], last->at[0]) > 1 - MOST_BACKWARDS ||
           error_set(error, ERROR_INPUT,
                     "line %d: a surface stops short of the trailing edge; the file may be cut short",
                     (all->at[0] < last->at[0] ? all : last)->line);
}

bool airfoil_parse(const char *text, struct outline *outline, struct error *error)
{
    *outline = (struct outline){0};
    g_autoptr(GArray) points = g_array_new(false, false, sizeof(struct point));
    if (!read_points(text, points, error))
        return false;
    if (is_count(points))
        g_array_remove_index(points, 0);
    normalize(points);
    put_in_order(points);
    if (!check_order(points, error))
        return false;
    outline->points = g_malloc_n(points->len, sizeof *outline->points);
    for (guint n = 0; n < points->len; n++) {
        const double *at = g_array_index(points, struct point, n).at,
                     *before = outline->points[MAX(outline->count - 1, 0)];
        if (!n || hypot(at[0] - before[0], at[1] - before[1]) > 1e-9)
            memcpy(outline->points[outline->count++], at, sizeof *outline->points);
    }
    outline_smooth(outline);
    return true;
}

bool airfoil_read(const char *path, struct outline *outline, struct error *error)
{
    g_autofree char *text = NULL;
    size_t size = 0;
    if (!bytes_read(path, LARGEST_FILE, &text, &size, error))
        return false;
    if (strlen(text) < size)
        return error_set(error, ERROR_INPUT, "%s: is not text in UTF-8; save it with that encoding", path);
    return airfoil_parse(text, outline, error) || error_context(error, "%s", path);
}
