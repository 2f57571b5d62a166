/* cmocka, the headers it needs first, and the assertions it lacks. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "solver/base/error.h"

/* Fails on NaN too. */
#define assert_near(value, expected, tolerance) check_near(value, expected, tolerance, #value, __FILE__, __LINE__)
/* For a call that fills `error`. */
#define assert_ok(call, error) check_ok(call, &(error), __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

void check_near(double value, double expected, double tolerance, const char *what, const char *file, int line);
void check_ok(bool ok, const struct error *error, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);
