/* The tables of surfaces.cl, for host and device. */
struct surface_link {
    unsigned cell, link;
    float arm[3]; /* from the pivot to where the link is cut */
    float weight; /* in the mean pressure of an opening */
};

/* In place of a link: the row only adds its cell to that pressure. */
#define ONLY_THE_CELL 0xffffffffU

enum {
    SUM_FORCE = 0,
    SUM_TORQUE = 3,
    SUM_FLOW = 6,
    SUM_DENSITY,
    SUM_CELLS,

    SUM_VALUES
};
