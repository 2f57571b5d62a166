/* A scene at one step: what was read from the device, before any colour is chosen. */
#pragma once

#include "app/output/outputs.h"
#include "app/output/scene.h"

/* One block of snapshot_bytes with no pointers, so that it can wait in a file. Values are in the user's units, less the
 * offset of the scene's coloring. */
struct snapshot {
    int64_t step;
    double level; /* of a 3D view's isosurface */
    struct spread spread;
    float values[]; /* the scene's grid; then two velocities for streamlines; then any cover of its own */
};

size_t snapshot_bytes(const struct scene *scene);
/* Where `level` is NaN, a 3D view chooses its own. Free the snapshot with g_free. */
bool snapshot_take(struct snapshot **snapshot, const struct scene *scene, const struct problem *bodies,
                   const struct output_context *context, int64_t step, double level, struct error *error);

struct raster snapshot_raster(const struct snapshot *snapshot, const struct scene *scene);
/* Whether there is a flow to draw streamlines of. */
bool snapshot_flow(const struct snapshot *snapshot, const struct scene *scene, struct flow *flow);
/* What lies over the colours, or NULL. */
const uint32_t *snapshot_cover(const struct snapshot *snapshot, const struct scene *scene);

/* Draws the picture. The file notes its range and its level. */
bool snapshot_save(const struct snapshot *snapshot, const struct scene *scene, struct range range, const char *path,
                   enum file_durability durability, struct error *error);
/* These read the notes back, and give NaN where there are none. */
struct range snapshot_saved_range(const char *path);
double snapshot_saved_level(const char *path);
