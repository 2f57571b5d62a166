/* The envelope of a checkpoint: a stream of bytes in a versioned, checksummed file.
 *
 * After 8 magic bytes and the format number come blocks: a size, a CRC-32 of all the data so far, and the data. A block
 * of size 0 ends the file. Numbers are 32 bits, in the machine's byte order. A reader hands on nothing that it has not
 * checked. */
#pragma once

#include "solver/simulation/simulation.h"

enum { CHECKPOINT_FORMAT = 1 };

/* Writes or reads all the content through the stream. */
typedef bool container_content(void *context, const struct stream *stream, struct error *error);

/* The file is synced and then renamed into place, so a failure leaves the one before. */
bool container_write(const char *path, container_content *content, void *context, struct error *error);
/* A file that is damaged, or that holds more or less than `content` takes, is an ERROR_INPUT. */
bool container_read(const char *path, container_content *content, void *context, struct error *error);

static inline bool stream_transfer(const struct stream *stream, void *bytes, size_t size, struct error *error)
{
    return stream->transfer(stream->context, bytes, size, error);
}

/* An array with its length. Reading appends to it, and takes memory only for what the file really holds. */
bool stream_write_array(const struct stream *stream, GArray *array, struct error *error);
bool stream_read_array(const struct stream *stream, GArray *array, struct error *error);
