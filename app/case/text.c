#include "app/case/text.h"

#include <string.h>

struct excerpt text_excerpt(const char *text)
{
    struct excerpt excerpt;
    const char *end = NULL;
    g_utf8_validate_len(text, strnlen(text, sizeof excerpt.text - sizeof "..."), &end);
    g_snprintf(excerpt.text, sizeof excerpt.text, "%.*s%s", (int)(end - text), text, *end ? "..." : "");
    return excerpt;
}

struct excerpt text_number(double number)
{
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    struct excerpt excerpt;
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strtod(g_ascii_formatd(excerpt.text, sizeof excerpt.text, formats[i], number), NULL) == number)
            break;
    return excerpt;
}

bool text_check(const char *text, struct error *error)
{
    if (!g_utf8_validate(text, -1, NULL))
        return error_set(error, ERROR_INPUT, "the text is not UTF-8; save it with the encoding UTF-8");
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        if (g_unichar_iscntrl(g_utf8_get_char(at)) && *at != '\t')
            return error_set(error, ERROR_INPUT, "the text holds the control character U+%04X", g_utf8_get_char(at));
    return true;
}

bool text_check_file(const char *path, struct error *error)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
           error_set(error, ERROR_INPUT, "there is no file %s%s", path,
                     strchr(path, '\\') ? "; put / between folders, not \\" : "");
}

const char *text_skip_quoted(const char *start, const char *at)
{
    bool opens = (*at == '"' || *at == '\'') && (at == start || strchr(" \t=:,[(", at[-1]));
    const char *close = opens ? strchr(at + 1, *at) : NULL;
    return close ? close + 1 : at;
}

char *text_unquoted(const char *text)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    if (*trimmed && !*text_skip_quoted(trimmed, trimmed))
        return g_strstrip(g_strndup(trimmed + 1, strlen(trimmed) - 2));
    return g_steal_pointer(&trimmed);
}

char *text_quoted(const char *text)
{
    const char *quote = strchr(text, '"') ? "'" : strpbrk(text, "#;,'()[]") ? "\"" : "";
    return g_strconcat(quote, text, quote, NULL);
}

int text_find(const char *const *names, const char *name)
{
    for (int i = 0; names && names[i]; i++)
        if (g_ascii_strcasecmp(names[i], name) == 0)
            return i;
    return -1;
}

enum { LONGEST_WORD = 64 };

static bool same_letter(char a, char b)
{
    return g_ascii_tolower(a) == g_ascii_tolower(b);
}

/* Insertions, deletions, replacements and swaps of neighbours, ignoring letter case. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int d[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (int i = 0; i <= a_length; i++)
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                d[i][j] = i + j;
                continue;
            }
            int gap = MIN(d[i - 1][j], d[i][j - 1]) + 1, replace = d[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
            d[i][j] = MIN(gap, replace);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                d[i][j] = MIN(d[i][j], d[i - 2][j - 2] + 1);
        }
    return d[a_length][b_length];
}

void suggestion_consider(struct suggestion *suggestion, const char *name)
{
    int word_length = (int)strlen(suggestion->word), name_length = (int)strlen(name);
    if (word_length > LONGEST_WORD || name_length > LONGEST_WORD)
        return;
    int distance = edit_distance(suggestion->word, word_length, name, name_length);
    bool abbreviated = word_length >= 2 && g_ascii_strncasecmp(suggestion->word, name, word_length) == 0;
    bool near = abbreviated || distance <= MAX(word_length, name_length) / 3;
    if (near && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = name;
        suggestion->distance = distance;
    }
}

void suggestion_consider_all(struct suggestion *suggestion, const char *const *names)
{
    for (; *names; names++)
        suggestion_consider(suggestion, *names);
}

struct excerpt suggestion_text(const struct suggestion *suggestion)
{
    struct excerpt excerpt = {""};
    if (suggestion->best)
        g_snprintf(excerpt.text, sizeof excerpt.text, "; did you mean \"%s\"?", suggestion->best);
    return excerpt;
}
