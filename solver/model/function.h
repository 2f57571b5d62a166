/* A number that may depend on position or time, without the solver knowing how. */
#pragma once

#include <stdbool.h>

/* All zeros is the constant 0. Calls come from one thread at a time. */
struct function {
    double (*call)(void *context, const double at[3]); /* NULL: the value is `constant` */
    void *context;
    double constant;
};

static inline bool function_is_zero(const struct function *function)
{
    return !function->call && function->constant == 0;
}

static inline double function_at(const struct function *function, const double at[3])
{
    return function->call ? function->call(function->context, at) : function->constant;
}
