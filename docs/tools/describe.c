#include "docs/tools/manual.h"

#include <glib.h>

static void append_code(GString *list, const char *word)
{
    g_string_append_printf(list, "%s`%s`", list->len ? ", " : "", word);
}

static void append_counts(GString *text, unsigned counts)
{
    static const char *const words[] = {"1", "2", "3", "vector", "one fewer", "two corners"};
    for (size_t bit = 0; bit < G_N_ELEMENTS(words); bit++) {
        bool ends_numerals = bit < 3 && (counts & 7) >> bit == 1;
        if (counts >> bit & 1)
            g_string_append_printf(text, "%s%s%s", text->len ? " or " : "", words[bit],
                                   !ends_numerals ? ""
                                   : bit          ? " numbers"
                                                  : " number");
    }
}

char *option_takes(const struct option *option)
{
    static const char *const words[] = {[OPTION_NUMBER] = "number",
                                        [OPTION_NUMBERS] = "",
                                        [OPTION_FORMULA] = "formula of position",
                                        [OPTION_FORMULAS] = "vector of formulas",
                                        [OPTION_TIME_FORMULA] = "formula of `t`",
                                        [OPTION_VALUES] = "numbers, or formula of `v`",
                                        [OPTION_DURATION] = "duration",
                                        [OPTION_CHOICE] = "",
                                        [OPTION_SWITCH] = "`yes`, `no`",
                                        [OPTION_AXES] = "axes",
                                        [OPTION_SLICE] = "plane",
                                        [OPTION_FIELD] = "field",
                                        [OPTION_FIELDS] = "fields",
                                        [OPTION_PATH] = "path",
                                        [OPTION_TEXT] = "text"};
    GString *text = g_string_new(words[option->type]);
    if (option->type == OPTION_NUMBERS)
        append_counts(text, option->counts);
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        append_code(text, *choice);
    if (option->unit && !g_str_equal(option->unit, ANY_UNIT))
        g_string_append_printf(text, ", in %s", option->unit);
    if (option->unit_2d)
        g_string_append_printf(text, " (2D: %s)", option->unit_2d);
    if (option->flags & WHOLE)
        g_string_append(text, ", whole");
    if (option->type != OPTION_DURATION && option->flags & (POSITIVE | NOT_NEGATIVE))
        g_string_append(text, option->flags & POSITIVE ? ", above 0" : ", from 0");
    if (option->most > 0 && !(option->flags & WHOLE))
        g_string_append_printf(text, ", up to %g", option->most);
    return g_string_free(text, FALSE);
}

char *option_default(const struct option *option)
{
    return option->preset ? g_strdup_printf("`%s`", option->preset)
                          : g_strdup(option->otherwise          ? option->otherwise
                                     : option->flags & REQUIRED ? "required"
                                                                : "");
}

char *option_meaning(enum section_id section, const struct option *option)
{
    g_autoptr(GString) variants = g_string_new(NULL), others = g_string_new(NULL);
    const struct option *selector = option_selector(section);
    for (int variant = 0; option->variants && selector->choices[variant]; variant++)
        if (option_applies(option, variant))
            append_code(variants, selector->choices[variant]);
    for (const struct option *other = section_types[section].options; option->group && other->key; other++)
        if (other != option && other->group == option->group)
            append_code(others, other->key);
    return g_strconcat(variants->str, variants->len ? ": " : "", option->help, others->len ? "; instead of " : "",
                       others->str, option->flags & HEATED ? "; needs `[heat]`" : "",
                       option->flags & ONLY_3D ? "; 3D only" : "", NULL);
}
