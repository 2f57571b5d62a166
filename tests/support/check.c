#include "tests/support/check.h"

#include <math.h>
#include <string.h>

void check_near(double value, double expected, double tolerance, const char *what, const char *file, int line)
{
    if (fabs(value - expected) <= tolerance)
        return;
    print_error("%s is %.10g, not %.10g within %.3g\n", what, value, expected, tolerance);
    _fail(file, line);
}

void check_ok(bool ok, const struct error *error, const char *file, int line)
{
    if (ok)
        return;
    print_error("%s\n", error->message);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (strstr(text, part))
        return;
    print_error("\"%s\" does not contain \"%s\"\n", text, part);
    _fail(file, line);
}
