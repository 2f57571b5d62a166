#include "app/sweep/table.h"

#include "app/case/text.h"
#include "app/files/file.h"
#include "app/run/folder.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct table table_new(const struct roster *roster)
{
    return (struct table){roster->points, roster->folder, roster, g_new0(struct row, roster->count),
                          g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref)};
}

void table_clear(struct table *table)
{
    for (int point = 0; point < table->roster->count; point++)
        g_free(table->rows[point].values);
    g_free(table->rows);
    g_hash_table_unref(table->name_lists);
}

/* The names are interned, so that they compare as pointers. */
static const GPtrArray *shared_names(struct table *table, const struct outcome *outcome)
{
    g_autoptr(GString) joined = g_string_new(NULL);
    for (int i = 0; i < outcome->result_count; i++)
        g_string_append_printf(joined, "%s\n", outcome->results[i].name);
    GPtrArray *names = g_hash_table_lookup(table->name_lists, joined->str);
    if (names)
        return names;
    names = g_ptr_array_new();
    for (int i = 0; i < outcome->result_count; i++)
        g_ptr_array_add(names, (char *)g_intern_string(outcome->results[i].name));
    g_hash_table_insert(table->name_lists, g_strdup(joined->str), names);
    return names;
}

/* 0 where there is no summary. Opening the folder makes NFS ask the server what other machines have put there. */
static uint64_t summary_stamp(const char *folder)
{
    struct stat status;
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return 0;
    bool found = fstatat(descriptor, SUMMARY_FILE, &status, 0) == 0;
    close(descriptor);
    if (!found)
        return 0;
    return ((uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec) ^ (uint64_t)status.st_ino
                                                                                                   << 32;
}

static bool refresh_row(struct table *table, int point)
{
    g_autofree char *folder = roster_folder(table->roster, point);
    struct row *row = &table->rows[point];
    uint64_t stamp = summary_stamp(folder);
    if (stamp == row->stamp)
        return false;
    g_free(row->values);
    *row = (struct row){.stamp = stamp};
    struct outcome outcome;
    if (outcome_read(folder, &outcome)) {
        *row = (struct row){true,
                            stamp,
                            outcome.status,
                            outcome.steps,
                            outcome.dx,
                            {outcome.size[0], outcome.size[1], outcome.size[2]},
                            shared_names(table, &outcome),
                            g_new(double, outcome.result_count)};
        for (int i = 0; i < outcome.result_count; i++)
            row->values[i] = outcome.results[i].value;
    }
    outcome_clear(&outcome);
    return true;
}

bool table_refresh(struct table *table)
{
    bool changed = false;
    for (int point = 0; point < table->roster->count; point++)
        changed |= refresh_row(table, point);
    return changed;
}

bool table_is_whole(const struct table *table)
{
    for (int point = 0; point < table->points->count; point++)
        if (!table->rows[point].present || !status_is_final(table->rows[point].status))
            return false;
    return true;
}

GPtrArray *table_quantities(const struct table *table)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *quantities = g_ptr_array_new();
    for (int point = 0; point < table->roster->count; point++) {
        const GPtrArray *names = table->rows[point].names;
        if (!names || !g_hash_table_add(seen, (void *)names))
            continue;
        for (guint i = 0; i < names->len; i++)
            if (g_hash_table_add(seen, names->pdata[i]))
                g_ptr_array_add(quantities, names->pdata[i]);
    }
    return quantities;
}

double row_value(const struct row *row, const char *quantity)
{
    guint index = 0;
    return row->present && g_ptr_array_find((GPtrArray *)row->names, quantity, &index) ? row->values[index] : NAN;
}

/* A spreadsheet takes a cell that starts with one of = + - @ for a formula, unless an apostrophe comes first. */
static void append_text(GString *line, const char *text)
{
    g_autoptr(GString) cell = g_string_new(text);
    if (*text && strchr("=+-@\t\r", *text))
        g_string_prepend_c(cell, '\'');
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(line, strpbrk(text, ",;\"\t\r\n") ? ",\"%s\"" : ",%s", cell->str);
}

static void append_number(GString *line, double number)
{
    g_string_append_printf(line, ",%s", isfinite(number) ? text_number(number).text : "");
}

static int count_dimensions(const struct table *table)
{
    for (int point = 0; point < table->roster->count; point++)
        if (table->rows[point].size[2] > 0)
            return 3;
    return 2;
}

static void append_header(GString *text, const struct table *table, GPtrArray *quantities, int dimensions)
{
    static const char *const own[] = {"point", "status", "steps", "dx", "size_x", "size_y", "size_z", NULL};
    g_string_append(text, own[0]);
    for (int k = 0; k < table->points->key_count; k++) {
        const struct swept_key *key = &table->points->keys[k];
        bool taken = g_strv_contains(own, key->label) ||
                     g_ptr_array_find_with_equal_func(quantities, key->label, g_str_equal, NULL);
        append_text(text, taken ? key->entry->key : key->label);
    }
    for (int i = 1; i < 4 + dimensions; i++)
        append_text(text, own[i]);
    for (guint i = 0; i < quantities->len; i++)
        append_text(text, quantities->pdata[i]);
    g_string_append_c(text, '\n');
}

static void append_row(GString *text, const struct table *table, int point, const GPtrArray *quantities, int dimensions)
{
    const struct row *row = &table->rows[point];
    struct swept_value values[LIMIT_SWEEP_KEYS];
    roster_values(table->roster, point, values);
    g_string_append_printf(text, "%d", table->roster->numbers[point] + 1);
    for (int k = 0; k < table->points->key_count; k++) {
        if (isnan(values[k].number))
            append_text(text, values[k].text);
        else
            append_number(text, values[k].number);
    }
    g_string_append_printf(text, ",%s,%" G_GINT64_FORMAT, status_names[row->status], row->steps);
    append_number(text, row->dx);
    for (int a = 0; a < dimensions; a++)
        append_number(text, row->size[a] > 0 ? row->size[a] : NAN);
    for (guint i = 0; i < quantities->len; i++)
        append_number(text, row_value(row, quantities->pdata[i]));
    g_string_append_c(text, '\n');
}

static int by_number(const void *a, const void *b, void *numbers)
{
    return ((const int *)numbers)[*(const int *)a] - ((const int *)numbers)[*(const int *)b];
}

/* g_free the list. */
static int *rows_in_order(const struct roster *roster)
{
    int *rows = g_new(int, roster->count);
    for (int row = 0; row < roster->count; row++)
        rows[row] = row;
    qsort_r(rows, roster->count, sizeof *rows, by_number, roster->numbers);
    return rows;
}

bool table_save(const struct table *table, struct error *error)
{
    g_autofree char *path = g_build_filename(table->folder, SWEEP_TABLE, NULL);
    g_autoptr(GPtrArray) quantities = table_quantities(table);
    g_autoptr(GString) text = g_string_new(NULL);
    int dimensions = count_dimensions(table);
    struct file file = {0};
    bool ok = folder_reserve(table->folder, SWEEP_TABLE, error) && file_create(&file, path, error);
    append_header(text, table, quantities, dimensions);
    g_autofree int *order = rows_in_order(table->roster);
    for (int i = 0; ok && i < table->roster->count; i++) {
        if (table->rows[order[i]].present)
            append_row(text, table, order[i], quantities, dimensions);
        ok = file_write_piece(&file, text, error);
    }
    return file_finish(&file, ok, text, FILE_CACHED, error);
}
