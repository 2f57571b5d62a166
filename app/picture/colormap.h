/* Colour maps, by their index in colormap_names. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum colormap {
    COLORMAP_AUTO,
    COLORMAP_VIRIDIS,
    COLORMAP_INFERNO,
    COLORMAP_MAGMA,
    COLORMAP_PLASMA,
    COLORMAP_CIVIDIS,
    COLORMAP_TURBO,
    COLORMAP_COOLWARM,
    COLORMAP_BLUERED,
    COLORMAP_GRAY,
    COLORMAP_GREY,
    COLORMAP_COUNT
};

/* Ends in NULL. */
extern const char *const colormap_names[];

enum { COLORMAP_LEVELS = 256 };

/* Colours as 0xRRGGBB, from the low end to the high. */
void colormap_fill(enum colormap map, uint32_t colors[COLORMAP_LEVELS]);
/* Whether the map has a neutral middle, which belongs at zero. */
bool colormap_diverges(enum colormap map);
