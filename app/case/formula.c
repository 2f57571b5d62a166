/* muparser compiles and evaluates. Its own messages are never fetched, as they pass through a buffer of fixed size. */
#include "app/case/formula.h"

#include "app/case/limits.h"
#include "app/case/lookup.h"
#include "app/case/text.h"
#include "app/case/translation.h"
#include "app/case/words.h"

#include <math.h>
#include <muParserDLL.h>
#include <string.h>

static uint64_t mix(uint64_t state, double number)
{
    uint64_t bits = 0;
    number += 0.0; /* makes -0 and 0 the same seed */
    memcpy(&bits, &number, sizeof bits);
    /* SplitMix64's finaliser */
    state = (state ^ bits) + 0x9E3779B97F4A7C15;
    state = (state ^ state >> 30) * 0xBF58476D1CE4E5B9;
    state = (state ^ state >> 27) * 0x94D049BB133111EB;
    return state ^ state >> 31;
}

static double uniform(double seed, double index)
{
    return ldexp((double)(mix(mix(0, seed), index) >> 11), -53);
}

/* With the divisor's sign, so that a pattern repeats through zero. */
static double modulo(double value, double divisor)
{
    return value - divisor * floor(value / divisor);
}

/* A body's formula is evaluated many times for each cell, and calling pow for squares would take half of that time. */
static double power(double base, double exponent)
{
    return exponent == 2 ? base * base : pow(base, exponent);
}

static double interpolate(void *tables, double index, double x)
{
    return lookup_at(((GPtrArray *)tables)->pdata[(guint)index], x);
}

enum { POWER_PRECEDENCE = 7, BINDS_RIGHT = 1 };

/* `warming` is added to each temperature that was given in degC. */
static muParserHandle_t parser_new(struct formula *formula, double warming)
{
    muParserHandle_t parser = mupCreate(muBASETYPE_FLOAT);
    for (int v = 0; variable_names[v]; v++)
        mupDefineVar(parser, variable_names[v], &formula->at[v % 3]);
    mupDefineFun1(parser, "erf", erf, true);
    mupDefineFun1(parser, "floor", floor, true);
    mupDefineFun1(parser, "ceil", ceil, true);
    mupDefineFun1(parser, "round", round, true);
    mupDefineOprt(parser, POWER_MARK, power, POWER_PRECEDENCE, BINDS_RIGHT, true);
    mupDefineFun2(parser, "pow", power, true);
    mupDefineFun2(parser, "hypot", hypot, true);
    mupDefineFun2(parser, "mod", modulo, true);
    mupDefineFun2(parser, "random", uniform, true);
    mupDefineFunUserData2(parser, "table", interpolate, formula->tables, true);
    for (guint i = 0; i < formula->constants->len; i++) {
        char name[16];
        g_snprintf(name, sizeof name, "_%u", i);
        struct constant constant = g_array_index(formula->constants, struct constant, i);
        mupDefineConst(parser, name, constant.value + warming * constant.celsius);
    }
    for (int i = 0; formula->inputs && formula->inputs->names[i]; i++) {
        char name[16];
        g_snprintf(name, sizeof name, "_in%d", i);
        if (formula->inputs->used[i])
            mupDefineVar(parser, name, &formula->inputs->values[i]);
    }
    mupSetExpr(parser, formula->source->str);
    return parser;
}

/* The numbers are those of muparser's EErrorCodes, which its C header lacks. */
static const char *syntax_fault(int code)
{
    switch (code) {
    case 0:
        return "an operator is out of place";
    case 2:
    case 25:
        return "a value is missing at the end";
    case 3:
    case 4:
        return "a comma is out of place";
    case 7:
        return "a bracket is out of place, or a * is missing before one";
    case 11:
        return "a closing bracket is missing";
    case 14:
        return "a function has too many arguments";
    case 15:
        return "a function has too few arguments";
    case 32:
    case 33:
    case 34:
        return "a choice is written as condition ? a : b";
    case 37:
        return "it is too long";
    default:
        return "it is not a formula";
    }
}

/* Sums and differences of temperatures show by how the value follows them. */
static void weigh_celsius(struct formula *formula)
{
    double before = mupEval(formula->parser);
    muParserHandle_t warmer = parser_new(formula, 1);
    double weight = round((mupEval(warmer) - before) * 1e6) / 1e6;
    formula->units.celsius = isfinite(weight) ? weight : 1;
    mupRelease(warmer);
}

static bool finish(struct formula *formula, const char *text, struct error *error)
{
    int count = 0;
    formula->parser = parser_new(formula, formula->inputs && formula->inputs->celsius ? -CELSIUS_ZERO : 0);
    const double *results = mupEvalMulti(formula->parser, &count);
    if (mupError(formula->parser) || count != 1)
        return error_set(error, ERROR_INPUT, "cannot read \"%s\": %s", text_excerpt(text).text,
                         count > 1 ? "it has a decimal comma, or several values in place of one"
                                   : syntax_fault(mupGetErrorCode(formula->parser)));
    formula->constant = *formula->units.unit.base ? unit_tidy(results[0]) : results[0];
    if (formula->units.has_celsius)
        weigh_celsius(formula);
    if (formula->variables)
        return true;
    g_clear_pointer(&formula->parser, mupRelease);
    g_string_assign(formula->canonical, text_number(formula->constant).text);
    return isfinite(formula->constant) ||
           error_set(error, ERROR_INPUT, "\"%s\" is not a finite number", text_excerpt(text).text);
}

static struct formula *formula_new(const char *canonical)
{
    struct formula *formula = g_new0(struct formula, 1);
    formula->canonical = g_string_new(canonical);
    formula->source = g_string_new(NULL);
    formula->constants = g_array_new(false, false, sizeof(struct constant));
    formula->tables = g_ptr_array_new_with_free_func((GDestroyNotify)lookup_free);
    formula->scale = 1;
    return formula;
}

struct formula *formula_of_function(struct function function, const char *name)
{
    struct formula *formula = formula_new(name);
    formula->function = function;
    formula->variables = VARIABLES_OF_POSITION;
    return formula;
}

static struct formula *compile(const char *text, GHashTable *parameters, unsigned variables,
                               const struct formula_inputs *inputs, const char **culprit, struct error *error)
{
    struct formula *formula = formula_new(NULL);
    formula->inputs = inputs;
    struct translation translation = {
        formula, parameters, variables, .compile_parameter = parameter_compile, .culprit = culprit, .error = error};
    if (translation_run(&translation, text) && finish(formula, text, error))
        return formula;
    formula_free(formula);
    return NULL;
}

struct formula *formula_compile(const char *text, GHashTable *parameters, unsigned variables, struct error *error)
{
    const char *culprit = NULL;
    return compile(text, parameters, variables, NULL, &culprit, error);
}

struct formula *formula_compile_inputs(const char *text, GHashTable *parameters, const struct formula_inputs *inputs,
                                       struct error *error)
{
    const char *culprit = NULL;
    return compile(text, parameters, 0, inputs, &culprit, error);
}

bool formula_number(const char *text, GHashTable *parameters, double *number, struct formula_units *units,
                    struct error *error)
{
    *units = (struct formula_units){0};
    /* Most values are plain numbers, which need no parser. */
    const char *digits = text + (*text == '-');
    if (*digits && !digits[word_number_length(digits)] && isfinite(*number = g_ascii_strtod(text, NULL)))
        return true;
    struct formula *formula = formula_compile(text, parameters, 0, error);
    if (!formula)
        return false;
    *number = formula->constant;
    *units = formula->units;
    formula_free(formula);
    return true;
}

char *formula_with_unit(const char *item, const char *unit, GHashTable *parameters, struct error *error)
{
    if (!unit || words_find_unit(item, parameters))
        return g_strdup(item);
    struct error no_formula;
    struct formula *formula = formula_compile(item, parameters, VARIABLES_OF_POSITION | VARIABLE_T, &no_formula);
    bool has_units = formula && formula->units.si, varies = formula && formula->variables;
    formula_free(formula);
    struct unit shared;
    if (has_units && words_last_term(item))
        return g_strjoin(" ", item, unit, NULL);
    if (!unit_parse(unit, &shared, error))
        return NULL;
    if (has_units && varies && shared.scale != 1) {
        error_set(error, ERROR_INPUT,
                  "\"%s\" has units of its own, so it is unclear whether %s applies to it; give it a unit too, or drop "
                  "the last",
                  text_excerpt(item).text, unit);
        return NULL;
    }
    return has_units ? g_strdup(item) : g_strdup_printf(words_last_term(item) ? "(%s) %s" : "%s %s", item, unit);
}

const struct formula_units *formula_units(const struct formula *formula)
{
    return &formula->units;
}

void formula_rescale(struct formula *formula, double scale, double offset)
{
    formula->constant = scale * formula->constant + offset;
    formula->scale *= scale;
    formula->offset = scale * formula->offset + offset;
}

struct formula *formula_copy(struct formula *formula)
{
    struct formula *copy = g_memdup2(formula, sizeof *formula);
    copy->canonical = g_string_new(formula->canonical->str);
    copy->source = g_string_new(formula->source->str);
    g_array_ref(copy->constants);
    g_ptr_array_ref(copy->tables);
    if (formula->parser) {
        copy->parser = parser_new(copy, 0);
        /* The first evaluation parses, with a locale that all parsers share. */
        mupEval(copy->parser);
    }
    return formula->copy = copy;
}

void formula_free(struct formula *formula)
{
    if (!formula)
        return;
    g_clear_pointer(&formula->parser, mupRelease);
    g_string_free(formula->canonical, TRUE);
    g_string_free(formula->source, TRUE);
    g_array_unref(formula->constants);
    g_ptr_array_unref(formula->tables);
    formula_free(formula->copy);
    g_free(formula);
}

bool formula_is_constant(const struct formula *formula)
{
    return !formula->parser && !formula->function.call;
}

bool formula_uses_axis(const struct formula *formula, int axis)
{
    return formula->variables & (unsigned)VARIABLE_X << axis;
}

double formula_at(struct formula *formula, const double at[3])
{
    if (formula->function.call)
        return formula->scale * function_at(&formula->function, at) + formula->offset;
    if (!formula->parser)
        return formula->constant;
    memcpy(formula->at, at, sizeof formula->at);
    return formula->scale * mupEval(formula->parser) + formula->offset;
}

const char *formula_canonical(const struct formula *formula)
{
    return formula->canonical->str;
}

static void parameter_free(void *parameter)
{
    formula_free(((struct parameter *)parameter)->formula);
    g_free(((struct parameter *)parameter)->text);
    g_free(parameter);
}

GHashTable *parameters_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, parameter_free);
}

void parameters_add(GHashTable *parameters, const char *name, const char *text)
{
    struct parameter *parameter = g_new0(struct parameter, 1);
    parameter->text = text_unquoted(text);
    g_hash_table_insert(parameters, g_strdup(name), parameter);
}

bool parameter_check_name(const char *name, struct error *error)
{
    if (g_strv_contains(variable_names, name) || word_is_pi(name))
        return error_set(error, ERROR_INPUT, "\"%s\" is reserved, as are all of x, y, z, t and pi", name);
    if (!*name || name[word_name_length(name)] || strlen(name) > LIMIT_NAME_BYTES)
        return error_set(error, ERROR_INPUT,
                         "\"%s\" cannot name a parameter: use up to %d letters, digits and _, starting with a letter",
                         text_excerpt(name).text, LIMIT_NAME_BYTES);
    return true;
}

bool parameter_compile(GHashTable *parameters, const char *name, const char **culprit, struct error *error)
{
    void *key = NULL, *found = NULL;
    g_hash_table_lookup_extended(parameters, name, &key, &found);
    struct parameter *parameter = found;
    if (parameter->formula)
        return true;
    parameter->compiling = true;
    parameter->formula = compile(parameter->text, parameters, VARIABLES_OF_POSITION | VARIABLE_T, NULL, culprit, error);
    parameter->compiling = false;
    if (!parameter->formula && !*culprit)
        *culprit = key;
    return parameter->formula != NULL;
}
