/* The tables of surfaces.cl, for host and device. */
struct surface_link {
    unsigned cell, link;
    float arm[3]; /* from the pivot to where the link is cut */
};

enum {
    SUM_FORCE = 0,
    SUM_TORQUE = 3,
    SUM_FLOW = 6,
    SUM_DENSITY,
    SUM_CELLS,
    SUM_HEAT,
    SUM_CARRIED,
    SUM_CARRIER,
    SUM_VALUES
};
