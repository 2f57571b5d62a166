/* Fields on their way from the device to a file, in pieces of a few megabytes. */
#pragma once

#include "app/output/file.h"
#include "app/output/outputs.h"
#include "app/output/volume_format.h"

/* A piece is some of an extract's rows along x, which are numbered through all its planes. */
int64_t volume_rows(const struct extract *extract);
int64_t volume_piece_rows(const struct extract *extract, int components);
bool volume_read_rows(const struct output_context *context, const struct extract *extract, int64_t first, int64_t count,
                      float *values, struct error *error);

/* Returns when the last piece is read; the writer compresses and writes. */
bool volume_save(const struct output_context *context, const struct volume_contents *contents, const char *path,
                 enum file_durability durability, struct error *error);
