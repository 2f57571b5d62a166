/* Which of the files in a results folder are lbmsim's, by its record. All others are the user's.
 *
 * A list of names ends in NULL. Each is that of a file at the top of the folder, or a series as from frames_text. */
#pragma once

#include "solver/base/error.h"

/* The names of lbmsim's files, which need not be there; g_strfreev the list. */
char **inventory_files(const char *folder);
/* Refuses a name that is taken by the user. `replacing` says that inventory_remove will come first. */
bool inventory_check(const char *folder, const char *const *names, bool replacing, struct error *error);
/* Checks the names, and records those of files as lbmsim's. Series are recorded as they are written. */
bool inventory_reserve(const char *folder, const char *const *names, struct error *error);
/* Gives up the reserved names that have no file, but for `kept`. */
bool inventory_release_unused(const char *folder, const char *kept, struct error *error);

/* Whether the folders' permissions allow inventory_remove. */
bool inventory_can_remove(const char *folder, struct error *error);
/* Removes lbmsim's files, starting with `first`, and the series' folders if nothing is left. The record stays. */
bool inventory_remove(const char *folder, const char *first, struct error *error);
