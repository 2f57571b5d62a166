/* TIFF files, each page of which is a slice. */
#pragma once

#include "app/input/scan.h"

bool tiff_is_one(const char *bytes, size_t size);
bool tiff_scan(const char *bytes, size_t size, struct scan *scan, struct error *error);
