/* The final fields along a [line], as a table and a plot. */
#pragma once

#include "app/files/file.h"
#include "app/output/outputs.h"

bool line_save(const struct output_context *context, const struct line_request *request,
               enum file_durability durability, struct error *error);
void line_add_names(GPtrArray *names, const struct line_request *request);
double line_disk_bytes(const struct setup *setup, const struct line_request *request);
