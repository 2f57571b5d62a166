/* The one way to write a result file. It is written under a temporary name and then renamed, so it appears whole or
 * not at all. Every failure is an ERROR_WRITE that names the file. */
#pragma once

#include "solver/ranks/ranks.h"

#include <stdint.h>

struct file {
    int descriptor;
    char *path, *temporary;
    uint64_t size; /* where file_write goes on */
    GMutex *turn;  /* of a file that ranks share under locks; else NULL */
};

/* A synced file survives a power cut; the other kind survives only the death of the program. */
enum file_durability { FILE_CACHED, FILE_SYNCED };

/* Makes missing folders too. Once it has succeeded, file_commit or file_abandon must follow. */
bool file_create(struct file *file, const char *path, struct error *error);
bool file_write(struct file *file, const void *bytes, size_t size, struct error *error);
/* Leaves file->size alone, so several threads may call it at once. */
bool file_write_at(const struct file *file, uint64_t offset, const void *bytes, size_t size, struct error *error);
/* Replaces whatever is at the path. If that fails, the old file stays and the new one is abandoned. */
bool file_commit(struct file *file, enum file_durability durability, struct error *error);
/* Harmless after file_commit, after a failed file_create, and on a struct of zeros. */
void file_abandon(struct file *file);

/* For a long text. The first writes and empties it once it has grown; the second writes the rest and commits the file
 * if all is `ok`, and abandons it otherwise. */
bool file_write_piece(struct file *file, GString *text, struct error *error);
bool file_finish(struct file *file, bool ok, const GString *text, enum file_durability durability, struct error *error);

/* The leader creates the file, and the other ranks open it too. They all write their parts, and
 * end the sharing; then the leader commits it. All call file_abandon in any case. The parts may lie anywhere, but each
 * write takes a lock, which on NFS is a trip to the server: long writes are much cheaper than many short ones. */
bool file_create_shared(struct file *file, const char *path, const struct ranks *ranks, struct error *error);
bool file_end_sharing(struct file *file, const struct ranks *ranks, enum file_durability durability,
                      struct error *error);
/* Whether all ranks can write one file in the folder. */
bool file_try_sharing(const char *folder, const struct ranks *ranks, struct error *error);

/* As in "cannot remove PATH", with errno's reason. It returns false. */
bool file_fail(const char *verb, const char *path, struct error *error);
/* Creates, writes and commits. */
bool file_save(const char *path, const void *bytes, size_t size, enum file_durability durability, struct error *error);
/* Syncs a file or folder if it is there and the file system can. */
void file_try_sync(const char *path);
/* Whether anything has that name in the folder, even a broken link. With no name, it asks of the folder itself. */
bool file_exists(const char *folder, const char *name);
/* It need not be there. A folder of that name stays. */
bool file_remove(const char *path, struct error *error);
/* Removes the temporary files that a killed run left in one folder. Nobody may be writing there. */
void file_remove_temporaries(const char *folder);
