/* The hidden record of a results folder: lists of texts under keys. Any number of processes may add to it at once. */
#pragma once

#include "solver/base/error.h"

#define RECORD_FILE ".lbmsim"

/* Makes the folder and the record if need be. Its first byte is locked for each use; the others are the caller's. */
bool record_open(const char *folder, int *descriptor, struct error *error);
/* Adds values, a list that ends in NULL, to those that the record holds under a key. */
bool record_add(const char *folder, const char *key, const char *const *values, struct error *error);
/* All of them, oldest first; g_strfreev the list. */
char **record_read(const char *folder, const char *key);
/* Puts it safely on disk, as far as the file system can. */
void record_sync(const char *folder);
