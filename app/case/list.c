#include "app/case/list.h"

#include "app/case/text.h"

#include <string.h>

/* The first of `marks` from `at` on that is outside brackets and quotes, or the end of the text. */
static const char *find_outside(const char *text, const char *at, const char *marks)
{
    for (int depth = 0; *at && (depth > 0 || !strchr(marks, *at));) {
        depth += (*at == '(' || *at == '[') - (depth > 0 && (*at == ')' || *at == ']'));
        const char *past = text_skip_quoted(text, at);
        at = MAX(past, at + 1);
    }
    return at;
}

static char **split_at(const char *text, const char *marks, bool keep_empty)
{
    GPtrArray *items = g_ptr_array_new();
    for (const char *at = text; *at;) {
        const char *end = find_outside(text, at, marks);
        char *item = g_strstrip(g_strndup(at, end - at));
        if (*item || (keep_empty && *end))
            g_ptr_array_add(items, item);
        else
            g_free(item);
        at = end + (*end != 0);
    }
    g_ptr_array_add(items, NULL);
    return (char **)g_ptr_array_free(items, FALSE);
}

char **list_split(const char *text)
{
    return split_at(text, ",", true);
}

char **list_words(const char *text)
{
    return split_at(text, ", \t", false);
}

bool list_unwrap(char *text, const char *openers)
{
    if (!*text || !strchr(openers, *text))
        return false;
    const char *close = find_outside(text, text + 1, *text == '(' ? ")" : "]");
    if (!*close || close[1])
        return false;
    text[0] = text[close - text] = ' ';
    g_strstrip(text);
    return true;
}

struct commas {
    bool tight;       /* as in "1,5" */
    bool spaced;      /* some numbers have a space between them, so a tight comma may be within one */
    bool before_zero; /* as in "1,05" */
};

static struct commas survey_commas(const char *text)
{
    struct commas commas = {0};
    for (const char *at = text; *(at = find_outside(text, at, ",")); at++) {
        bool tight = at > text && g_ascii_isdigit(at[-1]) && g_ascii_isdigit(at[1]);
        commas.tight |= tight;
        commas.spaced |= g_ascii_isspace(at[1]);
        commas.before_zero |= tight && at[1] == '0' && g_ascii_isdigit(at[2]);
    }
    for (const char *at = text; *(at = find_outside(text, at, " ")); at++)
        commas.spaced |= at > text && g_ascii_isdigit(at[-1]) && g_ascii_isdigit(at[1]);
    return commas;
}

bool list_has_tight_comma(const char *text)
{
    return survey_commas(text).tight;
}

bool list_refuse_comma(const char *text, struct error *error)
{
    return error_set(error, ERROR_INPUT,
                     "\"%s\" seems to have a decimal comma or a thousands separator; write numbers as in 1000.5, with "
                     "a comma and a space between them",
                     text_excerpt(text).text);
}

/* False if an operator joins two of the words, as in "a - b" or "2 *c". */
static bool stand_apart(char **words)
{
    for (; *words; words++)
        if (strchr("*/^<>=!?:&|", **words) || strchr("+-*/^<>=?:&|", (*words)[strlen(*words) - 1]))
            return false;
    return true;
}

static bool could_be_sum(char **words)
{
    for (words++; *words; words++)
        if (!strchr("+-", **words))
            return false;
    return true;
}

char **list_numbers(const char *text, bool one_will_do, struct error *error)
{
    struct commas commas = survey_commas(text);
    if (commas.before_zero || (commas.tight && commas.spaced)) {
        list_refuse_comma(text, error);
        return NULL;
    }
    if (*find_outside(text, text, ","))
        return list_split(text);
    g_auto(GStrv) words = list_words(text);
    if (g_strv_length(words) < 2 || !stand_apart(words))
        return list_split(text);
    if (!one_will_do || !could_be_sum(words))
        return g_steal_pointer(&words);
    error_set(error, ERROR_INPUT,
              "\"%s\" could be one sum or several numbers; put commas between numbers, or a sum in "
              "brackets",
              text_excerpt(text).text);
    return NULL;
}
