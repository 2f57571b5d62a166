/* The files that a case names. */
#pragma once

#include "app/case/document.h"

bool entry_is_path(const struct entry *entry);
/* A path of the entry's, as seen from the current folder; g_free it. */
char *entry_resolve(const struct entry *entry, const char *path);
/* The files that an entry of [sweep] lists, with each pattern replaced by its matches in natural order, relative to the
 * entry's folder. NULL if a pattern matches nothing. */
GPtrArray *entry_expand(const struct entry *entry, struct error *error);
/* Makes an override's paths start from the current folder, if that is where they lead to a file. Fails if they lead to
 * different files from there and from the entry's folder. */
bool entry_choose_folder(struct entry *entry, struct error *error);
/* The entry's value for a case file in another folder; g_free it. */
char *entry_rebased(const struct entry *entry, const char *folder);
