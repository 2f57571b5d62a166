/* The tables of steady_scalars.cl, for host and device. */
enum {
    POSED_LOW, /* the scalar's bounds */
    POSED_HIGH,
    POSED_INERTIA, /* the equations' further sink, for a unit of capacity */
    POSED_SHARE,   /* of a change that is applied */
    POSED_VALUES
};

/* The bits of a launch's part. */
enum {
    POSE_CHANGE = 1, /* the unknown is the change by which conductors would give off their gains, and not the scalar */
    POSE_FIRST = 2,  /* the solution starts, and the equations get their left sides */
    POSE_LAST = 4,   /* the change is applied */
};
