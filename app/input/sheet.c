#include "app/input/sheet.h"

#include "app/input/bytes.h"

#include <csv.h>
#include <math.h>
#include <string.h>

enum { LONGEST_HEADING = 200 };

struct parsing {
    struct sheet *sheet;
    GPtrArray *cells;
    char separator;
    int line;
};

/* The first of these that at least half the lines with a digit have. Commas come last, as they may be decimal. */
static char find_separator(const char *text)
{
    static const char candidates[] = ";\t|,";
    int lines = 0, having[sizeof candidates] = {0};
    for (const char *line = text, *end; *line; line = end + (*end != 0)) {
        end = strchrnul(line, '\n');
        if (*line == '#' || !g_ascii_isdigit(line[strcspn(line, "0123456789\n")]))
            continue;
        lines++;
        for (int i = 0; candidates[i]; i++)
            having[i] += memchr(line, candidates[i], end - line) != NULL;
    }
    for (int i = 0; candidates[i]; i++)
        if (2 * having[i] >= lines && having[i])
            return candidates[i];
    return ' ';
}

/* Where spaces separate cells, "# time" and "flow (Pa s)" are still one each. */
static bool continues(const char *last, const char *cell)
{
    return g_str_equal(last, "#") || strchr("([", *cell) || (strpbrk(last, "([") && !strpbrk(last, ")]"));
}

static void add_cell(void *text, size_t length, void *context)
{
    struct parsing *parsing = context;
    GPtrArray *cells = parsing->cells;
    g_autofree char *cell = g_strstrip(g_strndup(text ? text : "", length));
    if (parsing->separator == ' ' && !*cell)
        return;
    bool joins = parsing->separator == ' ' && cells->len && strlen(cells->pdata[cells->len - 1]) < LONGEST_HEADING &&
                 continues(cells->pdata[cells->len - 1], cell);
    g_autofree char *last = joins ? g_ptr_array_steal_index(cells, cells->len - 1) : NULL;
    g_ptr_array_add(cells, joins ? g_strjoin(" ", last, cell, NULL) : g_steal_pointer(&cell));
}

static void end_row(G_GNUC_UNUSED int terminator, void *context)
{
    struct parsing *parsing = context;
    GPtrArray *cells = parsing->cells;
    while (cells->len && !*(char *)cells->pdata[cells->len - 1])
        g_ptr_array_remove_index(cells, cells->len - 1);
    if (!cells->len)
        return;
    struct sheet_row row = {parsing->line, (int)cells->len};
    g_ptr_array_add(cells, NULL);
    row.cells = (char **)g_ptr_array_steal(cells, NULL);
    g_array_append_val(parsing->sheet->rows, row);
}

/* Cells are trimmed afterwards; libcsv would also trim a tab that separates two. */
static int is_space(unsigned char letter)
{
    return letter == ' ';
}

static bool parse(const char *text, struct parsing *parsing, struct error *error)
{
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)parsing->separator);
    csv_set_space_func(&parser, is_space);
    bool ok = true;
    for (const char *line = text, *end; ok && *line; line = end) {
        end = strchrnul(line, '\n');
        end += *end != 0;
        parsing->line++;
        ok = csv_parse(&parser, line, end - line, add_cell, end_row, parsing) == (size_t)(end - line);
    }
    csv_fini(&parser, add_cell, end_row, parsing);
    csv_free(&parser);
    return ok || error_set(error, ERROR_INPUT, "line %d is not CSV", parsing->line);
}

bool sheet_number(const char *cell, double *number)
{
    char *end = NULL;
    *number = g_ascii_strtod(cell, &end);
    return *cell && !*end && !strpbrk(cell, "xX") && isfinite(*number);
}

/* As in "1,234", where the mark may as well group thousands. */
static bool could_group(const char *cell, const char *mark)
{
    cell += *cell == '-' || *cell == '+';
    return *cell != '0' && mark > cell && mark - cell <= 3 && strlen(mark) == 4;
}

/* A mark is surely decimal if some number has it where it cannot group thousands. */
static bool settle_decimal_mark(struct sheet *sheet, char separator, struct error *error)
{
    bool sure[2] = {false, false}, seen[2] = {false, false};
    int doubtful[2] = {0};
    for (guint r = 0; r < sheet->rows->len; r++)
        for (char **cell = sheet_row(sheet, r)->cells; *cell; cell++) {
            char *mark = strpbrk(*cell, ".,");
            double number = 0;
            if (!mark)
                continue;
            int comma = *mark == ',';
            *mark = '.';
            if (!sheet_number(*cell, &number)) {
                *mark = comma ? ',' : '.';
                continue;
            }
            seen[comma] = true;
            sure[comma] |= !could_group(*cell, mark);
            doubtful[comma] =
                doubtful[comma] || !could_group(*cell, mark) ? doubtful[comma] : sheet_row(sheet, r)->line;
        }
    int line = doubtful[1] && (seen[0] || !(sure[1] || separator == ';')) ? doubtful[1] : seen[1] ? doubtful[0] : 0;
    return !line || error_set(error, ERROR_INPUT,
                              "line %d has a number whose comma or point could be decimal or could group thousands; "
                              "write numbers as in 1000.5",
                              line);
}

static void row_clear(void *row)
{
    g_strfreev(((struct sheet_row *)row)->cells);
}

bool sheet_read(const char *path, struct sheet *sheet, struct error *error)
{
    sheet->rows = g_array_new(false, false, sizeof(struct sheet_row));
    g_array_set_clear_func(sheet->rows, row_clear);
    g_autofree char *text = NULL;
    if (!bytes_read_text(path, SHEET_MAX_BYTES, &text, error))
        return false;
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    struct parsing parsing = {sheet, cells, find_separator(text)};
    return (parse(text, &parsing, error) && settle_decimal_mark(sheet, parsing.separator, error)) ||
           error_context(error, "%s", path);
}

void sheet_clear(struct sheet *sheet)
{
    g_clear_pointer(&sheet->rows, g_array_unref);
}

bool sheet_is_comment(const struct sheet_row *row)
{
    const char *cell = *row->cells;
    bool is_error = strspn(cell, "#/!?0ABCDEFGHIJKLMNOPQRSTUVWXYZ") == strlen(cell) &&
                    (strpbrk(cell, "/!?") || g_str_has_prefix(cell, "###"));
    return *cell == '#' && (row->count == 1 || !is_error);
}

char *sheet_heading(const char *typed, char **unit)
{
    g_autofree char *plain = g_utf8_normalize(typed, -1, G_NORMALIZE_NFKC);
    const char *cell = plain + strspn(plain, "# "), *open = strpbrk(cell, "(["), *end = cell + strlen(cell);
    bool has_unit = open && strchr(")]", end[-1]);
    *unit = g_strstrip(has_unit ? g_strndup(open + 1, end - open - 2) : g_strdup(""));
    if (g_str_equal(*unit, "-"))
        **unit = 0;
    return g_strstrip(g_strndup(cell, (has_unit ? open : end) - cell));
}
