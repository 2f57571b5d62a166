/* Trials of the schedules against the host reference, for the programs in tests/schedules. */
#pragma once

#include "solver/reference/trial.h"

/* The device that `choice` names, as for --device; close it with device_close. Aborts if there is none. */
struct device trials_device(const char *choice);
/* Prints a line with all that is needed to repeat the trial, and says whether it agreed with the reference. */
bool trials_check(const struct trial *trial, const struct device *device);
/* Why the trial's choices must be refused; NULL if they are supported. */
const char *trials_objection(const struct trial *trial);
/* Draws the scene, heat, sizes, batch and number of steps from the trial's seed. */
void trials_vary(struct trial *trial);
/* Draws all of a supported trial from a seed. */
struct trial trials_random(unsigned seed);

/* Runs the few trials in which a schedule meets every scene and every choice, and returns the number that failed. */
int trials_cover(enum schedule schedule);
