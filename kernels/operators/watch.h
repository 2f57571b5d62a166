/* The tables of watch.cl, for host and device. Its results start with the peak of the squared second difference. */
enum {
    RESIDUAL_CHANGE = PEAK_VALUES,
    RESIDUAL_SIZE,
    RESIDUAL_HEAT_CHANGE,
    RESIDUAL_HEAT_SIZE,
    RESIDUAL_CELLS,
    WATCH_VALUES
};
enum { WATCHED_VALUES = 4, WATCHED_AN_ITEM = 16 };
