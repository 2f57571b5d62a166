/* A case with every value read and checked by itself, into the structs of options.h. */
#pragma once

#include "app/case/document.h"

struct settings {
    GHashTable *parameters;
    GPtrArray *sections[SECTION_COUNT]; /* in the file's order; a section that takes no name always has one */
    const char *const *scalars;         /* their names */
    char *where;                        /* the file */
    const struct value *si;             /* the first that puts the case in SI, by a unit or a material; or NULL */
    bool celsius;                       /* temperatures are in degC, as some were given so */
    const struct domain_settings *domain;
    const struct fluid_settings *fluid;
    const struct reference_settings *reference;
    const struct lattice_settings *lattice;
    const struct initial_settings *initial;
    const struct heat_settings *heat;
    const struct run_settings *run;
};

/* The file must outlast the settings. Clear them after a failure too. */
bool settings_read(struct settings *settings, const struct case_file *file, struct error *error);
/* What depends on the number of dimensions. */
bool settings_check_dimensions(const struct settings *settings, int dimensions, struct error *error);
void settings_clear(struct settings *settings);

/* The compiled [parameters] of a case; NULL on failure. */
GHashTable *settings_parameters(const struct case_file *file, struct error *error);

static inline int settings_count(const struct settings *settings, enum section_id id)
{
    return (int)settings->sections[id]->len;
}

static inline const void *settings_get(const struct settings *settings, enum section_id id, int index)
{
    return settings->sections[id]->pdata[index];
}

static inline struct value *heading_value(const struct heading *heading, const struct option *option)
{
    return (struct value *)((char *)heading + option->offset);
}

/* Gives a section the key of a scalar, not yet given. The name must last. */
struct value *heading_add_scalar_key(const struct heading *heading, const char *name, const char *const *scalars);
/* The value of a key, a scalar's included; NULL if it is not given, or without a heading. */
const struct value *heading_given(const struct heading *heading, const char *key);
/* An input error that starts with the section's place and title. Returns false. */
bool heading_fail(const struct heading *heading, struct error *error, const char *format, ...) G_GNUC_PRINTF(3, 4);
