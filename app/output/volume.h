/* Fields on their way from the device to a file, in pieces of a few megabytes. */
#pragma once

#include "app/files/file.h"
#include "app/output/encoding.h"
#include "app/output/outputs.h"

/* Returns when the last piece is read; the writer compresses and writes. */
bool volume_save(const struct output_context *context, const struct volume_contents *contents, const char *path,
                 enum file_durability durability, struct error *error);

/* A piece is some of an extract's rows along x, which are numbered through all its planes. */
int64_t volume_rows(const struct extract *extract);
int64_t volume_piece_rows(const struct extract *extract, int components);
bool volume_read_rows(const struct output_context *context, const struct extract *extract, int64_t first, int64_t count,
                      float *values, struct error *error);

/* One of a file's fields, in the user's units. */
struct extract volume_extract(const struct volume_contents *contents, struct field field);
/* Adds the header and the trailer to a file that has its fields, and commits it. */
bool volume_complete(struct file *file, const struct volume_contents *contents, const uint64_t offsets[FIELD_LIST_MAX],
                     enum file_durability durability, struct error *error);
/* All of an extract, in pieces; of a vector, only the magnitude is kept. */
bool volume_read_sizes(const struct output_context *context, const struct extract *extract, float *values,
                       struct error *error);
