/* Folders of numbered files. */
#pragma once

#include "solver/base/error.h"

#include <stdint.h>

/* How many frames a series has once a step is done; none at step -1, or if `every` is 0. */
static inline int64_t frames_after(int64_t step, int64_t every)
{
    return step >= 0 && every > 0 ? step / every + 1 : 0;
}

/* FOLDER/000012.EXTENSION; g_free it. */
char *frames_path(const char *folder, int64_t frame, const char *extension);
/* The number in a name such as 000012.png or ux-000012.npy, or -1. */
int64_t frames_number(const char *name);
/* Removes the frames from a number on, and the folder if nothing is left. */
void frames_remove(const char *folder, int64_t first);
/* Makes every frame survive a power cut. */
bool frames_sync(const char *folder, struct error *error);
