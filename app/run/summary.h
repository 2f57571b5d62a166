/* summary.json */
#pragma once

#include "app/files/file.h"
#include "app/run/history.h"
#include "app/run/outcome.h"

struct summary {
    const struct setup *setup;
    const struct plan *plan;
    const char *device;
    enum status status;
    const char *message; /* or NULL */
    const char *warning; /* one that the run gave beyond those of its setup, or NULL */
    int64_t steps, resumed_from_step;
    double mlups, wall_seconds;
    const struct history *history; /* NULL for `check` */
};

bool summary_save(const struct summary *summary, const char *folder, enum file_durability durability,
                  struct error *error);
