/* From the floats that were read to the bytes of a field file. */
#pragma once

#include "app/output/volume_format.h"
#include "solver/base/error.h"

struct encoding {
    struct field field;
    size_t cells, block_cells; /* compressed blocks have this many cells, but for the last */
    void *bytes;               /* the floats at first, with room for the components that are stored */
    /* Once it is encoded. */
    size_t size;
    GArray *block_sizes; /* of uint64_t; empty unless compressed */
};

/* The path is for the message. */
bool volume_encode(const struct volume_contents *contents, struct encoding *encoding, const char *path,
                   struct error *error);
void encoding_clear(struct encoding *encoding);

/* Starts the numbers that VTK wants ahead of a field, and returns the bytes that they will take. Raw data has its size
 * there; compressed data has the number of blocks and the sizes of a full and of the last one, to which the caller adds
 * each block's compressed size. */
uint64_t volume_begin_table(const struct volume_contents *contents, struct field field, size_t block_cells,
                            GArray *table);
