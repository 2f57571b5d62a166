#include "app/case/scalar_options.h"

#include "app/case/option_rows.h"

const struct option scalar_options[] = {
    {KEY(scalar, diffusivity, NUMBER), .flags = FLOW | POSITIVE, .group = 1, .help = "its diffusivity in the fluid"},
    {KEY(scalar, schmidt, NUMBER), .flags = FLOW | POSITIVE, .group = 1, .help = "viscosity / diffusivity"},
    {KEY(scalar, decay, NUMBER), .flags = FLOW | NOT_NEGATIVE, .preset = "0",
     .help = "share that is lost per unit time"},
    {0},
};
