/* The tables of seals.cl, for host and device. */
struct index_range {
    unsigned first, end;
};

/* The part of a body that one stream of fluid touches, or an inlet that may draw fluid out. */
struct seal {
    number area; /* the flow through its links at a speed of 1, over the share of a leak that it takes up at once */
    struct index_range parts;
};

struct leaky_link {
    number value; /* without the seal's speed: a wall's value, or an inlet's shape */
    unsigned cell, link, seal, unused;
};

ASSERT_UNPADDED(seal, 16);
ASSERT_UNPADDED(leaky_link, 24);
