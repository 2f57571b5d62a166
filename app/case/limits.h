/* The most that a case may hold. Anything past these is refused before work starts. */
#pragma once

#include <stdint.h>

enum {
    LIMIT_FILE_BYTES = 1 << 20,
    LIMIT_SECTIONS = 4096,
    LIMIT_SECTION_KEYS = 1000,
    LIMIT_NAME_BYTES = 40, /* inih keeps 49 bytes of a heading, and "boundary." takes 9 */
    LIMIT_FORMULA_BYTES = 16000,
    LIMIT_AXIS_CELLS = 1 << 20,
    LIMIT_IMAGE_WIDTH = 16384,
    LIMIT_BLOCKS = 4096,
    LIMIT_LINE_POINTS = 1 << 20,
    LIMIT_SCALARS = 100,
    LIMIT_FRAMES = 999999,
    LIMIT_SWEEP_KEYS = 64,
    LIMIT_SWEEP_POINTS = 100000,
};

#define LIMIT_CELLS ((int64_t)1 << 36)
#define LIMIT_STEPS ((int64_t)1000 * 1000 * 1000 * 1000)
