#include "app/run/history.h"

#include "app/files/file.h"
#include "app/picture/plot.h"
#include "app/run/folder.h"

#include <math.h>

enum { STEP, TIME, FIRST_COLUMN };
enum { MOST_CURVES = 8, TEXT_PIECE = 1 << 16 };

struct history history_new(const struct setup *setup)
{
    return (struct history){quantity_columns(setup), g_array_new(FALSE, FALSE, sizeof(double))};
}

void history_clear(struct history *history)
{
    g_clear_pointer(&history->columns, g_array_unref);
    g_clear_pointer(&history->values, g_array_unref);
}

size_t history_width(const struct history *history)
{
    return FIRST_COLUMN + history->columns->len;
}

static size_t row_count(const struct history *history)
{
    return history->values->len / history_width(history);
}

static double *row_at(const struct history *history, size_t row)
{
    return &g_array_index(history->values, double, row *history_width(history));
}

static const struct column *column_at(const struct history *history, size_t column)
{
    return &g_array_index(history->columns, struct column, column);
}

void history_add(struct history *history, int64_t step, const struct reading *reading)
{
    g_array_set_size(history->values, history->values->len + (guint)history_width(history));
    double *row = row_at(history, row_count(history) - 1);
    row[STEP] = (double)step;
    row[TIME] = units_time(&reading->setup->units, step);
    for (guint i = 0; i < history->columns->len; i++) {
        const struct column *column = column_at(history, i);
        row[FIRST_COLUMN + i] = column->quantity->value(reading, column->index, column->quantity->axis);
    }
}

int64_t history_last_step(const struct history *history)
{
    return row_count(history) ? (int64_t)row_at(history, row_count(history) - 1)[STEP] : -1;
}

struct series history_series(const struct history *history, int column, int64_t from)
{
    size_t end = row_count(history), first = end;
    while (first > 0 && row_at(history, first - 1)[STEP] >= (double)from)
        first--;
    if (first == end)
        return (struct series){0};
    const double *row = row_at(history, first);
    return (struct series){row + TIME, row + FIRST_COLUMN + column, end - first, history_width(history)};
}

static void append_row(GString *text, const double *row, size_t width)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(text, g_ascii_formatd(number, sizeof number, "%.0f", row[STEP]));
    for (size_t i = TIME; i < width; i++) {
        g_string_append_c(text, ',');
        g_string_append(text, isnan(row[i]) ? "nan" : g_ascii_formatd(number, sizeof number, "%.12g", row[i]));
    }
    g_string_append_c(text, '\n');
}

bool history_save_table(const struct history *history, const char *folder, struct error *error)
{
    g_autoptr(GString) text = g_string_new("step,time");
    for (guint i = 0; i < history->columns->len; i++)
        g_string_append_printf(text, ",%s", column_at(history, i)->name);
    g_string_append_c(text, '\n');

    g_autofree char *path = g_build_filename(folder, HISTORY_TABLE, NULL);
    struct file file;
    bool ok = file_create(&file, path, error);
    for (size_t row = 0; ok && row < row_count(history); row++) {
        append_row(text, row_at(history, row), history_width(history));
        if (text->len >= TEXT_PIECE) {
            ok = file_write(&file, text->str, text->len, error);
            g_string_truncate(text, 0);
        }
    }
    ok = ok && file_write(&file, text->str, text->len, error) && file_commit(&file, FILE_CACHED, error);
    file_abandon(&file);
    return ok;
}

/* A quantity's panel has a curve for each owner. */
static struct plot panel_of(const struct history *history, const struct quantity *quantity, struct curve *curves)
{
    struct plot plot = {.x_label = "time", .y_label = quantity->name, .curves = curves};
    plot.y_scale = quantity->plotting == PLOT_LOG ? AXIS_LOG : AXIS_LINEAR;
    plot.skip_start = quantity->owner != OWNER_BOX;
    for (guint i = 0; i < history->columns->len && plot.curve_count < MOST_CURVES; i++) {
        const struct column *column = column_at(history, i);
        if (column->quantity != quantity || !column->plotted)
            continue;
        struct series series = history_series(history, (int)i, 0);
        if (!isnan(series_statistics(&series).mean))
            curves[plot.curve_count++] =
                (struct curve){column->owner_name, series.time, series.value, series.count, series.stride, CURVE_LINE};
    }
    return plot;
}

bool history_save_plot(const struct history *history, const char *folder, const char *title, struct error *error)
{
    size_t most = 1;
    while (quantities[most].name)
        most++;
    g_autofree struct plot *plots = g_new(struct plot, most);
    g_autofree struct curve *curves = g_new(struct curve, most * MOST_CURVES);
    int count = 0;
    for (const struct quantity *quantity = quantities; quantity->name; quantity++) {
        plots[count] = panel_of(history, quantity, curves + count * MOST_CURVES);
        count += plots[count].curve_count > 0;
    }
    g_autofree char *path = g_build_filename(folder, HISTORY_PLOT, NULL);
    return count == 0 || plot_save(path, title, plots, count, error);
}
