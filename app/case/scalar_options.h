/* The keys of [scalar.NAME]. */
#pragma once

#include "app/case/sections.h"

struct scalar_settings {
    struct heading heading;
    struct value diffusivity, schmidt, decay;
};

extern const struct option scalar_options[];
