#ifndef KERNELS_SCALAR_BUDGET_H
#define KERNELS_SCALAR_BUDGET_H

/* Sums over cells, for a scalar between `low` and `high`: their volume, its amount, and (value - low) (high - value).
 */
enum { BUDGET_VOLUME, BUDGET_AMOUNT, BUDGET_ROOM, BUDGET_VALUES };
/* The correction that the host chooses. */
enum { MEND_LOW, MEND_HIGH, MEND_FACTOR, MEND_VALUES };
/* The stages of extend_scalars. */
enum { EXTEND_FIND, EXTEND_COPY, EXTEND_SUM };

#endif
