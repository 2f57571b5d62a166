#include "app/case/scalar_options.h"

#include "app/case/option_rows.h"

const struct option scalar_options[] = {
    {KEY(scalar, diffusivity, NUMBER), .unit = "m2/s", .flags = FLOW | POSITIVE, .group = 1,
     .help = "its diffusivity in the fluid"},
    {KEY(scalar, schmidt, NUMBER), .flags = FLOW | POSITIVE, .group = 1, .help = "viscosity / diffusivity"},
    {KEY(scalar, decay, NUMBER), .unit = "1/s", .flags = FLOW | NOT_NEGATIVE, .preset = "0",
     .help = "share that is lost per unit time"},
    {KEY(scalar, source, FORMULA), .unit = ANY_UNIT, .flags = FLOW, .preset = "0",
     .help = "what the fluid gains per unit time"},
    {0},
};

const struct option *scalar_key_option(enum section_id section, const char *key, const char *const *scalars)
{
    static const struct option options[] = {
        {"NAME", OPTION_FORMULA, .unit = ANY_UNIT, .flags = FLOW},
        {"NAME" SCALAR_FLUX_SUFFIX, OPTION_FORMULA, .unit = ANY_UNIT, .flags = FLOW}};
    bool is_surface = section == SECTION_BOUNDARY || section == SECTION_BODY;
    for (; scalars && *scalars && (is_surface || section == SECTION_INITIAL); scalars++) {
        g_autofree char *flux = g_strconcat(*scalars, SCALAR_FLUX_SUFFIX, NULL);
        if (g_ascii_strcasecmp(key, *scalars) == 0)
            return &options[0];
        if (is_surface && g_ascii_strcasecmp(key, flux) == 0)
            return &options[1];
    }
    return NULL;
}
