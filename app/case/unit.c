/* UDUNITS-2 knows the units and their algebra. */
#include "app/case/unit.h"

#include "app/case/text.h"

#include <math.h>
#include <string.h>
#include <udunits2.h>

/* What it lacks, or reads otherwise: to it, mph is a milliphot, pa a picoare, and mK in W/mK a millikelvin. */
static const char *const symbols[][2] = {
    {"P", "poise"},        {"cP", "centipoise"}, {"cp", "centipoise"}, {"Pas", "Pa.s"},      {"mPas", "mPa.s"},
    {"pa", "Pa"},          {"kpa", "kPa"},       {"dyn", "dyne"},      {"deg", "degree"},    {"mph", "mile/h"},
    {"kph", "km/h"},       {"kn", "knot"},       {"D", "darcy"},       {"mD", "millidarcy"}, {"lpm", "L/min"},
    {"gpm", "gallon/min"}, {"cfm", "ft3/min"},   {"mK", "m.K"},        {"kgK", "kg.K"},      {"RPM", "rpm"},
};

static const char *const dimensions[][2] = {
    {"1", "a pure number"},
    {"deg", "an angle"},
    {"m", "a length"},
    {"m2", "an area"},
    {"m3", "a volume"},
    {"s", "a time"},
    {"1/s", "a frequency"},
    {"rad/s", "an angular velocity"},
    {"kg", "a mass"},
    {"K", "a temperature"},
    {"m/s", "a speed"},
    {"m/s2", "an acceleration"},
    {"m2/s", "an area per time"},
    {"m3/s", "a flow rate"},
    {"kg/s", "a mass flow rate"},
    {"kg/m3", "a density"},
    {"Pa", "a pressure"},
    {"Pa s", "a dynamic viscosity"},
    {"N", "a force"},
    {"W", "a power"},
    {"W/m2", "a heat flux"},
    {"W/(m K)", "a conductivity"},
    {"J/(kg K)", "a specific heat"},
    {"Pa s/m3", "a pressure per flow rate"},
};

static void *load_system(G_GNUC_UNUSED void *unused)
{
    ut_set_error_message_handler(ut_ignore);
    ut_system *system = ut_read_xml(NULL);
    for (size_t i = 0; system && i < G_N_ELEMENTS(symbols); i++) {
        ut_unit *unit = ut_parse(system, symbols[i][1], UT_ASCII);
        ut_map_symbol_to_unit(symbols[i][0], UT_ASCII, unit);
        ut_free(unit);
    }
    return system;
}

/* Its database takes 5 ms to read, which a case without units is spared. It does not change afterwards. */
static const ut_system *the_system(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, load_system, NULL);
}

/* The library would take the rest of a formula, as in "mm/2" or "m+1", for a part of the unit. */
static bool has_only_exponents(const char *text)
{
    for (const char *at = text + (g_str_has_prefix(text, "1/") || g_str_equal(text, "1")); *at; at++)
        if (strchr("+@", *at) || (g_ascii_isdigit(*at) && (at == text || strchr(" /*.(", at[-1]))))
            return false;
    /* Nor are these a tonne and a number here. */
    return !g_regex_match_simple("[*/ ](t|pi)\\b", text, 0, 0);
}

/* A definition reads as "0.001 m3.s-1", or as "K @ 273.15". */
static bool describe(const ut_unit *parsed, struct unit *unit)
{
    char definition[128];
    int length = ut_format(parsed, definition, sizeof definition, UT_ASCII | UT_DEFINITION);
    if (length < 0 || length >= (int)sizeof definition)
        return false;
    definition[strcspn(definition, "@")] = 0;
    const char *space = strrchr(g_strchomp(definition), ' ');
    g_strlcpy(unit->base, space ? space + 1 : definition, sizeof unit->base);
    ut_unit *base = ut_parse(the_system(), g_str_equal(unit->base, "rad") ? "degree" : unit->base, UT_ASCII);
    cv_converter *converter = base ? ut_get_converter((ut_unit *)parsed, base) : NULL;
    if (converter) {
        unit->offset = cv_convert_double(converter, 0);
        unit->scale = unit_tidy((cv_convert_double(converter, 0x1p20) - unit->offset) / 0x1p20);
    }
    cv_free(converter);
    ut_free(base);
    /* Amperes and candelas come only from a misreading, as of C for a coulomb. */
    return isnormal(unit->scale) && !strpbrk(unit->base, "Ac(");
}

bool unit_parse(const char *text, struct unit *unit, struct error *error)
{
    *unit = (struct unit){0};
    if (!the_system())
        return error_set(error, ERROR_INPUT, "cannot read the database of units; install libudunits2-data");
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, "−", "-", 0);
    g_string_replace(plain, "⁻¹", "-1", 0);
    g_string_replace(plain, "° ", "°", 0);
    g_string_replace(plain, "º", "°", 0);
    bool fits = g_strlcpy(unit->text, text, sizeof unit->text) < sizeof unit->text;
    ut_unit *parsed = fits && has_only_exponents(plain->str) ? ut_parse(the_system(), plain->str, UT_UTF8) : NULL;
    bool ok = parsed && describe(parsed, unit);
    ut_free(parsed);
    if (ok)
        return true;
    *unit = (struct unit){0};
    const char *advice = g_str_equal(text, "C") || g_str_equal(text, "F") ? "write degC or degF"
                         : strpbrk(text, "+?<>") || !has_only_exponents(text) || strstr(text, " - ")
                             ? "within a formula, put a number and its unit in brackets, as in L + (2 mm)"
                             : "write one as in mm, m/s, uL/min or Pa s, and mind its letter case";
    return error_set(error, ERROR_INPUT, "\"%s\" is not a known unit; %s", text_excerpt(text).text, advice);
}

bool unit_measures(const struct unit *unit, const char *other)
{
    struct unit known;
    struct error unknown;
    return *unit->base && unit_parse(other, &known, &unknown) && g_str_equal(unit->base, known.base);
}

const char *unit_dimension(const struct unit *unit)
{
    for (size_t i = 0; i < G_N_ELEMENTS(dimensions); i++)
        if (unit_measures(unit, dimensions[i][0]))
            return dimensions[i][1];
    return unit->base;
}

bool unit_implies_si(const struct unit *unit)
{
    return *unit->base && !g_str_equal(unit->base, "1") && !g_str_equal(unit->base, "rad");
}

double unit_tidy(double converted)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.15g", converted), NULL);
}
