/* A run's checkpoint, in its results folder. */
#pragma once

#include "app/run/run.h"

bool checkpoint_exists(const char *folder);
bool checkpoint_save(struct run *run, struct error *error);
/* Fills in the state, the empty history and the loaded slot. Refuses a checkpoint of other physics, naming the key. */
bool checkpoint_restore(struct run *run, struct error *error);
