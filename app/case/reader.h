/* INI text to headings and keys, with line numbers. */
#pragma once

#include "solver/base/error.h"

struct reader_handler {
    bool (*heading)(void *context, const char *heading, int line, struct error *error);
    /* The value is trimmed and has no comment, but keeps its quotes. */
    bool (*key)(void *context, const char *key, const char *value, int line, struct error *error);
    void *context;
};

/* Stops at the first error, its own or a handler's, and puts "path:line" in front of it. */
bool reader_parse(const char *path, const char *text, size_t length, const struct reader_handler *handler,
                  struct error *error);
