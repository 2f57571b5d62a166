/* The envelope of a checkpoint: a stream of bytes in a versioned, checksummed file.
 *
 * After 8 magic bytes and the format number come blocks: a size, a CRC-32 of all the data so far, and the data. All but
 * the last hold a megabyte, and a block of size 0 ends the file. Numbers are 32 bits, in the machine's byte order. So
 * each byte has a known place and each block can be checked by itself, and ranks can write and read side by side. A
 * reader hands on nothing that it has not checked. */
#pragma once

#include "solver/simulation/simulation.h"

enum { CHECKPOINT_FORMAT = 3 };

/* Writes or reads content through the stream, and leaves the stream's place at the end of it all. The ranks together
 * write each byte once, and fail together. */
typedef bool container_content(void *context, struct stream *stream, struct error *error);

/* The file is synced and then renamed into place, so a failure leaves the one before.  */
bool container_write(const char *path, const struct ranks *ranks, container_content *content, void *context,
                     struct error *error);
/* A file that is damaged, or that holds more or less than `content` takes, is an ERROR_INPUT. */
bool container_read(const char *path, const struct ranks *ranks, container_content *content, void *context,
                    struct error *error);

/* An array with its length. Reading appends to it, and takes memory only for what the file really holds. */
bool stream_write_array(struct stream *stream, GArray *array, struct error *error);
bool stream_read_array(struct stream *stream, GArray *array, struct error *error);
