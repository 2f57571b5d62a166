/* The tables of watch.cl, for host and device. Its results start with the peak of the squared second difference. */
enum { RESIDUAL_CHANGE = PEAK_VALUES, RESIDUAL_SIZE, RESIDUAL_CELLS, WATCH_VALUES };
/* A watched cell's velocity takes four numbers, here and in a checkpoint. */
enum { WATCHED_VALUES = 4, WATCHED_AN_ITEM = 16 };
