/* A CPU's `real` is a vector of LANES neighbouring cells. */

union lanes {
    real all;
    scalar lane[LANES];
};

#if LANES > 1
typedef real __attribute__((aligned(sizeof(scalar)))) unaligned;
#else
typedef real unaligned;
#endif

/* The lanes lie `stride` values apart: 1 in a structure of arrays. */
INLINE real load_lanes(global const scalar *from, int stride)
{
    if (stride == 1)
        return *(global const unaligned *)from;
    union lanes value;
    EACH (k, LANES)
        value.lane[k] = from[k * stride];
    return value.all;
}

INLINE void store_lanes(global scalar *to, int stride, real all)
{
    union lanes value = {all};
    if (stride == 1)
        *(global unaligned *)to = all;
    else
        EACH (k, LANES)
            to[k * stride] = value.lane[k];
}

#if LANES > 1
INLINE struct flow read_flow(const struct lattice *lattice, offset cell)
{
    real f[POPULATIONS];
    EACH (i, POPULATIONS)
        f[i] = load_lanes(slot_after(lattice, cell, i, lattice->launch.parity), GROUP);
    return flow_from_values(f);
}
#endif
