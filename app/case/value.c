#include "app/case/value.h"

#include "app/case/list.h"
#include "app/case/text.h"
#include "app/case/words.h"

#include <math.h>
#include <string.h>

const char *const axis_names[] = {"x", "y", "z", NULL};

bool value_blame(const struct value *value, struct error *error)
{
    return error_context(error, "%s %s.%s", value->where, value->section, value->option->key);
}

bool value_fail(const struct value *value, struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    error_set(error, ERROR_INPUT, "%s", message);
    return value_blame(value, error);
}

static bool check_range(const struct option *option, double *number, struct error *error)
{
    if (option->flags & WHOLE) {
        if (fabs(*number - round(*number)) > 1e-9 * fabs(*number))
            return error_set(error, ERROR_INPUT, "must be a whole number, not %.12g", *number);
        *number = round(*number);
    }
    if (option->flags & POSITIVE && *number <= 0)
        return error_set(error, ERROR_INPUT, "must be above 0, not %g", *number);
    if (option->flags & NOT_NEGATIVE && *number < 0)
        return error_set(error, ERROR_INPUT, "must be 0 or more, not %g", *number);
    if (option->most > 0 && *number > option->most)
        return error_set(error, ERROR_INPUT, "must be at most %.12g, not %.12g", option->most, *number);
    return true;
}

static bool read_item(struct value *value, int item, const char *text, GHashTable *parameters, struct error *error)
{
    enum option_type type = value->option->type;
    bool of_time = type == OPTION_TIME_FORMULA || value->option->flags & OF_TIME;
    if (type == OPTION_FORMULA || type == OPTION_FORMULAS || of_time) {
        value->formulas[item] = formula_compile(text, parameters, of_time ? VARIABLE_T : VARIABLES_OF_POSITION, error);
        if (value->formulas[item] && type == OPTION_NUMBERS &&
            !isfinite(value->numbers[item] = formula_at(value->formulas[item], (double[3]){0})))
            return error_set(error, ERROR_INPUT, "is not a finite number at t = 0");
        return value->formulas[item] && value_take_units(value, item, formula_units(value->formulas[item]), error);
    }
    struct formula_units units;
    return formula_number(text, parameters, &value->numbers[item], &units, error) &&
           value_take_units(value, item, &units, error) && check_range(value->option, &value->numbers[item], error);
}

static bool read_number(struct value *value, const char *text, GHashTable *parameters, struct error *error)
{
    if (list_has_tight_comma(text))
        return list_refuse_comma(text, error);
    value->count = 1;
    return read_item(value, 0, text, parameters, error);
}

/* "256x128" and "2 × 1" become lists. */
static char *with_commas(const char *text)
{
    if (!strpbrk(text, "xX×"))
        return g_strdup(text);
    g_autoptr(GRegex) times = g_regex_new("(?<=[0-9.])\\s*[xX×]\\s*(?=[0-9.])", 0, 0, NULL);
    return g_regex_replace_literal(times, text, -1, 0, ", ", 0, NULL);
}

static bool is_list(const char *text)
{
    g_auto(GStrv) items = list_split(text);
    return g_strv_length(items) > 1;
}

/* Adds the items of a vector, which may stand in brackets, as may the two corners of a region. */
static bool add_items(GPtrArray *items, const char *text, unsigned counts, int depth, struct error *error)
{
    g_autofree char *inner = g_strdup(text);
    bool sum_in_brackets =
        list_unwrap(inner, "([") && *text == '(' && (depth > 0 || counts & COUNT_ONE) && !is_list(inner);
    if (sum_in_brackets || depth == 2 || (depth == 1 && g_str_equal(inner, text))) {
        g_ptr_array_add(items, g_strdup(text));
        return true;
    }
    g_auto(GStrv) parts = list_numbers(inner, counts & COUNT_ONE, error);
    for (char **part = parts; part && *part; part++)
        if (!add_items(items, *part, counts, counts & COUNT_CORNERS ? depth + 1 : 2, error))
            return false;
    return parts != NULL;
}

static bool read_vector(struct value *value, const char *text, GHashTable *parameters, struct error *error)
{
    const struct option *option = value->option;
    g_autofree char *spelt = words_bracket_units(text, parameters);
    g_autofree char *listed = option->flags & EXTENTS ? with_commas(spelt) : g_strdup(spelt);
    g_autofree char *unit = words_cut_unit(listed, parameters);
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);
    if (!add_items(items, listed, option->counts, 0, error))
        return false;
    guint most = option->counts & COUNT_CORNERS ? VALUE_MAX_NUMBERS : 3;
    if (items->len > most)
        return list_has_tight_comma(listed)
                   ? list_refuse_comma(text, error)
                   : error_set(error, ERROR_INPUT, "takes %u numbers at most, not %u", most, items->len);
    for (value->count = 0; value->count < (int)items->len; value->count++) {
        g_autofree char *item = formula_with_unit(items->pdata[value->count], unit, parameters, error);
        if (!item || !read_item(value, value->count, item, parameters, error))
            return false;
        bool is_bare =
            !item[word_number_length(item + (*item == '-')) + (*item == '-')] && g_ascii_strtod(item, NULL) != 0;
        if (is_bare && words_find_unit(items->pdata[0], parameters))
            return error_set(error, ERROR_INPUT,
                             "%s has no unit, unlike the number before it; put one unit after the last number",
                             text_excerpt(item).text);
    }
    return value->count > 0 || error_set(error, ERROR_INPUT, "has no value");
}

static bool read_values(struct value *value, const char *text, GHashTable *parameters, struct error *error)
{
    g_auto(GStrv) items = list_numbers(text, true, error);
    g_autoptr(GString) condition = g_string_new(NULL);
    for (char **item = items; item && *item; item++) {
        struct formula *formula = formula_compile(*item, parameters, VARIABLE_V, error);
        if (!formula)
            return false;
        g_string_append_printf(condition, "%s%s(%s)", condition->len ? "||" : "",
                               formula_is_constant(formula) ? "v==" : "", *item);
        formula_free(formula);
    }
    value->count = 1;
    value->formulas[0] = items ? formula_compile(condition->str, parameters, VARIABLE_V, error) : NULL;
    return value->formulas[0] != NULL;
}

static bool refuse_choice(const char *const *choices, const char *text, struct error *error)
{
    struct suggestion suggestion = {.word = text};
    suggestion_consider_all(&suggestion, choices);
    g_autofree char *list = g_strjoinv(", ", (char **)choices);
    return error_set(error, ERROR_INPUT, "\"%s\" is not one of %s%s", text_excerpt(text).text, list,
                     suggestion_text(&suggestion).text);
}

static bool read_choice(int *choice, const char *const *choices, const char *text, struct error *error)
{
    *choice = text_find(choices, text);
    return *choice >= 0 || refuse_choice(choices, text, error);
}

static bool read_switch(struct value *value, const char *text, struct error *error)
{
    static const char *const spellings[] = {"no", "yes", "false", "true", "off", "on", "0", "1", "n", "y", NULL};
    int spelling = text_find(spellings, text);
    value->choice = spelling % 2;
    return spelling >= 0 || error_set(error, ERROR_INPUT, "must be yes or no, not \"%s\"", text_excerpt(text).text);
}

/* Cuts "steps" off the end of a count, but not off a name such as n_steps. */
static bool cut_steps(char *text)
{
    size_t start = strlen(text);
    while (start > 0 && g_ascii_isalpha(text[start - 1]))
        start--;
    if (start == 0 || text_find((const char *const[]){"steps", "step", NULL}, text + start) < 0)
        return false;
    size_t end = start;
    while (end > 0 && g_ascii_isspace(text[end - 1]))
        end--;
    if (end == 0 || strchr("+-*/^", text[end - 1]) || (end == start && !strchr("0123456789)", text[end - 1])))
        return false;
    text[end] = 0;
    return true;
}

static bool read_duration(struct value *value, const char *text, GHashTable *parameters, struct error *error)
{
    const char *const *choices = value->option->choices;
    if ((value->choice = text_find(choices, text)) >= 0)
        return true;
    value->choice = choices ? (int)g_strv_length((char **)choices) : 0;
    g_autofree char *amount = g_strdup(text);
    value->in_steps = cut_steps(amount);
    if (read_number(value, amount, parameters, error))
        return !value->in_steps || check_range(&(struct option){.flags = WHOLE}, &value->number, error);
    struct suggestion suggestion = {.word = text};
    if (choices)
        suggestion_consider_all(&suggestion, choices);
    return suggestion.best && refuse_choice(choices, text, error);
}

static bool read_axes(struct value *value, const char *text, struct error *error)
{
    if (text_find((const char *const[]){"none", "no", NULL}, text) >= 0)
        return true;
    for (const char *at = text; *(at += strspn(at, ", \t()[]")); at++) {
        int axis = g_ascii_tolower(*at) - 'x';
        if (axis < 0 || axis > 2)
            return error_set(error, ERROR_INPUT, "must list axes, as in \"x, z\", not \"%s\"", text_excerpt(text).text);
        value->choice |= 1 << axis;
    }
    return true;
}

static bool read_slice(struct value *value, const char *text, GHashTable *parameters, struct error *error)
{
    value->choice = g_ascii_tolower(*text) - 'x';
    const char *rest = text + 1 + strspn(text + 1, " \t");
    if (value->choice < 0 || value->choice > 2 || (*rest && !strchr(" \t=:", text[1])))
        return error_set(error, ERROR_INPUT, "must be a plane, as in \"z = 0.5\", not \"%s\"", text_excerpt(text).text);
    return !*rest || read_number(value, rest + strspn(rest, "=: \t"), parameters, error);
}

static bool add_field(const struct value *value, const char *name, struct error *error)
{
    struct field_list *list = value->fields;
    struct field field;
    if (!field_parse(name, value->scalars, &field)) {
        const char *names[FIELD_SCALAR + LIMIT_SCALARS + 1] = {0};
        for (int base = 0; base < FIELD_SCALAR; base++)
            names[base] = field_info((enum field_base)base)->name;
        for (int n = 0; value->scalars && value->scalars[n]; n++)
            names[FIELD_SCALAR + n] = value->scalars[n];
        return refuse_choice(names, name, error);
    }
    for (int i = 0; i < list->count; i++)
        if (list->items[i].base == field.base && list->items[i].form == field.form &&
            list->items[i].scalar == field.scalar)
            return error_set(error, ERROR_INPUT, "\"%s\" is listed twice", name);
    list->items[list->count++] = field;
    return true;
}

static bool read_fields(struct value *value, char *text, struct error *error)
{
    value->fields = g_new0(struct field_list, 1);
    if (value->option->type == OPTION_FIELD)
        return add_field(value, text, error);
    if (g_ascii_strcasecmp(text, "none") == 0)
        return true;
    list_unwrap(text, "([");
    g_auto(GStrv) names = list_words(text);
    for (char **name = names; *name; name++)
        if (!add_field(value, *name, error))
            return false;
    return true;
}

bool value_read(struct value *value, const char *quoted, GHashTable *parameters, struct error *error)
{
    g_autofree char *text = text_unquoted(quoted);
    if (!*text)
        return error_set(error, ERROR_INPUT, "has no value");
    if (value->option->type == OPTION_NUMBER && text_find(value->option->choices, text) >= 0)
        return true;
    switch (value->option->type) {
    case OPTION_NUMBER:
        return read_number(value, text, parameters, error);
    case OPTION_NUMBERS:
    case OPTION_FORMULAS:
        return read_vector(value, text, parameters, error);
    case OPTION_FORMULA:
    case OPTION_TIME_FORMULA:
        value->count = 1;
        return read_item(value, 0, text, parameters, error);
    case OPTION_VALUES:
        return read_values(value, text, parameters, error);
    case OPTION_DURATION:
        return read_duration(value, text, parameters, error);
    case OPTION_CHOICE:
        return read_choice(&value->choice, value->option->choices, text, error);
    case OPTION_SWITCH:
        return read_switch(value, text, error);
    case OPTION_AXES:
        return read_axes(value, text, error);
    case OPTION_SLICE:
        return read_slice(value, text, parameters, error);
    case OPTION_FIELD:
    case OPTION_FIELDS:
        return read_fields(value, text, error);
    case OPTION_PATH:
    case OPTION_TEXT:
        break;
    }
    value->text = g_steal_pointer(&text);
    return true;
}

double value_at(const struct value *value, const double at[3])
{
    return value && value->given ? formula_at(value->formulas[0], at) : 0;
}

bool value_is_uniform(const struct value *value)
{
    for (int i = 0; value && i < value->count; i++)
        if (!formula_is_constant(value->formulas[i]))
            return false;
    return true;
}

bool value_is_zero(const struct value *value)
{
    for (int i = 0; i < value->count; i++) {
        struct formula *formula = value->formulas[0] ? value->formulas[i] : NULL;
        if (formula ? !formula_is_constant(formula) || formula_at(formula, NULL) != 0 : value->numbers[i] != 0)
            return false;
    }
    return true;
}

bool value_check_count(const struct value *value, int dimensions, struct error *error)
{
    const int meanings[] = {1, 2, 3, dimensions, dimensions - 1, 2 * dimensions};
    unsigned allowed = 0, counts = value->option->counts;
    for (size_t bit = 0; bit < G_N_ELEMENTS(meanings); bit++)
        allowed |= (counts >> bit & 1) << meanings[bit];
    bool zero_vector = counts == COUNT_AXES && value->count == 1 && value_is_zero(value);
    if (!counts || allowed >> value->count & 1 || zero_vector)
        return true;
    g_autoptr(GString) expected = g_string_new(NULL);
    for (int count = 1; count <= VALUE_MAX_NUMBERS; count++)
        if (allowed >> count & 1)
            g_string_append_printf(expected, "%s%d", expected->len ? " or " : "", count);
    return value_fail(value, error, "takes %s numbers%s, not %d%s", expected->str,
                      counts < COUNT_AXES ? ""
                      : dimensions == 2   ? " in 2D"
                                          : " in 3D",
                      value->count, value->count > dimensions ? "; the decimal mark is a point, not a comma" : "");
}

void value_clear(struct value *value)
{
    for (int a = 0; a < 3; a++)
        formula_free(value->formulas[a]);
    g_free(value->fields);
    g_free(value->text);
}

static void append_word(GString *text, const char *word)
{
    g_string_append_printf(text, "%s%s", text->len ? ", " : "", word);
}

char *value_canonical(const struct value *value)
{
    const struct option *option = value->option;
    GString *text = g_string_new(value->text);
    if (option->choices && value->count == 0)
        append_word(text, option->choices[value->choice]);
    if (option->type == OPTION_SWITCH)
        append_word(text, value->choice ? "yes" : "no");
    for (int a = 0; a < 3; a++)
        if (option->type == OPTION_AXES ? value->choice >> a & 1 : option->type == OPTION_SLICE && value->choice == a)
            append_word(text, axis_names[a]);
    for (int i = 0; value->fields && i < value->fields->count; i++) {
        g_autofree char *name = field_name(value->fields->items[i]);
        append_word(text, name);
    }
    int count = option->counts == COUNT_AXES && value_is_zero(value) ? 1 : value->count;
    for (int i = 0; i < count; i++)
        append_word(text,
                    value->formulas[0] ? formula_canonical(value->formulas[i]) : text_number(value->numbers[i]).text);
    g_string_append(text, value->in_steps ? " steps" : text->len ? "" : "none");
    return g_string_free(text, FALSE);
}
