#include "app/sweep/points.h"

#include "app/case/entry.h"
#include "app/case/list.h"
#include "app/case/settings.h"
#include "app/case/text.h"
#include "app/case/words.h"

#include <math.h>
#include <string.h>

static bool refuse_count(double count, struct error *error)
{
    return error_set(error, ERROR_INPUT, "this makes %.12g points, and a sweep may have %d at most", count,
                     LIMIT_SWEEP_POINTS);
}

/* NaN for a formula that depends on a swept parameter. A temperature in degC stays so. */
static bool evaluate(const char *text, GHashTable *parameters, double *number, struct unit *unit, struct error *error)
{
    struct formula *formula = formula_compile(text, parameters, VARIABLE_T, error);
    *number = formula && formula_is_constant(formula) ? formula_at(formula, NULL) : NAN;
    *unit = formula ? formula_units(formula)->unit : (struct unit){0};
    if (unit->offset != 0) {
        *number = round((*number - CELSIUS_ZERO) * 1e10) / 1e10;
        unit->offset -= CELSIUS_ZERO;
    }
    formula_free(formula);
    return formula != NULL;
}

static double in_unit(const struct unit *unit, double number)
{
    return *unit->base ? (number - unit->offset) / unit->scale : number;
}

static void add_value(struct swept_key *key, const char *text, double number)
{
    g_ptr_array_add(key->texts, g_strdup(text));
    g_array_append_val(key->numbers, number);
}

/* Whether a key's values can be single numbers. */
static bool is_numeric(const struct option *option)
{
    return !option || option->type == OPTION_NUMBER || option->type == OPTION_NUMBERS ||
           option->type == OPTION_FORMULA || option->type == OPTION_TIME_FORMULA || option->type == OPTION_DURATION;
}

/* What is wrong with a value is said when its point is checked. */
static double number_of(const struct points *points, const struct swept_key *key, const char *text, struct unit *unit)
{
    double number = NAN;
    struct error not_a_number;
    *unit = (struct unit){0};
    if (is_numeric(key->entry->option))
        evaluate(text, points->parameters, &number, unit, &not_a_number);
    return number;
}

double points_evaluate(const struct points *points, const struct swept_key *key, const char *text)
{
    struct unit unit;
    return number_of(points, key, text, &unit);
}

static void add_text(const struct points *points, struct swept_key *key, const char *text)
{
    struct unit unit;
    add_value(key, text, number_of(points, key, text, &unit));
    key->unit = *key->unit.base ? key->unit : unit;
}

/* The ends are in the unit of the last. `typed` follows the range, and may be NULL. */
static bool read_range(char *arguments, const char *typed, GHashTable *parameters, double range[3], struct unit *unit,
                       struct error *error)
{
    g_auto(GStrv) parts = list_unwrap(arguments, "(") ? list_split(arguments) : NULL;
    if (!parts || g_strv_length(parts) != 3)
        return error_set(error, ERROR_INPUT,
                         "a range takes its first value, its last and a count, as in linspace(0, 1.5, 4)");
    struct unit units[3];
    typed = typed ? typed : words_find_unit(parts[1], parameters);
    for (int i = 0; i < 3; i++) {
        g_autofree char *text = formula_with_unit(parts[i], i < 2 ? typed : NULL, parameters, error);
        if (!text || !evaluate(text, parameters, &range[i], &units[i], error))
            return false;
        if (isnan(range[i]))
            return error_set(error, ERROR_INPUT, "a range cannot depend on time or on a swept parameter");
    }
    *unit = units[1];
    if (*units[0].base && *unit->base && (!g_str_equal(units[0].base, unit->base) || units[0].offset != unit->offset))
        return error_set(error, ERROR_INPUT, "a range cannot run from %s to %s", units[0].text, unit->text);
    range[0] = in_unit(unit, range[0]);
    range[1] = in_unit(unit, range[1]);
    return (range[2] >= 1 && range[2] == round(range[2])) ||
           error_set(error, ERROR_INPUT, "a range's count must be a whole number above 0, not %g", range[2]);
}

static bool add_range(const struct points *points, struct swept_key *key, char *arguments, const char *typed,
                      bool geometric, struct error *error)
{
    double range[3] = {0};
    struct unit unit = {0};
    if (!read_range(arguments, typed, points->parameters, range, &unit, error))
        return false;
    double first = range[0], last = range[1], count = range[2];
    if (key->texts->len + count > LIMIT_SWEEP_POINTS)
        return refuse_count(key->texts->len + count, error);
    if (geometric && !(last / first > 0 && isfinite(last / first)))
        return error_set(error, ERROR_INPUT, "the ends of geomspace must have the same sign, and not be 0");
    bool whole = key->entry->option && key->entry->option->flags & WHOLE;
    for (int i = 0; i < (int)count; i++) {
        double share = i / fmax(count - 1, 1);
        double value = geometric ? first * pow(last / first, share) : first * (1 - share) + last * share;
        if (!geometric && fabs(value) < 1e-14 * fabs(last - first))
            value = 0;
        /* Fourteen digits leave out the rounding error, so that 0.3 is 0.3. */
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(digits, sizeof digits, "%.14g", whole ? round(value) : value);
        g_autofree char *text = g_strjoin(" ", digits, *unit.base ? unit.text : NULL, NULL);
        if (*unit.base)
            add_text(points, key, text);
        else
            add_value(key, text, g_ascii_strtod(text, NULL));
    }
    return true;
}

/* `shared` is the unit that ends the list, or NULL. */
static bool add_item(const struct points *points, struct swept_key *key, char *item, const char *shared,
                     struct error *error)
{
    static const char *const ranges[] = {"linspace", "geomspace", NULL};
    g_autofree char *head = g_strstrip(g_strndup(item, strcspn(item, "(")));
    int range = strchr(item, '(') ? text_find(ranges, head) : -1;
    if (range >= 0) {
        g_autofree char *own = words_cut_unit(item, points->parameters);
        return add_range(points, key, strchr(item, '('), own ? own : shared, range == 1, error);
    }
    g_autofree char *bare = text_unquoted(item);
    if (!*bare)
        return error_set(error, ERROR_INPUT, "the list has an empty item");
    g_autofree char *text = formula_with_unit(bare, shared, points->parameters, error);
    if (text)
        add_text(points, key, text);
    return text != NULL;
}

static char **split_values(const struct points *points, const struct entry *entry, char **unit, struct error *error)
{
    g_autofree char *text = text_unquoted(entry->value);
    enum option_type type = entry->option ? entry->option->type : OPTION_NUMBER;
    bool of_numbers = is_numeric(entry->option) || type == OPTION_FORMULAS;
    list_unwrap(text, "[");
    *unit = of_numbers ? words_cut_unit(text, points->parameters) : NULL;
    if (*unit)
        list_unwrap(text, "[");
    if (type == OPTION_DURATION || type == OPTION_SLICE)
        return list_split(text);
    return of_numbers ? list_numbers(text, true, error) : list_words(text);
}

static const struct sheet_row *row_of(const struct points *points, guint value)
{
    return g_array_index(points->columns.rows, const struct sheet_row *, value);
}

static bool expand_column(const struct points *points, struct swept_key *key, struct error *error)
{
    const char *unit = *key->column->unit ? key->column->unit : NULL;
    if (points->columns.rows->len > LIMIT_SWEEP_POINTS)
        return refuse_count(points->columns.rows->len, error);
    for (guint value = 0; value < points->columns.rows->len; value++) {
        const char *cell = sheet_cell(row_of(points, value), key->column->index);
        if (!*cell)
            return error_set(error, ERROR_INPUT, "line %d has no value for it", row_of(points, value)->line);
        if (*cell == '(' && g_str_equal(cell + 1 + word_number_length(cell + 1), ")"))
            return error_set(error, ERROR_INPUT, "line %d has %s; write a negative number with a minus sign",
                             row_of(points, value)->line, text_excerpt(cell).text);
        g_autofree char *text =
            text_check(cell, error) ? formula_with_unit(cell, unit, points->parameters, error) : NULL;
        if (!text)
            return false;
        add_text(points, key, text);
    }
    return true;
}

/* The columns of the file of points vary together. */
static bool follows_last(const struct points *points, const struct swept_key *key)
{
    return points->zipped || (key->column && key->column > points->columns.list);
}

static bool expand_key(const struct points *points, struct swept_key *key, struct error *error)
{
    if (key->column)
        return expand_column(points, key, error);
    if (entry_is_path(key->entry)) {
        g_autoptr(GPtrArray) paths = entry_expand(key->entry, error);
        for (guint i = 0; paths && i < paths->len; i++) {
            if (!text_check(paths->pdata[i], error))
                return error_context(error, "the name of file %u", i + 1);
            add_value(key, paths->pdata[i], NAN);
        }
        return paths != NULL;
    }
    g_autofree char *unit = NULL;
    g_auto(GStrv) items = split_values(points, key->entry, &unit, error);
    if (items && g_strv_length(items) > LIMIT_SWEEP_POINTS)
        return refuse_count(g_strv_length(items), error);
    for (char **item = items; item && *item; item++)
        if (!add_item(points, key, *item, unit, error))
            return false;
    return items != NULL;
}

static bool count_points(struct points *points, const struct swept_key *key, struct error *error)
{
    const struct swept_key *first = &points->keys[0];
    double count =
        points->zipped ? key->texts->len : (double)points->count * (follows_last(points, key) ? 1 : key->texts->len);
    if (count == 0)
        return error_set(error, ERROR_INPUT, "the list has no values");
    if (count > LIMIT_SWEEP_POINTS)
        return refuse_count(count, error);
    if (points->zipped && key->texts->len != first->texts->len)
        return error_set(error, ERROR_INPUT, "has %u values and %s has %u, but mode = zip needs lists of one length",
                         key->texts->len, first->label, first->texts->len);
    points->count = (int)count;
    return true;
}

/* In these, each swept parameter stands for t, so that nothing that depends on one passes for a constant. */
static GHashTable *fixed_parameters(const struct points *points, struct error *error)
{
    struct case_file *file = case_copy_unswept(points->file);
    bool ok = true;
    for (const struct swept_key *key = points->keys; ok && key < points->keys + points->key_count; key++)
        ok = key->entry->option || case_set_swept(file, key->entry, "t", error);
    GHashTable *parameters = ok ? settings_parameters(file, error) : NULL;
    case_free(file);
    return parameters;
}

static bool add_key(struct points *points, const struct entry *entry, const struct swept_column *column,
                    struct error *error)
{
    if (points->key_count == LIMIT_SWEEP_KEYS)
        return error_set(error, ERROR_INPUT, "%s a sweep may vary %d keys at most", entry->where, LIMIT_SWEEP_KEYS);
    points->keys[points->key_count++] = (struct swept_key){entry,
                                                           column,
                                                           entry_label(entry),
                                                           g_ptr_array_new_with_free_func(g_free),
                                                           g_array_new(FALSE, FALSE, sizeof(double)),
                                                           .period = 1};
    return true;
}

static bool add_columns(struct points *points, const struct entry *entry, struct error *error)
{
    bool ok = columns_read(&points->columns, points->file, entry, error);
    for (int k = 0; ok && k < points->columns.count; k++)
        ok = add_key(points, &points->columns.list[k].entry, &points->columns.list[k], error);
    return ok;
}

static bool read_keys(struct points *points, struct error *error)
{
    const struct section *section = case_section(points->file, SECTION_SWEEP, NULL);
    for (guint i = 0; i < section->entries->len; i++) {
        const struct entry *entry = section->entries->pdata[i];
        if (entry_is_swept(entry) || entry_is_path(entry)) {
            if (!(entry_is_swept(entry) ? add_key(points, entry, NULL, error) : add_columns(points, entry, error)))
                return false;
            continue;
        }
        struct value mode = {entry->option, section->title, .where = entry->where};
        if (!value_read(&mode, entry->value, NULL, error))
            return value_blame(&mode, error);
        points->zipped = mode.choice == SWEEP_ZIP;
    }
    return true;
}

bool points_expand(struct points *points, const struct case_file *file, struct error *error)
{
    *points = (struct points){file, .count = 1};
    points->parameters = read_keys(points, error) ? fixed_parameters(points, error) : NULL;
    if (!points->parameters)
        return false;
    for (int k = 0; k < points->key_count; k++) {
        struct swept_key *key = &points->keys[k];
        if (!expand_key(points, key, error) || !count_points(points, key, error))
            return error_context(error, "%s sweep.%s", key->entry->where, key->label);
        for (int slower = 0; slower < k && !follows_last(points, key); slower++)
            points->keys[slower].period *= (int)key->texts->len;
    }
    return true;
}

void points_clear(struct points *points)
{
    for (int k = 0; k < points->key_count; k++) {
        g_ptr_array_unref(points->keys[k].texts);
        g_array_unref(points->keys[k].numbers);
    }
    columns_clear(&points->columns);
    g_clear_pointer(&points->parameters, g_hash_table_unref);
    *points = (struct points){0};
}

double points_shown(const struct swept_key *key, int point)
{
    return in_unit(&key->unit, points_number(key, point));
}

void points_values(const struct points *points, int point, struct swept_value *values)
{
    for (const struct swept_key *key = points->keys; key < points->keys + points->key_count; key++)
        *values++ = (struct swept_value){key->texts->pdata[points_value(key, point)], points_number(key, point),
                                         key->column ? row_of(points, points_value(key, point))->line : 0};
}

static bool case_with(const struct points *points, const struct swept_value *values, struct case_file **file,
                      struct error *error)
{
    *file = case_copy_unswept(points->file);
    for (int k = 0; k < points->key_count; k++) {
        struct entry entry = *points->keys[k].entry;
        g_autofree char *where =
            values[k].line ? g_strdup_printf("%s:%d:", points->columns.path, values[k].line) : NULL;
        entry.where = where ? where : entry.where;
        if (!case_set_swept(*file, &entry, values[k].text, error)) {
            g_clear_pointer(file, case_free);
            return false;
        }
    }
    return true;
}

bool points_case(const struct points *points, int point, struct case_file **file, struct error *error)
{
    struct swept_value values[LIMIT_SWEEP_KEYS];
    points_values(points, point, values);
    return case_with(points, values, file, error);
}

bool points_open_values(const struct points *points, const struct swept_value *values, struct setup **setup,
                        struct error *error)
{
    struct case_file *file = NULL;
    bool ok = case_with(points, values, &file, error) && setup_open(setup, file, error);
    case_free(file);
    return ok;
}

bool points_open(const struct points *points, int point, struct setup **setup, struct error *error)
{
    struct swept_value values[LIMIT_SWEEP_KEYS];
    points_values(points, point, values);
    return points_open_values(points, values, setup, error);
}

char *points_short_value(const struct swept_key *key, guint value)
{
    const char *text = key->texts->pdata[value];
    double number = g_array_index(key->numbers, double, value);
    if (!isnan(number))
        return g_strdup_printf("%.6g%s%s", in_unit(&key->unit, number), *key->unit.text ? " " : "", key->unit.text);
    return entry_is_path(key->entry) ? g_path_get_basename(text) : g_strdup(text_excerpt(text).text);
}

char *points_caption(const struct points *points, int point, const struct swept_key *left_out, const char *separator)
{
    GString *caption = g_string_new(NULL);
    for (const struct swept_key *key = points->keys; key < points->keys + points->key_count; key++) {
        g_autofree char *value = points_short_value(key, points_value(key, point));
        if (key != left_out)
            g_string_append_printf(caption, "%s%s = %s", caption->len ? separator : "", key->label, value);
    }
    return g_string_free(caption, FALSE);
}

char *points_folder(const char *sweep_folder, int point)
{
    return g_strdup_printf("%s/point-%04d", sweep_folder, point + 1);
}
