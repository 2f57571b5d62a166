/* The part of every rank but the leader in a single run. */
#pragma once

#include "app/setup/setup.h"
#include "solver/opencl/device.h"

/* Runs the leader's errands until the last. Any failure is the leader's to report. The setup is built. */
void follower_serve(struct setup *setup, const struct device_info *device);
