/* A CPU's `real` is a vector of LANES neighbouring cells. */

#define PASTE(a, b) a##b
#define VECTOR_OF(type, width) PASTE(type, width)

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
/* As in state.cl. */
INLINE real read_population(const struct lattice *lattice, offset cell, int i)
{
    return load_lanes(slot_after(lattice, cell, i, lattice->launch.parity), GROUP);
}

INLINE void read_values(const struct lattice *lattice, offset cell, real v[VALUES])
{
    EACH (i, POPULATIONS)
        v[i] = read_population(lattice, cell, i);
}

INLINE struct flow read_flow(const struct lattice *lattice, offset cell)
{
    real v[VALUES];
    read_values(lattice, cell, v);
    return flow_from_values(v);
}
#endif
