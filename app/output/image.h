/* The files of one [image]: its frames, its animation and its final picture.
 *
 * Frames are drawn at once, on the scale that suits the flow so far, and their values wait in a hidden folder. When the
 * run ends, or that folder has reached its size limit, the scale is settled: frames that were drawn on another are
 * drawn again, and the values go. So the files alone say where a resumed series stands. */
#pragma once

#include "app/output/outputs.h"
#include "app/output/scene.h"
#include "app/output/series.h"

struct image {
    const struct output_context *context;
    const struct image_request *request;
    struct scene *scene;   /* opened when first needed */
    struct problem bodies; /* an excerpt of what it shows */
    char *frames, *values; /* patterns, as in frames.h */
    int64_t next_frame;
    GArray *waiting; /* the frames whose values are kept */
    bool settled;
    struct range range; /* once settled */
    double level;       /* of the last 3D view, or NaN */
};

/* Takes up the series after the frames before `next_frame`. */
void image_open(struct image *image, const struct output_context *context, const struct image_request *request,
                int64_t next_frame);
void image_close(struct image *image);
bool image_write_frame(struct image *image, enum file_durability durability, struct error *error);
bool image_finish(struct image *image, int64_t step, enum ending ending, enum file_durability durability,
                  struct error *error);

void image_add_names(GPtrArray *names, const struct image_request *request);
void image_add_series(struct series_list *list, const struct image_request *request);
double image_disk_bytes(const struct setup *setup, const struct image_request *request);
