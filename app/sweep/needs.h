/* What points need of their folders. It is noted while they are validated, so that the folders of a whole sweep can be
 * checked before its first point runs, without building the geometries once more. */
#pragma once

#include "app/run/folder.h"
#include "app/sweep/roster.h"

/* g_array_unref it. */
GArray *needs_new(void);
/* The setup is built. */
void needs_add(GArray *needs, int point, const struct setup *setup);
/* Refuses a claim on the sweep's folder that one of the points could not live with, and results of other physics. */
bool needs_check(const GArray *needs, const struct roster *roster, enum claim claim, struct error *error);
