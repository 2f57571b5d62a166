/* Failures travel up as values: a function that can fail returns false and fills one of these. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The values are the program's exit statuses. */
enum error_kind { ERROR_NONE, ERROR_DIVERGED, ERROR_INPUT, ERROR_DEVICE, ERROR_WRITE };

struct error {
    enum error_kind kind;
    char message[2048];
};

/* Both return false, so that a caller can return their result. */
bool error_set(struct error *error, enum error_kind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Puts "context: " in front of the message. */
bool error_context(struct error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);
