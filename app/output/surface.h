/* The files of one [surface]. */
#pragma once

#include "app/files/file.h"
#include "app/output/outputs.h"

/* From wall_value to the user's units. */
struct conversion surface_conversion(const struct setup *setup, struct field field);
/* Follows simulation_measure_walls. */
bool surface_save(const struct output_context *context, const struct surface_request *request, int64_t step,
                  enum file_durability durability, struct error *error);
void surface_add_names(GPtrArray *names, const struct surface_request *request);
double surface_disk_bytes(const struct setup *setup, const struct surface_request *request);
