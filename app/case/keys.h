/* From headings and keys as they are typed to places in the options table. Messages suggest what may be meant. */
#pragma once

#include "app/case/options.h"
#include "solver/base/error.h"

struct address {
    enum section_id section;
    char *name;                  /* of the section, or NULL */
    char *key;                   /* the option's, a parameter's name, or in [sweep] the full key swept */
    const struct option *option; /* as in struct entry */
    bool is_bare;
    const char *const *scalars; /* the names of the case's, which are keys too; NULL for none */
};

/* As in "body.wing": fills in the section and its name. */
bool address_of_heading(struct address *address, const char *heading, struct error *error);
/* Fills in the key and its option, given the section. */
bool address_of_key(struct address *address, const char *key, struct error *error);
/* As in "body.wing.attack", or a parameter's bare name: fills in all. */
bool address_of_full_key(struct address *address, const char *full_key, struct error *error);
/* As in "body.wing"; g_free it. */
char *address_title(const struct address *address);
void address_clear(struct address *address);

/* The section that has such a key, as in "fluid" or "body.NAME", or NULL; g_free it. */
char *key_home(const char *key);
