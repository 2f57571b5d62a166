/* The files of [vtk] or of [array]: a series of frames, and the final fields. */
#pragma once

#include "app/output/series.h"
#include "app/output/volume.h"

struct field_files {
    const struct output_context *context;
    const struct volume_request *request;
    enum volume_format format;
    int64_t every; /* 0 without a series */
    int64_t first_frame, next_frame;
    int64_t listed_frames; /* those before this are in the .pvd file */
};

/* Takes up the series after `resumed_step`. */
void field_files_open(struct field_files *files, const struct output_context *context, bool arrays,
                      int64_t resumed_step);
bool field_files_write_frame(struct field_files *files, struct error *error);
/* Brings the .pvd file up to date. */
bool field_files_list(struct field_files *files, enum file_durability durability, struct error *error);
bool field_files_write_final(const struct field_files *files, int64_t step, enum file_durability durability,
                             struct error *error);

/* These are for [vtk] and [array] together. */
void field_files_add_names(GPtrArray *names, const struct requests *requests);
void field_files_add_series(struct series_list *list, const struct requests *requests);
double field_files_disk_bytes(const struct setup *setup);
