/* A case with a [sweep]: its points are checked, run in batches with equal traits, and gathered in a table and
 * pictures. */
#pragma once

#include "app/case/case.h"
#include "app/run/folder.h"
#include "app/run/loop.h"

struct sweep;

/* Shard `index`, from 1, of `count` takes every count-th point. Zeros are the whole sweep. Its ranks take
 * its points in turn; they all open and run the sweep, and fail together. */
struct shard {
    int index, count;
    const struct ranks *ranks;
};

/* Checks the values of every point, and the geometry of the shard's own. It writes nothing. The file has to outlast
 * the sweep. */
bool sweep_open(struct sweep **sweep, const struct case_file *file, struct shard shard,
                const struct device_info *device, struct error *error);
void sweep_close(struct sweep *sweep);

/* Lines on its keys and points, and the points' warnings; g_free it. */
char *sweep_describe(const struct sweep *sweep);
/* The case of one point, counted from 0. */
bool sweep_point_case(const struct sweep *sweep, int point, struct case_file **file, struct error *error);

/* The names that it may write at the top of its folder; g_strfreev the list. All ranks call it. */
char **sweep_names(const struct sweep *sweep);
/* Finds the points' places in a folder, which is locked, and refuses it if any of the shard's points would be refused
 * there. It changes nothing. The folder's name has to outlast the sweep. */
bool sweep_check_folder(struct sweep *sweep, const char *folder, enum claim claim, struct error *error);

/* Runs the shard's points in that folder, and prints the closing summary. `failed` counts those that
 * diverged or did not settle, which is no failure of the call. */
bool sweep_run(struct sweep *sweep, const struct run_options *options, int *failed, struct error *error);
