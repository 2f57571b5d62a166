/* The tables of outlets.cl, for host and device. */
struct outlet_link {
    unsigned cell, link;
    unsigned counts; /* towards the mean over the openings: it lies along an axis, and not in a ghost */
};
enum { MODEL_RATE, MODEL_COMMON_GAIN, MODEL_CELLS, MODEL_VALUES };
enum { ADAPTED_DENSITY, ADAPTED_SPEED, ADAPTED_SHEAR, ADAPTED_VALUES };
enum { MISMATCH_SPEED, MISMATCH_REFERENCE, MISMATCH_DENSITY, MISMATCH_VALUES };
/* The counts of a launch that adapts: to follow the flow, to take it over at once, or only to renew the links. */
enum { ADAPT_FOLLOW = 1, ADAPT_SETTLE, ADAPT_REFRESH };
