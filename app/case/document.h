/* The inside of a case file: its sections and keys, still as text. */
#pragma once

#include "app/case/case.h"
#include "app/case/entry.h"
#include "app/case/options.h"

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
    char **scalars; /* the names of its [scalar] sections, in order */
};

/* NULL if there is none. */
struct section *case_section(const struct case_file *file, enum section_id id, const char *name);
struct entry *section_entry(const struct section *section, const char *key);

/* Gives the key that an entry of [sweep] names one of its values. */
bool case_set_swept(struct case_file *file, const struct entry *swept, const char *value, struct error *error);
/* A copy without [sweep]. */
struct case_file *case_copy_unswept(const struct case_file *file);
