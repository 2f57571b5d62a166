/* What the names in a formula may stand for, and the units that they bring into it. */
#pragma once

#include "app/case/unit.h"
#include "solver/model/function.h"

/* The functions that a formula may call; ends in NULL. */
extern const char *const formula_functions[];

struct formula;

enum variable { VARIABLE_X = 1, VARIABLE_Y = 2, VARIABLE_Z = 4, VARIABLE_T = 8, VARIABLE_INPUT = 16, VARIABLE_V = 32 };
enum { VARIABLES_OF_POSITION = VARIABLE_X | VARIABLE_Y | VARIABLE_Z };

/* A formula's value is in SI, with temperatures in kelvins. */
struct formula_units {
    struct unit unit; /* that it ends in, or that of the one parameter or table that it is */
    bool si;          /* something in it has a unit, which puts the case in SI */
    bool has_celsius;
    double celsius; /* how many temperatures in degC or degF it adds up: 1 for one of them, 0 for a difference */
};

struct parameter {
    char *text;
    struct formula *formula; /* NULL until it is first needed */
    bool compiling, used;
};

/* Numbers that change after a formula is compiled. Their names may hold dots and hyphens, and end in NULL. */
struct formula_inputs {
    const char *const *names;
    double *values; /* they must outlast the formula */
    bool *used;     /* set for those that it names */
    bool celsius;   /* their temperatures are in degC, so the formula's own stay so too */
};
