/* Version 0.1 recorded the folders of its series, and not their frames. Those follow from each series' interval, which
 * the record has, and from the step that the run reached. */
#pragma once

#include <glib.h>

/* Adds to an array of struct frames the series that it lacks of one such folder. `files` are the run's other names. */
void old_frames_add(GArray *series, const char *results, const char *name, char **files);
