/* Results folders. Each has a hidden record, which lists what lbmsim wrote there, holds what --resume needs besides the
 * checkpoint, and carries the lock that keeps two runs apart. */
#pragma once

#include "solver/base/error.h"

#define CASE_FILE "case.ini"
#define CHECKPOINT_FILE "checkpoint.bin"
#define HISTORY_PLOT "history.png"
#define HISTORY_TABLE "history.csv"
#define GEOMETRY_PICTURE "geometry.png"
#define SUMMARY_FILE "summary.json"

/* The record's key for the name of the case. */
#define FOLDER_KEY_CASE "case"

/* A case's own folders are out/NAME, out/NAME-2 and so on. g_free the paths. */
char *folder_first(const char *case_name);
/* The one that was last run in, or NULL. */
char *folder_newest(const char *case_name);
/* Makes the first that does not exist yet. */
bool folder_create(const char *case_name, char **folder, struct error *error);

enum claim {
    CLAIM_EMPTY,     /* results that are there are an error */
    CLAIM_KEEP,      /* they stay */
    CLAIM_OVERWRITE, /* they are removed */
};

/* Makes the folder and locks it until *lock is closed. Claims with different shards, counted from 1, can share a
 * folder; shard 0 takes all of it. */
bool folder_claim(const char *folder, enum claim claim, int shard, int *lock, struct error *error);

/* Precedes the first writing of a file or folder at the top of a results folder. It refuses a name that is taken by
 * something that lbmsim did not write. */
bool folder_reserve(const char *folder, const char *name, struct error *error);
/* The same for a list that ends in NULL. */
bool folder_reserve_all(const char *folder, const char *const *names, struct error *error);
/* Removes a reserved file, or the frames in a reserved folder. It need not be there. */
bool folder_remove(const char *folder, const char *name, struct error *error);
/* Puts the record and the reserved files safely on disk, as far as the file system can. */
void folder_sync(const char *folder);

/* Adds values, a list that ends in NULL, to those that the record holds under a key. */
bool folder_remember(const char *folder, const char *key, const char *const *values, struct error *error);
/* All of them, oldest first; g_strfreev the list. */
char **folder_recall(const char *folder, const char *key);
