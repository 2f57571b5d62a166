/* One field file, written by several ranks at once. */
#pragma once

#include "app/output/volume.h"

/* Each rank writes a part of the file, which is whole when this returns. */
bool volume_save_shared(const struct output_context *context, const struct volume_contents *contents, const char *path,
                        enum file_durability durability, struct error *error);
