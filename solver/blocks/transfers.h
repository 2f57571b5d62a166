/* Filling each block's ghosts from the blocks that own those cells. Nothing else knows where a block lives. */
#pragma once

#include "solver/blocks/blocks.h"

struct transfers;

extern const struct kernel_info transfers_kernel;

/* For this many layers of ghosts. All ranks take part in these calls, and it needs closing after a failure too. */
bool transfers_open(struct transfers **transfers, struct blocks *blocks, int layers, struct error *error);
/* NULL is allowed. */
void transfers_close(struct transfers *transfers);
/* Queues copies of the cells that others need. What is queued next runs while those travel, and must not change them.
 */
bool transfers_send(struct transfers *transfers, struct error *error);
bool transfers_receive(struct transfers *transfers, struct error *error);
