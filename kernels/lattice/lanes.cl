/* A CPU's `real` is a vector of LANES neighbouring cells. */

#if LANES > 1
typedef real __attribute__((aligned(sizeof(scalar)))) unaligned;

INLINE struct flow read_flow(const struct lattice *lattice, offset cell)
{
    real f[POPULATIONS];
    EACH (i, POPULATIONS)
        f[i] = *(global const unaligned *)slot_after(lattice, cell, i, lattice->move.parity);
    return flow_from_values(f);
}
#else
typedef real unaligned;
#endif

union lanes {
    real all;
    scalar lane[LANES];
};
