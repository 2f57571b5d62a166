/* We go through a formula's words before muparser does, to put in parameters, units and tables, and to name the cause
 * of the usual mistakes. */
#include "app/case/translation.h"

#include "app/case/limits.h"
#include "app/case/lookup.h"
#include "app/case/text.h"
#include "app/case/words.h"

#include <math.h>
#include <string.h>

static void emit(struct translation *translation, const char *text, bool is_value)
{
    g_string_append(translation->formula->source, g_str_equal(text, "^") ? POWER_MARK : text);
    g_string_append(translation->formula->canonical, text);
    translation->after_value = is_value;
}

static void emit_constant(struct translation *translation, double value, double celsius)
{
    g_string_append_printf(translation->formula->source, "_%u", translation->formula->constants->len);
    g_array_append_vals(translation->formula->constants, &((struct constant){value, celsius}), 1);
    translation->formula->units.has_celsius |= celsius != 0;
    g_string_append_printf(translation->formula->canonical, value < 0 ? "(%s)" : "%s", text_number(value).text);
    translation->after_value = true;
}

static bool refuse_name(struct translation *translation, const char *name)
{
    struct suggestion suggestion = {.word = name};
    suggestion_consider_all(&suggestion, variable_names);
    suggestion_consider(&suggestion, "pi");
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(translation->parameters, NULL);
    suggestion_consider_all(&suggestion, names);
    struct unit unit;
    struct error no_unit;
    const char *advice = unit_parse(name, &unit, &no_unit)
                             ? "; define it in [parameters], or as a unit put it after a number, as in 2 mm or 5 1/s"
                             : "; define it in [parameters]";
    return error_set(translation->error, ERROR_INPUT, "unknown name \"%s\"%s", text_excerpt(name).text,
                     suggestion.best ? suggestion_text(&suggestion).text : advice);
}

static bool translate(struct translation *translation, const char *text);
static bool translate_with_unit(struct translation *translation, const char *text);

static void note_unit(struct translation *translation, const struct unit *unit, bool si)
{
    translation->unit = *unit;
    translation->formula->units.si |= si;
    if (si)
        g_ptr_array_add(translation->bases, g_strdup(unit->base));
}

static bool translate_parameter(struct translation *translation, const char *name)
{
    struct parameter *parameter = g_hash_table_lookup(translation->parameters, name);
    if (!parameter)
        return refuse_name(translation, name);
    if (parameter->compiling)
        return error_set(translation->error, ERROR_INPUT, "\"%s\" is defined in terms of itself", name);
    parameter->used = true;
    if (!translation->compile_parameter(translation->parameters, name, translation->culprit, translation->error))
        return false;
    if (!parameter->formula->parser) {
        const struct formula_units *units = &parameter->formula->units;
        emit_constant(translation, parameter->formula->constant, units->celsius);
        note_unit(translation, &units->unit, units->si);
        return true;
    }
    emit(translation, "(", false);
    if (!translate_with_unit(translation, parameter->text))
        return false;
    emit(translation, ")", true);
    return true;
}

static bool translate_function(struct translation *translation, const char *name)
{
    int function = text_find(formula_functions, name);
    if (function >= 0) {
        emit(translation, formula_functions[function], false);
        return true;
    }
    if (g_hash_table_contains(translation->parameters, name) || text_find(variable_names, name) >= 0)
        return error_set(translation->error, ERROR_INPUT, "a * is missing after \"%s\"", name);
    struct suggestion suggestion = {.word = name};
    suggestion_consider_all(&suggestion, formula_functions);
    return error_set(translation->error, ERROR_INPUT, "unknown function \"%s\"%s", text_excerpt(name).text,
                     suggestion_text(&suggestion).text);
}

static bool translate_name(struct translation *translation, const char *name, bool is_called)
{
    bool is_variable = g_strv_contains(variable_names, name);
    if (translation->after_value) {
        bool known =
            is_called || is_variable || word_is_pi(name) || g_hash_table_contains(translation->parameters, name);
        return error_set(translation->error, ERROR_INPUT,
                         known ? "an operator such as * is missing before \"%s\""
                               : "\"%s\" looks like a unit; put it at the end of the value, or in brackets with its "
                                 "number, as in L + (2 mm)",
                         text_excerpt(name).text);
    }
    if (is_called)
        return translate_function(translation, name);
    if (word_is_pi(name)) {
        emit_constant(translation, G_PI, 0);
        return true;
    }
    if (translation->allowed == VARIABLE_V && g_str_equal(name, "v")) {
        translation->formula->variables |= VARIABLE_V;
        emit(translation, "x", true);
        return true;
    }
    if (!is_variable)
        return translate_parameter(translation, name);
    unsigned variable = 1U << text_find(variable_names, name);
    if (!(translation->allowed & variable))
        return error_set(translation->error, ERROR_INPUT, "this value cannot depend on %s%s", name,
                         variable == VARIABLE_T && translation->allowed ? "; a boundary's modulation can" : "");
    translation->formula->variables |= variable;
    emit(translation, name, true);
    return true;
}

static bool translate_number(struct translation *translation, const char *at, size_t length)
{
    g_autofree char *digits = g_strndup(at, length);
    double number = g_ascii_strtod(digits, NULL);
    if (translation->after_value)
        return error_set(translation->error, ERROR_INPUT,
                         "an operator or a comma is missing before \"%s\"; write numbers as in 1000.5",
                         text_excerpt(digits).text);
    if (!isfinite(number))
        return error_set(translation->error, ERROR_INPUT, "%s is too large", text_excerpt(digits).text);
    g_string_append(translation->formula->source, digits);
    g_string_append(translation->formula->canonical, text_number(number).text);
    translation->after_value = true;
    return true;
}

/* The length of the operator or bracket at `at`, or 0 after an error. */
static size_t translate_mark(struct translation *translation, const char *at)
{
    static const char *const marks[][2] = {
        {"**", "^"},  {"−", "-"},   {"–", "-"}, {"×", "*"}, {"<=", "<="}, {">=", ">="}, {"==", "=="}, {"!=", "!="},
        {"&&", "&&"}, {"||", "||"}, {"+", "+"}, {"-", "-"}, {"*", "*"},   {"/", "/"},   {"^", "^"},   {"<", "<"},
        {">", ">"},   {"?", "?"},   {":", ":"}, {",", ","}, {"(", "("},   {")", ")"}};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (strncmp(at, marks[i][0], strlen(marks[i][0])) == 0) {
            emit(translation, marks[i][1], *at == ')');
            return strlen(marks[i][0]);
        }
    const char *advice = *at == '='                 ? "; compare with =="
                         : *at == ';'               ? "; put commas between numbers, and a space before a comment"
                         : *at == '#'               ? "; put a space before a comment"
                         : translation->after_value ? "; write plain numbers, with no separator and any unit at the end"
                                                    : "";
    error_set(translation->error, ERROR_INPUT, "unexpected \"%.*s\" (U+%04X)%s", (int)(g_utf8_next_char(at) - at), at,
              g_utf8_get_char(at), advice);
    return 0;
}

/* The length of the argument of a call, or of what a bracket holds, that starts here. */
static size_t argument_length(const char *start)
{
    const char *at = start;
    for (int depth = 0; *at && (depth > 0 || !strchr(",)", *at)); at = MAX(text_skip_quoted(start, at), at + 1))
        depth += (*at == '(') - (*at == ')');
    return at - start;
}

static bool emit_lookup(struct translation *translation, char *const arguments[3])
{
    g_autofree char *path = text_unquoted(arguments[0]), *column = arguments[2] ? text_unquoted(arguments[2]) : NULL;
    struct lookup *lookup = lookup_open(path, column, translation->error);
    if (!lookup)
        return false;
    struct formula *formula = translation->formula;
    g_string_append_printf(formula->source, "(table(%u,", formula->tables->len);
    g_string_append_printf(formula->canonical, "(table(CRC-32 %08lx,", lookup_checksum(lookup));
    g_ptr_array_add(formula->tables, lookup);
    if (!translate_with_unit(translation, arguments[1]))
        return false;
    emit(translation, ")", true);
    /* Its numbers are in kelvins by now, and this only tells that they were not. */
    if (lookup->units[1].offset != 0) {
        emit(translation, "+", false);
        emit_constant(translation, 0, 1);
    }
    emit(translation, ")", true);
    formula->units.si |= unit_implies_si(&lookup->units[0]);
    note_unit(translation, &lookup->units[1], unit_implies_si(&lookup->units[1]));
    return true;
}

/* Returns the length of the call, or 0 after an error. */
static size_t translate_table(struct translation *translation, const char *call)
{
    g_auto(GStrv) arguments = g_new0(char *, 4);
    const char *at = strchr(call, '(');
    int count = 0;
    for (size_t length; count < 3 && *at && *at != ')'; at += length + 1)
        arguments[count++] = g_strstrip(g_strndup(at + 1, length = argument_length(at + 1)));
    if (*at == ')' && count >= 2 && text_skip_quoted(arguments[0], arguments[0]) > arguments[0])
        return emit_lookup(translation, arguments) ? at + 1 - call : 0;
    return error_set(
        translation->error, ERROR_INPUT,
        "a table is written as table(\"file.csv\", t), or with a column as table(\"file.csv\", t, \"flow\")");
}

/* The length of the longest input's name that stands at `at` as a whole word, or 0. */
static size_t translate_input(struct translation *translation, const char *at)
{
    const struct formula_inputs *inputs = translation->formula->inputs;
    size_t longest = 0;
    int found = 0;
    for (int i = 0; inputs && inputs->names[i] && !translation->after_value; i++) {
        size_t length = strlen(inputs->names[i]);
        if (length > longest && strncmp(at, inputs->names[i], length) == 0 && !word_name_length(at + length) &&
            !g_ascii_isdigit(at[length]) && at[length] != '.' && at[length] != '(') {
            longest = length;
            found = i;
        }
    }
    if (!longest)
        return 0;
    g_autofree char *name = g_strdup_printf("_in%d", found);
    emit(translation, name, true);
    inputs->used[found] = true;
    translation->formula->variables |= VARIABLE_INPUT;
    return longest;
}

/* Returns the length of the word, or 0 after an error. */
static size_t translate_word(struct translation *translation, const char *at)
{
    size_t length = translate_input(translation, at);
    if (length)
        return length;
    if ((length = word_number_length(at)))
        return translate_number(translation, at, length) ? length : 0;
    if (!(length = word_name_length(at)))
        return translate_mark(translation, at);
    g_autofree char *name = g_strndup(at, length);
    bool is_called = at[length + strspn(at + length, " \t")] == '(';
    if (is_called && !translation->after_value && g_ascii_strcasecmp(name, "table") == 0)
        return translate_table(translation, at);
    return translate_name(translation, name, is_called) ? length : 0;
}

static bool translate(struct translation *translation, const char *text)
{
    translation->bytes_read += strlen(text);
    if (translation->bytes_read > LIMIT_FORMULA_BYTES)
        return error_set(translation->error, ERROR_INPUT, "a formula may have %d bytes at most", LIMIT_FORMULA_BYTES);
    size_t length = 0;
    for (const char *at = text; *(at += strspn(at, " \t")); at += length) {
        if (!(length = translate_word(translation, at)))
            return false;
        /* What a bracket holds, or an argument, may have a unit of its own. */
        g_autofree char *inner = strchr("(,", *at) ? g_strndup(at + 1, argument_length(at + 1)) : NULL;
        if (inner && words_find_unit(inner, translation->parameters)) {
            if (!translate_with_unit(translation, inner))
                return false;
            length += strlen(inner);
        }
    }
    return true;
}

/* Whether a text is one parameter, one table or one bracket, perhaps with a sign, and so has the unit of that. */
static bool is_single_term(const char *text)
{
    const char *at = text + strspn(text, "+- \t");
    size_t length = word_name_length(at);
    bool is_table = length == strlen("table") && g_ascii_strncasecmp(at, "table", length) == 0;
    at += length + strspn(at + length, " \t");
    if (*at != '(' || (length && !is_table))
        return length && !*at;
    if (!length) {
        g_autofree char *inner = g_strndup(at + 1, argument_length(at + 1));
        if (!words_find_unit(inner, NULL) && !is_single_term(inner))
            return false;
    }
    do
        at += 1 + argument_length(at + 1);
    while (*at == ',');
    return *at && !at[1];
}

static bool has_met(const struct translation *translation, const struct unit *unit, guint first_base)
{
    bool met = false;
    for (guint i = first_base; i < translation->bases->len; i++)
        met |= g_str_equal(translation->bases->pdata[i], unit->base);
    return met;
}

/* Whether what has been read of a sum has the dimension of a unit, as the x of "x - 2 mm" has. */
static bool is_alike(const struct translation *translation, const struct unit *unit, guint first_base)
{
    unsigned variables = g_str_equal(unit->base, "m")   ? VARIABLES_OF_POSITION
                         : g_str_equal(unit->base, "s") ? VARIABLE_T
                                                        : 0;
    return translation->formula->variables & variables || has_met(translation, unit, first_base);
}

/* Otherwise a unit scales all that stands before it, which "L/2 mm" does not mean, and "sin(t) + 2 mL/s" may not. */
static bool check_reach(struct translation *translation, const char *body, const struct unit *unit, guint first_base)
{
    bool varies = translation->formula->variables;
    bool derived = translation->bases->len > first_base && !varies && !strchr(body, '?');
    bool twice = has_met(translation, unit, first_base) || (derived && unit_implies_si(unit));
    if ((unit->scale == 1 && unit->offset == 0) || !(twice || (varies && words_last_term(body))))
        return true;
    return error_set(translation->error, ERROR_INPUT,
                     "%s would apply to all of \"%s\"%s; put brackets round what it belongs to, as in (a + 2) mm or a "
                     "+ (2 mm), or drop it",
                     unit->text, text_excerpt(body).text, twice ? ", which has a unit already" : "");
}

static bool translate_scaled(struct translation *translation, const char *body, const struct unit *unit)
{
    guint first_base = translation->bases->len;
    const char *term = words_last_term(body);
    g_autofree char *head = g_strndup(body, term ? (size_t)(term - body) : strlen(body));
    emit(translation, "((", false);
    if (!translate(translation, head))
        return false;
    bool only_term = term && is_alike(translation, unit, first_base);
    emit(translation, only_term ? "(" : "", !term);
    if ((term && !translate(translation, term)) || (!only_term && !check_reach(translation, body, unit, first_base)))
        return false;
    emit(translation, only_term ? "*" : ")*", false);
    emit_constant(translation, unit->scale, 0);
    emit(translation, "+", false);
    emit_constant(translation, unit->offset, unit->offset != 0);
    emit(translation, only_term ? ")))" : ")", true);
    note_unit(translation, unit, unit_implies_si(unit));
    /* A comparison of a sum is a pure number. */
    if (only_term && strpbrk(head, "<>="))
        translation->unit = (struct unit){0};
    return true;
}

static bool translate_with_unit(struct translation *translation, const char *text)
{
    g_autofree char *body = g_strstrip(words_bracket_units(text, translation->parameters)),
                    *typed = words_cut_unit(body, translation->parameters);
    struct unit unit = {0};
    translation->unit = unit;
    if (!typed) {
        bool ok = translate(translation, body);
        translation->unit = ok && is_single_term(body) ? translation->unit : unit;
        return ok;
    }
    unsigned earlier = translation->formula->variables;
    translation->formula->variables = 0;
    bool ok = unit_parse(typed, &unit, translation->error) && translate_scaled(translation, body, &unit);
    translation->formula->variables |= earlier;
    return ok;
}

bool translation_run(struct translation *translation, const char *text)
{
    g_autoptr(GPtrArray) bases = g_ptr_array_new_with_free_func(g_free);
    translation->bases = bases;
    bool ok = translate_with_unit(translation, text);
    translation->formula->units.unit = translation->unit;
    translation->bases = NULL;
    return ok;
}
