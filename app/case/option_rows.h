/* Short forms for the rows of the tables of keys. */
#pragma once

#define KEY(section, member, kind)                                                                                     \
    .key = #member, .type = OPTION_##kind, .offset = offsetof(struct section##_settings, member)
#define VECTOR(section, member) KEY(section, member, NUMBERS), .counts = COUNT_AXES
#define VELOCITY(section) KEY(section, velocity, FORMULAS), .unit = "m/s", .counts = COUNT_AXES
#define BIT(variant) (1U << (variant))
