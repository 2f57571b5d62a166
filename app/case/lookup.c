#include "app/case/lookup.h"

#include "app/case/text.h"
#include "app/input/sheet.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

struct point {
    double x, y;
};

/* The rows above the numbers; either may be NULL. */
struct header {
    const struct sheet_row *names, *units;
};

static bool has_number(const struct sheet_row *row, int column)
{
    double number = 0;
    return sheet_number(sheet_cell(row, column), &number);
}

/* A faulty cell must not turn the first row of numbers into a header. Above a header, a title may have numbers too. */
static bool starts_numbers(const struct sheet *sheet, guint r)
{
    const struct sheet_row *row = sheet_row(sheet, r), *next = r + 1 < sheet->rows->len ? row + 1 : row;
    if (sheet_is_comment(row))
        return false;
    if (has_number(row, 0))
        return row->count >= 2 || (r > 0 && row[-1].count >= 2);
    bool is_numbers = row->count >= 2 && has_number(next, 0);
    for (int column = 1; column < row->count; column++)
        is_numbers = is_numbers && has_number(row, column);
    /* Columns may be headed by numbers, but then no row of names stands above them. */
    return is_numbers && (!*row->cells[0] || row->count == 2 || (r > 0 && row[-1].count == row->count));
}

/* In a row of units, the whole cell is one. */
static bool unit_of_cell(const char *cell, bool alone, struct unit *unit, struct error *error)
{
    g_autofree char *text = NULL, *name = sheet_heading(cell, &text);
    const char *typed = *text || !alone || g_str_equal(name, "-") ? text : name;
    return !*typed || unit_parse(typed, unit, error);
}

/* Units may have a row of their own, below the names. */
static struct header find_header(const struct sheet *sheet, guint first)
{
    const struct sheet_row *last = first ? sheet_row(sheet, first - 1) : NULL;
    if (!last || last->count < 2)
        return (struct header){0};
    bool of_units = first > 1 && last[-1].count >= last->count && !has_number(last - 1, 1);
    for (int column = 0; column < last->count; column++) {
        struct unit unit;
        struct error unknown;
        of_units = of_units && unit_of_cell(last->cells[column], true, &unit, &unknown);
    }
    return of_units ? (struct header){last - 1, last} : (struct header){last};
}

/* Any row of the header may give a column's unit, and no two may differ. */
static bool find_unit(const struct sheet *sheet, const struct header *header, int column, struct unit *unit,
                      struct error *error)
{
    const struct sheet_row *last = header->units ? header->units : header->names, *first = header->names;
    if (first && first > sheet_row(sheet, 0) && first[-1].count == first->count && !has_number(first - 1, 1))
        first--;
    for (const struct sheet_row *row = first; row && row <= last; row++) {
        struct unit found = {0};
        if (!unit_of_cell(sheet_cell(row, column), row == header->units, &found, error))
            return error_context(error, "line %d: brackets in a heading hold its unit", row->line);
        if (*found.base && *unit->base && (found.scale != unit->scale || !g_str_equal(found.base, unit->base)))
            return error_set(error, ERROR_INPUT, "line %d: column %d is in %s, but above in %s; keep one", row->line,
                             column + 1, found.text, unit->text);
        *unit = *found.base ? found : *unit;
    }
    return true;
}

static bool find_column(const struct header *header, const char *wanted, int *column, struct error *error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (*column = 0; header->names && *column < header->names->count; ++*column) {
        const char *cell = header->names->cells[*column];
        g_autofree char *unit = NULL, *name = sheet_heading(cell, &unit);
        if (g_ascii_strcasecmp(name, wanted) == 0 || g_ascii_strcasecmp(cell, wanted) == 0)
            return true;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", name);
    }
    double number = 0;
    if (sheet_number(wanted, &number) && number >= 1 && number < SHEET_MAX_BYTES && number == round(number)) {
        *column = (int)number - 1;
        return true;
    }
    return error_set(error, ERROR_INPUT, "has no column \"%s\"; %s%s", text_excerpt(wanted).text,
                     names->len ? "its columns are " : "it has no headings, so give the column's number",
                     text_excerpt(names->str).text);
}

static bool read_point(const struct lookup *lookup, const struct sheet_row *row, int column, struct point *point,
                       struct error *error)
{
    for (int k = 0; k < 2; k++) {
        const struct unit *unit = &lookup->units[k];
        const char *cell = sheet_cell(row, k * column);
        double *number = k ? &point->y : &point->x;
        if (!sheet_number(cell, number))
            return error_set(error, ERROR_INPUT,
                             "line %d: column %d has \"%s\" in place of a number; mend or remove the row", row->line,
                             k * column + 1, text_excerpt(cell).text);
        *number = *unit->base ? *number * unit->scale + unit->offset : *number;
    }
    return true;
}

static int by_x(const void *first, const void *second)
{
    const struct point *a = first, *b = second;
    return (a->x > b->x) - (a->x < b->x);
}

/* The first column may rise or fall. Two rows with one value there make a jump. */
static bool read_points(struct lookup *lookup, const struct sheet *sheet, guint first, int column, int width,
                        struct error *error)
{
    int direction = 0;
    struct point last = {0}, point = {0};
    for (guint r = first; r < sheet->rows->len; r++, last = point) {
        const struct sheet_row *row = sheet_row(sheet, r);
        if (sheet_is_comment(row))
            continue;
        if (row->count > width)
            return error_set(error, ERROR_INPUT,
                             "line %d has %d cells, not %d; numbers with a decimal comma need semicolons between them",
                             row->line, row->count, width);
        if (!read_point(lookup, row, column, &point, error))
            return false;
        int step = r > first ? by_x(&point, &last) : 0;
        if (step * direction < 0)
            return error_set(error, ERROR_INPUT, "line %d: the first column turns back; sort the rows by it",
                             row->line);
        direction = step ? step : direction;
        g_array_append_val(lookup->points, point);
    }
    struct point *points = (void *)lookup->points->data;
    for (guint low = 0, high = lookup->points->len - 1; direction < 0 && low < high; low++, high--) {
        point = points[low];
        points[low] = points[high];
        points[high] = point;
    }
    return direction != 0 || error_set(error, ERROR_INPUT, "needs two rows that differ in the first column");
}

static bool read_sheet(struct lookup *lookup, const struct sheet *sheet, const char *wanted, struct error *error)
{
    guint first = 0;
    while (first < sheet->rows->len && !starts_numbers(sheet, first))
        first++;
    if (first == sheet->rows->len)
        return error_set(error, ERROR_INPUT, "has no row of two or more numbers");
    struct header header = find_header(sheet, first);
    int column = 1;
    if (wanted && !find_column(&header, wanted, &column, error))
        return false;
    for (int k = 0; k < 2; k++)
        if (!find_unit(sheet, &header, k * column, &lookup->units[k], error))
            return false;
    return read_points(lookup, sheet, first, column, (header.names ? header.names : sheet_row(sheet, first))->count,
                       error);
}

struct lookup *lookup_open(const char *path, const char *column, struct error *error)
{
    struct lookup *lookup = g_new0(struct lookup, 1);
    lookup->points = g_array_new(false, false, sizeof(struct point));
    struct sheet sheet = {0};
    bool ok = text_check_file(path, error) && sheet_read(path, &sheet, error);
    if (!ok || !(read_sheet(lookup, &sheet, column, error) || error_context(error, "%s", path)))
        g_clear_pointer(&lookup, lookup_free);
    sheet_clear(&sheet);
    return lookup;
}

void lookup_free(struct lookup *lookup)
{
    g_array_unref(lookup->points);
    g_free(lookup);
}

double lookup_at(const struct lookup *lookup, double x)
{
    const struct point *low = (const void *)lookup->points->data, *high = low + lookup->points->len - 1;
    if (x < low->x || x >= high->x)
        return x < low->x ? low->y : high->y;
    while (high - low > 1) {
        const struct point *middle = low + (high - low) / 2;
        *(middle->x <= x ? &low : &high) = middle;
    }
    return low->y + (high->y - low->y) * (x - low->x) / (high->x - low->x);
}

unsigned long lookup_checksum(const struct lookup *lookup)
{
    return crc32_z(0, (const Bytef *)lookup->points->data, lookup->points->len * sizeof(struct point));
}
