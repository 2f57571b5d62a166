/* Filling each block's ghosts from the blocks that own those cells. Nothing else knows where a block lives. */
#pragma once

#include "solver/blocks/blocks.h"

struct transfers;

extern const struct kernel_info transfers_kernel;

/* For this many layers of ghosts, with this many words a cell. All ranks take part in these calls, and it needs closing
 * after a failure too. */
bool transfers_open(struct transfers **transfers, struct blocks *blocks, int layers, int words, struct error *error);
/* NULL is allowed. */
void transfers_close(struct transfers *transfers);
/* Queues copies of the cells that others need. What is queued next runs while those travel, and must not change them.
 */
bool transfers_send(struct transfers *transfers, struct error *error);
bool transfers_receive(struct transfers *transfers, struct error *error);
/* Fills the ghosts of one of the scalars' arrays, by its number. */
bool transfers_fill_array(struct blocks *blocks, int array, struct error *error);
