#include "app/run/formulas.h"

#include "app/case/text.h"
#include "app/case/words.h"

#include <math.h>
#include <string.h>

enum { MOST_NAMES_SHOWN = 14 };

static bool is_named(const char *const *names, const char *name, size_t length)
{
    g_autofree char *start = g_strndup(name, length);
    return g_strv_contains(names, start);
}

bool formulas_refuse_name(const char *name, const char *const *names, struct error *error)
{
    static const char *const statistics[] = {".mean", ".mean_error", ".rms", ".min", ".max", ".strouhal", NULL};
    const char *dot = strrchr(name, '.');
    if (dot && g_strv_contains(statistics, dot) && !g_strv_contains(names, "mass.mean"))
        return error_set(error, ERROR_INPUT, "%s needs an [average] section", text_excerpt(name).text);
    struct suggestion suggestion = {.word = name};
    suggestion_consider_all(&suggestion, names);
    if (suggestion.best)
        return error_set(error, ERROR_INPUT, "this case has no result \"%s\"%s", text_excerpt(name).text,
                         suggestion_text(&suggestion).text);
    /* Those of the same owner, if it has any. */
    size_t owner = dot ? strcspn(name, ".") + 1 : 0;
    g_autoptr(GString) list = g_string_new(NULL);
    for (int pass = 0, count = 0; pass < 2 && count == 0; pass++)
        for (const char *const *other = names; *other && count <= MOST_NAMES_SHOWN; other++) {
            const char *last = strrchr(*other, '.');
            if ((pass || strncmp(*other, name, owner) == 0) && !(last && is_named(names, *other, last - *other)))
                g_string_append_printf(list, "%s%s", list->len ? ", " : "",
                                       count++ < MOST_NAMES_SHOWN ? *other : "...");
        }
    return error_set(error, ERROR_INPUT, "this case has no result \"%s\"; it has %s", text_excerpt(name).text,
                     list->str);
}

/* A name with a hyphen falls into several words. */
static bool is_part_of_name(const char *word, const char *const *names)
{
    for (; *names; names++) {
        g_auto(GStrv) parts = g_strsplit(*names, "-", -1);
        if (g_strv_contains((const char *const *)parts, word))
            return true;
    }
    return false;
}

/* Replaces the error of a formula that names a result which is not there. True if that is another formula. */
static bool explain(const char *text, const char *const *names, const struct requests *requests, struct error *error)
{
    g_autoptr(GRegex) words = g_regex_new("(?<![\\w.])[\\pL_]\\w*+(\\.[\\pL_]\\w*+)*+(?!\\s*\\()", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(words, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *word = g_match_info_fetch(match, 0);
        if (is_part_of_name(word, names) || g_hash_table_contains(requests->parameters, word))
            continue;
        if (g_str_equal(word, "t"))
            return error_set(error, ERROR_INPUT, "in a result, the time is called time");
        struct suggestion suggestion = {.word = word};
        suggestion_consider_all(&suggestion, names);
        for (guint i = 0; i < requests->results->len; i++)
            if (g_str_equal(((const struct entry *)requests->results->pdata[i])->key, word)) {
                error_set(error, ERROR_INPUT, "it uses %s, and results cannot be defined in a circle", word);
                return true;
            }
        if (strchr(word, '.') || (suggestion.best && strlen(word) > 3))
            return formulas_refuse_name(word, names, error);
    }
    return false;
}

static bool check_formula(const struct formula *formula, const char *text, const struct formula_inputs *inputs,
                          GHashTable *parameters, struct error *error)
{
    for (int i = 0; inputs->names[i]; i++)
        if (inputs->used[i] && g_hash_table_contains(parameters, inputs->names[i]))
            return error_set(error, ERROR_INPUT, "%s is both a result and a parameter; rename the parameter",
                             inputs->names[i]);
    const char *unit = formula_is_constant(formula) ? NULL : words_find_unit(text, parameters);
    if (unit && g_strv_contains(inputs->names, unit))
        return error_set(error, ERROR_INPUT, "an operator such as * is missing before \"%s\"", unit);
    return !unit || error_set(error, ERROR_INPUT, "results are in SI; to have this one in %s, divide it by (1 %s)",
                              text_excerpt(unit).text, text_excerpt(unit).text);
}

/* `waits` says that it failed for want of another formula. */
static bool add_formula(struct formulas *formulas, const struct entry *entry, const struct setup *setup, bool *waits,
                        struct error *error)
{
    const char *const *names = (const char *const *)formulas->names->pdata;
    g_autofree bool *used = g_new0(bool, formulas->names->len);
    g_autofree char *quoted = entry_formula(entry), *text = text_unquoted(quoted);
    struct formula_inputs inputs = {names, formulas->values, used, setup->units.celsius};
    struct formula *formula = formula_compile_inputs(text, setup->requests.parameters, &inputs, error);
    *waits = !formula && explain(text, names, &setup->requests, error);
    if (!formula || !check_formula(formula, text, &inputs, setup->requests.parameters, error)) {
        formula_free(formula);
        return error_context(error, "%s results.%s", entry->where, entry->key);
    }
    g_ptr_array_add(formulas->compiled, formula);
    g_ptr_array_insert(formulas->names, (int)formulas->names->len - 1, g_strdup(entry->key));
    return true;
}

/* Tries each formula that is not in yet. The error is that of one which waits for no other, if there is such a one. */
static bool add_formulas(struct formulas *formulas, const struct setup *setup, struct error *error)
{
    const GPtrArray *entries = setup->requests.results;
    bool ok = true, has_cause = false;
    for (guint i = 0; entries && i < entries->len; i++) {
        const struct entry *entry = entries->pdata[i];
        struct error unheard;
        bool waits = false;
        if (g_strv_contains((const char *const *)formulas->names->pdata, entry->key) ||
            add_formula(formulas, entry, setup, &waits, error && !has_cause ? error : &unheard))
            continue;
        has_cause |= !waits;
        ok = false;
    }
    return ok;
}

bool formulas_open(struct formulas *formulas, GPtrArray *names, const struct setup *setup, struct error *error)
{
    guint count = setup->requests.results ? setup->requests.results->len : 0;
    *formulas = (struct formulas){names, g_new0(double, names->len + count), (int)names->len,
                                  g_ptr_array_new_with_free_func((GDestroyNotify)formula_free)};
    g_ptr_array_add(names, NULL);
    for (guint known = 0; known < names->len;) {
        known = names->len;
        if (add_formulas(formulas, setup, error))
            return true;
    }
    return false;
}

void formulas_clear(struct formulas *formulas)
{
    g_clear_pointer(&formulas->compiled, g_ptr_array_unref);
    g_clear_pointer(&formulas->names, g_ptr_array_unref);
    g_clear_pointer(&formulas->values, g_free);
}

void formulas_evaluate(const struct formulas *formulas)
{
    for (guint i = 0; i < formulas->compiled->len; i++) {
        double value = formula_at(formulas->compiled->pdata[i], (double[3]){0});
        formulas->values[formulas->given + i] = isfinite(value) ? value : NAN;
    }
}
