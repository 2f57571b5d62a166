/* The last files of a run. The writer's threads make them, so the slot is free at once. */
#pragma once

#include "app/run/run.h"

/* For a run that has ended. The summary is written last, and then run->written is set. The run must last until then, or
 * until the writer is drained. */
bool ending_write(struct run *run, struct error *error);
