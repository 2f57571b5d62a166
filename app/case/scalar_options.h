/* The keys of [scalar.NAME], and those that a scalar's name makes in other sections. */
#pragma once

#include "app/case/sections.h"

struct scalar_settings {
    struct heading heading;
    struct value diffusivity, schmidt, decay, source;
};

extern const struct option scalar_options[];

#define SCALAR_FLUX_SUFFIX "_flux"

/* What `NAME` or `NAME_flux` takes in a section, if the key is one of those for one of these scalars; else NULL. */
const struct option *scalar_key_option(enum section_id section, const char *key, const char *const *scalars);
