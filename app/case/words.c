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

bool words_end_in_term(const char *text)
{
    const char *last = text, *before = NULL;
    for (const char *at = text; *(at += strspn(at, " \t")); at += word_length(text, at)) {
        before = at > text ? last : NULL;
        last = at;
    }
    return before && before > text && word_number_length(last) &&
           (strchr("+-<>=", *before) || g_str_has_prefix(before, "−"));
}
