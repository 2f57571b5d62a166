/* Small operations on what users type. */
#pragma once

#include "solver/base/error.h"

/* Short enough for a message. Use it within one expression, as in printf("%s", text_excerpt(value).text). */
struct excerpt {
    char text[84];
};

struct excerpt text_excerpt(const char *text);
/* The shortest spelling that reads back as the same number. */
struct excerpt text_number(double number);

/* Fails, with the cause, for text that is not UTF-8 or holds control characters. */
bool text_check(const char *text, struct error *error);
/* Fails, with a hint for a path in the style of Windows, unless it leads to a regular file. */
bool text_check_file(const char *path, struct error *error);

/* Past the closing quote where `at` opens a quoted text within `start`; otherwise `at` itself. */
const char *text_skip_quoted(const char *start, const char *at);
/* A trimmed copy, without the quotes if they enclose all of it. */
char *text_unquoted(const char *text);
/* A copy that reads back as one item of a list: in quotes if it has to be. */
char *text_quoted(const char *text);
/* The index of a name in a list that ends in NULL, whatever its letter case; or -1. */
int text_find(const char *const *names, const char *name);

/* Looks among names for one that `word` may be a misspelling of. */
struct suggestion {
    const char *word, *best;
    int distance;
};

void suggestion_consider(struct suggestion *suggestion, const char *name);
void suggestion_consider_all(struct suggestion *suggestion, const char *const *names);
/* `; did you mean "name"?`, or nothing. */
struct excerpt suggestion_text(const struct suggestion *suggestion);
