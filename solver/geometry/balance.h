/* Sharing a grid between ranks by the work that its cells take. */
#pragma once

#include "solver/model/problem.h"

/* If the geometry leaves some rank with clearly more work than the mean, this gives each a new share, for which it has
 * to build the geometry again, and returns true. All ranks take part. */
bool balance_shares(struct problem *problem);
