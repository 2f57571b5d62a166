/* muparser compiles and evaluates. We go through the words first, to put in the parameters and to name the cause of
 * the usual mistakes; its own messages are never fetched, as they pass through a buffer of fixed size. */
#include "app/case/formula.h"

#include "app/case/limits.h"
#include "app/case/text.h"

#include <math.h>
#include <muParserDLL.h>
#include <string.h>

const char *const formula_functions[] = {"sin",   "cos",   "tan",   "asin",  "acos",  "atan", "atan2",  "sinh",
                                         "cosh",  "tanh",  "asinh", "acosh", "atanh", "exp",  "log",    "ln",
                                         "log2",  "log10", "sqrt",  "pow",   "hypot", "erf",  "abs",    "sign",
                                         "floor", "ceil",  "round", "mod",   "min",   "max",  "random", NULL};

static const char *const variable_names[] = {"x", "y", "z", "t", NULL};
static const char *const unit_names[] = {"m",  "mm",  "cm",      "um",  "km", "in",    "ft",  "s",
                                         "ms", "sec", "seconds", "min", "kg", "pa",    "kpa", "bar",
                                         "k",  "deg", "degrees", "rad", "w",  "cells", "px",  NULL};

struct formula {
    muParserHandle_t parser; /* NULL for a constant */
    double at[3], constant;
    unsigned variables;
    GString *canonical;
    GString *source;   /* what muparser reads */
    GArray *constants; /* double: those that it names _0, _1 and so on */
    struct formula *copy;
};

/* The work of turning a user's text into muparser's. */
struct translation {
    struct formula *formula;
    GHashTable *parameters;
    unsigned allowed;
    size_t bytes_read;
    bool after_value;
    const char **culprit;
    struct error *error;
};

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

/* muparser keeps its own ^, so ours goes by another name, with the same precedence and binding to the right. */
#define POWER_MARK "#"
enum { POWER_PRECEDENCE = 7, BINDS_RIGHT = 1 };

static muParserHandle_t parser_new(struct formula *formula)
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
    for (guint i = 0; i < formula->constants->len; i++) {
        char name[16];
        g_snprintf(name, sizeof name, "_%u", i);
        mupDefineConst(parser, name, g_array_index(formula->constants, double, i));
    }
    mupSetExpr(parser, formula->source->str);
    return parser;
}

static size_t name_length(const char *text)
{
    const char *at = text;
    while (*at == '_' || g_unichar_isalpha(g_utf8_get_char(at)) || (at > text && g_ascii_isdigit(*at)))
        at = g_utf8_next_char(at);
    return at - text;
}

/* Of the decimal number, without a sign, that starts the text. */
static size_t number_length(const char *text)
{
    if (!g_ascii_isdigit(text[*text == '.']))
        return 0;
    if (g_ascii_strncasecmp(text, "0x", 2) == 0)
        return 1;
    char *end = NULL;
    g_ascii_strtod(text, &end);
    return end - text;
}

static void emit(struct translation *translation, const char *text, bool is_value)
{
    g_string_append(translation->formula->source, g_str_equal(text, "^") ? POWER_MARK : text);
    g_string_append(translation->formula->canonical, text);
    translation->after_value = is_value;
}

static void emit_constant(struct translation *translation, double value)
{
    g_string_append_printf(translation->formula->source, "_%u", translation->formula->constants->len);
    g_array_append_val(translation->formula->constants, value);
    g_string_append_printf(translation->formula->canonical, value < 0 ? "(%s)" : "%s", text_number(value).text);
    translation->after_value = true;
}

static bool refuse_name(struct translation *translation, const char *name)
{
    struct suggestion suggestion = {.word = name};
    suggestion_consider_all(&suggestion, variable_names);
    suggestion_consider(&suggestion, "pi");
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(translation->parameters, NULL);
    suggestion_consider_all(&suggestion, names);
    const char *advice = text_find(unit_names, name) >= 0
                             ? "; write numbers without a unit, or define it in [parameters]"
                             : "; define it in [parameters]";
    return error_set(translation->error, ERROR_INPUT, "unknown name \"%s\"%s", text_excerpt(name).text,
                     suggestion.best ? suggestion_text(&suggestion).text : advice);
}

static bool translate(struct translation *translation, const char *text);

static bool translate_parameter(struct translation *translation, const char *name)
{
    struct parameter *parameter = g_hash_table_lookup(translation->parameters, name);
    if (!parameter)
        return refuse_name(translation, name);
    if (parameter->compiling)
        return error_set(translation->error, ERROR_INPUT, "\"%s\" is defined in terms of itself", name);
    parameter->used = true;
    if (!parameter_compile(translation->parameters, name, translation->culprit, translation->error))
        return false;
    if (formula_is_constant(parameter->formula)) {
        emit_constant(translation, parameter->formula->constant);
        return true;
    }
    emit(translation, "(", false);
    if (!translate(translation, parameter->text))
        return false;
    emit(translation, ")", true);
    return true;
}

static bool translate_function(struct translation *translation, const char *name)
{
    int function = text_find(formula_functions, name);
    if (function >= 0) {
        emit(translation, formula_functions[function], false);
        return true;
    }
    if (g_hash_table_contains(translation->parameters, name) || text_find(variable_names, name) >= 0)
        return error_set(translation->error, ERROR_INPUT, "a * is missing after \"%s\"", name);
    struct suggestion suggestion = {.word = name};
    suggestion_consider_all(&suggestion, formula_functions);
    return error_set(translation->error, ERROR_INPUT, "unknown function \"%s\"%s", text_excerpt(name).text,
                     suggestion_text(&suggestion).text);
}

static bool is_pi(const char *name)
{
    return g_str_equal(name, "pi") || g_str_equal(name, "π");
}

static bool translate_name(struct translation *translation, const char *name, bool is_called)
{
    bool is_variable = g_strv_contains(variable_names, name);
    if (translation->after_value) {
        bool known = is_called || is_variable || is_pi(name) || g_hash_table_contains(translation->parameters, name);
        return error_set(
            translation->error, ERROR_INPUT,
            known ? "an operator such as * is missing before \"%s\""
                  : "\"%s\" after a number looks like a unit; write plain numbers, all in one system of units",
            text_excerpt(name).text);
    }
    if (is_called)
        return translate_function(translation, name);
    if (is_pi(name)) {
        emit_constant(translation, G_PI);
        return true;
    }
    if (!is_variable)
        return translate_parameter(translation, name);
    unsigned variable = 1U << text_find(variable_names, name);
    if (!(translation->allowed & variable))
        return error_set(translation->error, ERROR_INPUT, "this value cannot depend on %s%s", name,
                         variable == VARIABLE_T && translation->allowed ? "; a boundary's modulation can" : "");
    translation->formula->variables |= variable;
    emit(translation, name, true);
    return true;
}

static bool translate_number(struct translation *translation, const char *at, size_t length)
{
    g_autofree char *digits = g_strndup(at, length);
    double number = g_ascii_strtod(digits, NULL);
    if (translation->after_value)
        return error_set(translation->error, ERROR_INPUT,
                         "an operator or a comma is missing before \"%s\"; write numbers as in 1000.5",
                         text_excerpt(digits).text);
    if (!isfinite(number))
        return error_set(translation->error, ERROR_INPUT, "%s is too large", text_excerpt(digits).text);
    g_string_append(translation->formula->source, digits);
    g_string_append(translation->formula->canonical, text_number(number).text);
    translation->after_value = true;
    return true;
}

/* The length of the operator or bracket at `at`, or 0 after an error. */
static size_t translate_mark(struct translation *translation, const char *at)
{
    static const char *const marks[][2] = {
        {"**", "^"},  {"−", "-"},   {"–", "-"}, {"×", "*"}, {"<=", "<="}, {">=", ">="}, {"==", "=="}, {"!=", "!="},
        {"&&", "&&"}, {"||", "||"}, {"+", "+"}, {"-", "-"}, {"*", "*"},   {"/", "/"},   {"^", "^"},   {"<", "<"},
        {">", ">"},   {"?", "?"},   {":", ":"}, {",", ","}, {"(", "("},   {")", ")"}};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (strncmp(at, marks[i][0], strlen(marks[i][0])) == 0) {
            emit(translation, marks[i][1], *at == ')');
            return strlen(marks[i][0]);
        }
    const char *advice = *at == '='                 ? "; compare with =="
                         : *at == ';'               ? "; put commas between numbers, and a space before a comment"
                         : *at == '#'               ? "; put a space before a comment"
                         : translation->after_value ? "; write plain numbers, with no unit or separator"
                                                    : "";
    error_set(translation->error, ERROR_INPUT, "unexpected \"%.*s\" (U+%04X)%s", (int)(g_utf8_next_char(at) - at), at,
              g_utf8_get_char(at), advice);
    return 0;
}

static bool translate(struct translation *translation, const char *text)
{
    translation->bytes_read += strlen(text);
    if (translation->bytes_read > LIMIT_FORMULA_BYTES)
        return error_set(translation->error, ERROR_INPUT, "a formula may have %d bytes at most", LIMIT_FORMULA_BYTES);
    size_t length = 0;
    for (const char *at = text; *(at += strspn(at, " \t")); at += length) {
        bool ok = false;
        if ((length = number_length(at))) {
            ok = translate_number(translation, at, length);
        } else if ((length = name_length(at))) {
            g_autofree char *name = g_strndup(at, length);
            ok = translate_name(translation, name, at[length + strspn(at + length, " \t")] == '(');
        } else {
            ok = (length = translate_mark(translation, at)) > 0;
        }
        if (!ok)
            return false;
    }
    return true;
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

static bool finish(struct formula *formula, const char *text, struct error *error)
{
    int count = 0;
    formula->parser = parser_new(formula);
    const double *results = mupEvalMulti(formula->parser, &count);
    if (mupError(formula->parser) || count != 1)
        return error_set(error, ERROR_INPUT, "cannot read \"%s\": %s", text_excerpt(text).text,
                         count > 1 ? "it has a decimal comma, or several values in place of one"
                                   : syntax_fault(mupGetErrorCode(formula->parser)));
    if (formula->variables)
        return true;
    formula->constant = results[0];
    g_clear_pointer(&formula->parser, mupRelease);
    g_string_assign(formula->canonical, text_number(formula->constant).text);
    return isfinite(formula->constant) ||
           error_set(error, ERROR_INPUT, "\"%s\" is not a finite number", text_excerpt(text).text);
}

static struct formula *compile(const char *text, GHashTable *parameters, unsigned variables, const char **culprit,
                               struct error *error)
{
    struct formula *formula = g_new0(struct formula, 1);
    formula->canonical = g_string_new(NULL);
    formula->source = g_string_new(NULL);
    formula->constants = g_array_new(false, false, sizeof(double));
    struct translation translation = {formula, parameters, variables, .culprit = culprit, .error = error};
    if (translate(&translation, text) && finish(formula, text, error))
        return formula;
    formula_free(formula);
    return NULL;
}

struct formula *formula_compile(const char *text, GHashTable *parameters, unsigned variables, struct error *error)
{
    const char *culprit = NULL;
    return compile(text, parameters, variables, &culprit, error);
}

bool formula_number(const char *text, GHashTable *parameters, double *number, struct error *error)
{
    /* Most values are plain numbers, which need no parser. */
    const char *digits = text + (*text == '-');
    if (*digits && !digits[number_length(digits)] && isfinite(*number = g_ascii_strtod(text, NULL)))
        return true;
    struct formula *formula = formula_compile(text, parameters, 0, error);
    if (!formula)
        return false;
    *number = formula->constant;
    formula_free(formula);
    return true;
}

struct formula *formula_copy(struct formula *formula)
{
    struct formula *copy = g_memdup2(formula, sizeof *formula);
    copy->canonical = g_string_new(formula->canonical->str);
    copy->source = g_string_new(formula->source->str);
    g_array_ref(copy->constants);
    if (formula->parser) {
        copy->parser = parser_new(copy);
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
    formula_free(formula->copy);
    g_free(formula);
}

bool formula_is_constant(const struct formula *formula)
{
    return !formula->parser;
}

bool formula_uses_axis(const struct formula *formula, int axis)
{
    return formula->variables & (unsigned)VARIABLE_X << axis;
}

double formula_at(struct formula *formula, const double at[3])
{
    if (!formula->parser)
        return formula->constant;
    memcpy(formula->at, at, sizeof formula->at);
    return mupEval(formula->parser);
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
    if (g_strv_contains(variable_names, name) || is_pi(name))
        return error_set(error, ERROR_INPUT, "\"%s\" is reserved, as are all of x, y, z, t and pi", name);
    if (!*name || name[name_length(name)] || strlen(name) > LIMIT_NAME_BYTES)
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
    parameter->formula = compile(parameter->text, parameters, VARIABLES_OF_POSITION | VARIABLE_T, culprit, error);
    parameter->compiling = false;
    if (!parameter->formula && !*culprit)
        *culprit = key;
    return parameter->formula != NULL;
}
