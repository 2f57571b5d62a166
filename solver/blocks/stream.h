/* Bytes on their way to or from a checkpoint. */
#pragma once

#include "solver/base/error.h"

#include <stdint.h>

/* `transfer` writes or reads exactly `size` bytes at a place. */
struct stream {
    bool (*transfer)(void *context, uint64_t at, void *bytes, size_t size, struct error *error);
    void *context;
    uint64_t at;     /* where it goes on */
    unsigned format; /* of the checkpoint that is read; 1 needs converting */
    bool follows;    /* another rank writes what all ranks have */
};

/* For what all ranks have, or need. */
static inline bool stream_transfer(struct stream *stream, void *bytes, size_t size, struct error *error)
{
    stream->at += size;
    return stream->follows || stream->transfer(stream->context, stream->at - size, bytes, size, error);
}
