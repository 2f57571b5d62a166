/* One key of a case with its value, still as text, and the files that it names. */
#pragma once

#include "app/case/value.h"

struct entry {
    char *key;                   /* the option's, a parameter's name, or in [sweep] a full key */
    char *value;                 /* as typed, with its quotes */
    const struct option *option; /* NULL for a parameter; in [sweep], that of the key swept */
    char *where;                 /* starts a message about it: "cavity.ini:7:" or "--set" */
    char *folder;                /* of a path: where it starts from */
    bool overrides;              /* it is not from the section in the file */
    bool is_bare;                /* in [sweep], a parameter that was typed without "parameters." */
    bool is_new;                 /* an override that replaced nothing */
};

/* Whether an entry of [sweep] lists values, rather than being one of the section's own keys. */
bool entry_is_swept(const struct entry *entry);
/* Its key, as bare as it was typed. */
const char *entry_label(const struct entry *entry);
bool entry_is_path(const struct entry *entry);
/* A path of the entry's, as seen from the current folder; g_free it. */
char *entry_resolve(const struct entry *entry, const char *path);
/* The files that an entry of [sweep] lists, with each pattern replaced by its matches in natural order, relative to the
 * entry's folder. NULL if a pattern matches nothing. */
GPtrArray *entry_expand(const struct entry *entry, struct error *error);
/* Makes an override's paths start from the current folder, if that is where they lead to a file. Fails if they lead to
 * different files from there and from the entry's folder. */
bool entry_choose_folder(struct entry *entry, struct error *error);
/* The entry's value with the paths of its tables as seen from the current folder; g_free it. */
char *entry_formula(const struct entry *entry);

/* The entry's value as it has to be written in a case file in `folder`; g_free it. */
char *entry_text(const struct entry *entry, const char *folder);
