/* The inside of a case file: its sections and keys, still as text. */
#pragma once

#include "app/case/case.h"
#include "app/case/options.h"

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

struct section {
    enum section_id id;
    char *name;  /* NULL for a section that takes none */
    char *title; /* as in "body.wing" */
    char *where;
    bool is_new; /* made by an override */
    GPtrArray *entries;
};

struct case_file {
    char *path, *name, *folder;
    GPtrArray *sections;
};

/* NULL if there is none. */
struct section *case_section(const struct case_file *file, enum section_id id, const char *name);
struct entry *section_entry(const struct section *section, const char *key);

/* Whether an entry of [sweep] lists values, rather than being one of the section's own keys. */
bool entry_is_swept(const struct entry *entry);
/* Its key, as bare as it was typed. */
const char *entry_label(const struct entry *entry);

/* Gives the key that an entry of [sweep] names one of its values. */
bool case_set_swept(struct case_file *file, const struct entry *swept, const char *value, struct error *error);
/* As case_copy, without [sweep]. */
struct case_file *case_copy_unswept(const struct case_file *file);
