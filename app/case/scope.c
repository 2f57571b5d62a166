#include "app/case/scope.h"

const char *const formula_functions[] = {"sin",  "cos",   "tan",   "asin",   "acos",  "atan", "atan2", "sinh", "cosh",
                                         "tanh", "asinh", "acosh", "atanh",  "exp",   "log",  "ln",    "log2", "log10",
                                         "sqrt", "pow",   "hypot", "erf",    "abs",   "sign", "floor", "ceil", "round",
                                         "mod",  "min",   "max",   "random", "table", NULL};
