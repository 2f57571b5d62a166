/* A small copy of a final image whose colours are not yet chosen. It waits beside the image for a contact sheet. */
#pragma once

#include "app/output/snapshot.h"

struct tile_header {
    int width, height;
    struct coloring coloring;
    struct spread spread;
};

struct tile {
    struct tile_header header;
    float *values;   /* a value a pixel, from the bottom row up */
    uint32_t *cover; /* streamlines, bodies and shading */
};

/* With no folder, only the name; g_free it. */
char *tile_path(const char *folder, const char *image);
bool tile_save(const struct snapshot *snapshot, const struct scene *scene, const char *path, struct error *error);
/* False if there is no sound tile at the path. Without `pixels` only the header is read, and nothing needs freeing. */
bool tile_load(struct tile *tile, const char *path, bool pixels);
void tile_free(struct tile *tile);
