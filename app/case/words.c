#include "app/case/words.h"

#include "app/case/text.h"

#include <string.h>

const char *const variable_names[] = {"x", "y", "z", "t", NULL};

bool word_is_pi(const char *name)
{
    return g_str_equal(name, "pi") || g_str_equal(name, "π");
}

size_t word_name_length(const char *text)
{
    const char *at = text;
    while (*at == '_' || g_unichar_isalpha(g_utf8_get_char(at)) || (at > text && g_ascii_isdigit(*at)))
        at = g_utf8_next_char(at);
    return at - text;
}

size_t word_number_length(const char *text)
{
    if (!g_ascii_isdigit(text[*text == '.']))
        return 0;
    if (g_ascii_strncasecmp(text, "0x", 2) == 0)
        return 1;
    char *end = NULL;
    g_ascii_strtod(text, &end);
    return end - text;
}

static size_t word_length(const char *text, const char *at)
{
    size_t length = MAX(word_number_length(at), word_name_length(at));
    return length ? length : (size_t)(MAX(text_skip_quoted(text, at), g_utf8_next_char(at)) - at);
}

static bool is_unit_sign(const char *at)
{
    return *at == '%' || g_str_has_prefix(at, "°") || g_str_has_prefix(at, "℃");
}

/* Up to the next space, as what follows may be another number of a vector. */
static bool has_unknown_name(const char *text, GHashTable *parameters)
{
    for (const char *at = text; *at && !strchr(" \t,", *at); at += word_length(text, at)) {
        size_t length = word_name_length(at);
        g_autofree char *name = g_strndup(at, length);
        bool known = at[length + strspn(at + length, " \t")] == '(' || word_is_pi(name) ||
                     g_strv_contains(variable_names, name) || (parameters && g_hash_table_contains(parameters, name));
        if (is_unit_sign(at) || (length && !known))
            return true;
    }
    return false;
}

const char *words_find_unit(const char *text, GHashTable *parameters)
{
    const char *unit = NULL;
    bool after_value = false;
    int depth = 0;
    for (const char *at = text; *(at += strspn(at, " \t")); at += word_length(text, at)) {
        bool starts = word_name_length(at) || is_unit_sign(at) || g_str_has_prefix(at, "1/");
        if (!unit && depth == 0 && after_value && starts && has_unknown_name(at, parameters))
            unit = at;
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        unit = depth == 0 && *at == ',' ? NULL : unit;
        after_value = word_name_length(at) || word_number_length(at) || *at == ')' || *at == ']';
    }
    return unit && !g_str_equal(unit, "steps") && !g_str_equal(unit, "step") ? unit : NULL;
}

char *words_cut_unit(char *text, GHashTable *parameters)
{
    const char *start = words_find_unit(text, parameters);
    if (!start)
        return NULL;
    char *unit = g_strchomp(g_strdup(start));
    text[start - text] = 0;
    g_strchomp(text);
    return unit;
}

static bool is_among(const char *at, const char *marks)
{
    return *at && (strchr(marks, *at) || (strchr(marks, '-') && g_str_has_prefix(at, "−")));
}

/* Of a unit with no spaces in it, as in "m.s-1" or "W/(m*K)". */
static size_t unit_length(const char *start)
{
    const char *at = start;
    for (int depth = 0;
         *at && (depth > 0 || !is_among(at, " \t+-<>=!&|?:,)") || (*at == '-' && g_ascii_isdigit(at[1]))); at++)
        depth += (*at == '(') - (*at == ')');
    return at - start;
}

char *words_bracket_units(const char *text, GHashTable *parameters)
{
    GString *result = g_string_new(NULL);
    const char *before = "(";
    bool closed = false, branch_closed = false; /* the last word has got brackets; the one before a colon has */
    size_t length = 0;
    for (const char *at = text; *at; at += length) {
        length = word_length(text, at);
        const char *unit = at + length + strspn(at + length, " \t"), *end = unit + unit_length(unit),
                   *after = end + strspn(end, " \t");
        bool is_term = word_number_length(at) && is_among(before, "(,+-<>=&|?:") && !word_number_length(unit) &&
                       end > unit && (word_name_length(unit) || is_unit_sign(unit)) &&
                       has_unknown_name(unit, parameters);
        bool is_last = !*after || is_among(after, ",)");
        bool encloses = is_term && (is_last ? is_among(before, "<>=") || (*before == ':' && branch_closed)
                                            : is_among(after, "+-<>=!&|?:"));
        length = encloses ? (size_t)(end - at) : length;
        g_string_append_printf(result, encloses ? "(%.*s)" : "%.*s", (int)length, at);
        if (is_among(at, " \t"))
            continue;
        branch_closed = closed;
        closed = encloses;
        before = at;
    }
    return g_string_free(result, FALSE);
}

const char *words_last_term(const char *text)
{
    const char *last = text, *before = NULL;
    for (const char *at = text; *(at += strspn(at, " \t")); at += word_length(text, at)) {
        before = at > text ? last : NULL;
        last = at;
    }
    return before && before > text && word_number_length(last) && is_among(before, "+-") ? last : NULL;
}
