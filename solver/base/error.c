#include "solver/base/error.h"

bool error_set(struct error *error, enum error_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    error->kind = kind;
    g_strlcpy(error->message, message, sizeof error->message);
    g_free(message);
    return false;
}

bool error_context(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *context = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    error_set(error, error->kind, "%s: %s", context, error->message);
    g_free(context);
    return false;
}
