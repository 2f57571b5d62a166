#include "app/sweep/columns.h"

#include "app/case/keys.h"
#include "app/case/text.h"

static void forget_list(struct columns *columns)
{
    for (int k = 0; k < columns->count; k++) {
        g_free(columns->list[k].entry.key);
        g_free(columns->list[k].entry.where);
        g_free(columns->list[k].unit);
    }
    g_clear_pointer(&columns->list, g_free);
    columns->count = 0;
}

/* A first column with no heading numbers the rows. */
static bool read_header(struct columns *columns, const struct sheet_row *row, struct error *error)
{
    forget_list(columns);
    columns->list = g_new0(struct swept_column, row->count);
    for (int index = !*row->cells[0]; index < row->count; index++) {
        struct swept_column *column = &columns->list[columns->count++];
        g_autofree char *name = sheet_heading(row->cells[index], &column->unit);
        struct address address = {SECTION_SWEEP};
        bool ok = address_of_key(&address, name, error);
        column->index = index;
        column->entry = (struct entry){address.key,     "",
                                       address.option,  g_strdup_printf("%s:%d:", columns->path, row->line),
                                       columns->folder, .is_bare = address.is_bare};
        if (!ok || !entry_is_swept(&column->entry)) {
            if (ok)
                error_set(error, ERROR_INPUT, "a sweep cannot vary its own keys");
            return error_context(error, "%s:%d: column %d", columns->path, row->line, index + 1);
        }
    }
    return true;
}

/* It is the first row of keys. A title may stand above it, whose error is of less use than that of a wider row. */
static bool find_header(struct columns *columns, guint *header, struct error *error)
{
    const struct sheet *sheet = &columns->sheet;
    int widest = 0;
    error_set(error, ERROR_INPUT, "%s: needs a row of keys, and below it a row for each point", columns->path);
    for (*header = 0; *header + 1 < sheet->rows->len; ++*header) {
        const struct sheet_row *row = sheet_row(sheet, *header);
        struct error fault;
        double number = 0;
        bool is_title = row->count == 1 && row[1].count > 1 && !sheet_number(row[1].cells[0], &number);
        if (is_title || (sheet_is_comment(row) && row->count != row[1].count))
            continue;
        if (sheet_number(row->cells[0], &number) && widest)
            break;
        if (read_header(columns, row, &fault))
            return true;
        if (row->count > widest)
            *error = fault;
        widest = MAX(widest, row->count);
    }
    return false;
}

static bool check_column(const struct columns *columns, const struct swept_column *column, const struct case_file *file,
                         struct error *error)
{
    const struct entry *entry = &column->entry;
    struct address address = {.scalars = (const char *const *)file->scalars};
    address_of_full_key(&address, entry->key, error);
    const struct entry *own = section_entry(case_section(file, address.section, address.name), address.key);
    address_clear(&address);
    bool twice = (own && own->overrides) || section_entry(case_section(file, SECTION_SWEEP, NULL), entry->key);
    for (const struct swept_column *other = columns->list; other < column; other++)
        twice |= g_strcmp0(other->entry.key, entry->key) == 0;
    return !twice ||
           error_set(error, ERROR_INPUT, "%s %s is also given by another column, by [sweep] or by --set; keep one",
                     entry->where, entry_label(entry));
}

bool columns_read(struct columns *columns, const struct case_file *file, const struct entry *entry, struct error *error)
{
    g_autofree char *typed = text_unquoted(entry->value);
    *columns = (struct columns){.path = entry_resolve(entry, typed),
                                .rows = g_array_new(false, false, sizeof(struct sheet_row *))};
    columns->folder = g_path_get_dirname(columns->path);
    guint header = 0;
    if (!text_check_file(columns->path, error) || !sheet_read(columns->path, &columns->sheet, error))
        return error_context(error, "%s sweep.points", entry->where);
    if (!find_header(columns, &header, error))
        return false;
    for (int k = 0; k < columns->count; k++)
        if (!check_column(columns, &columns->list[k], file, error))
            return false;
    int width = sheet_row(&columns->sheet, header)->count;
    for (guint r = header + 1; r < columns->sheet.rows->len; r++) {
        const struct sheet_row *row = sheet_row(&columns->sheet, r);
        if (sheet_is_comment(row))
            continue;
        if (row->count != width)
            return error_set(error, ERROR_INPUT, "%s:%d: has %d cells, not %d%s", columns->path, row->line, row->count,
                             width,
                             row->count < width ? "; give each key a value"
                                                : "; put a vector in quotes, and write numbers as in 1000.5");
        g_array_append_val(columns->rows, row);
    }
    return true;
}

void columns_clear(struct columns *columns)
{
    forget_list(columns);
    sheet_clear(&columns->sheet);
    g_clear_pointer(&columns->rows, g_array_unref);
    g_free(columns->path);
    g_free(columns->folder);
}
