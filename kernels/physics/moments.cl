/* Populations and their moments.
 *
 * Populations are stored minus their weights. Those below LINKS move, in opposite pairs, and the last is REST.
 * The moments are the density minus 1, the momentum j, and the stress sum(f c c) - density I/3. */

#define OPPOSITE(i) ((i) ^ 1)
#define PAIRS (LINKS / 2 + 1)
#define PAIR_SIZE(n) (2 * (n) + 1 < POPULATIONS ? 2 : 1)

/* s + c x, for a c of -1, 0 or 1 that is known when compiling. Sums start from NOTHING, which compilers drop. */
#define ADD_SIGNED(s, c, x) ((c) > 0 ? (s) + (x) : (c) < 0 ? (s) - (x) : (s))
#define NOTHING ((real)(-0.0f))

struct flow {
    real density; /* minus 1 */
    real j[DIMENSIONS];
};

INLINE real along(int i, const real v[DIMENSIONS])
{
    real sum = NOTHING;
    EACH (a, DIMENSIONS)
        sum = ADD_SIGNED(sum, VELOCITY[i][a], v[a]);
    return sum;
}

INLINE real inner(const real u[DIMENSIONS], const real v[DIMENSIONS])
{
    real sum = u[0] * v[0];
    EACH (a, DIMENSIONS - 1)
        sum += u[a + 1] * v[a + 1];
    return sum;
}

/* The moments, but with sums of f c c for the stress. A collision starts from these. */
INLINE void sums_from_populations(real m[MOMENTS], const real f[POPULATIONS])
{
    EACH (k, MOMENTS)
        m[k] = NOTHING;
    add_moments(m, f);
}

INLINE real without_pressure(real normal_sum, const real m[MOMENTS])
{
    return normal_sum - m[DENSITY] * ((scalar)1 / 3);
}

INLINE void moments_from_populations(real m[MOMENTS], const real f[POPULATIONS])
{
    sums_from_populations(m, f);
    EACH (a, DIMENSIONS)
        m[STRESS[a][a]] = without_pressure(m[STRESS[a][a]], m);
}

/* sum(f c_a c_a c_b) / 4. The regularized collision derives it from the lower moments, as
 * [j_b/3 + 2 j_a stress_ab + j_b (stress_aa - 2 j_a^2)] / 4. */
INLINE real third_moment(const real m[MOMENTS], int a, int b)
{
    const real *j = m + MOMENTUM;
    real half_j = 0.5f * j[a], square = 0.25f * m[STRESS[a][a]] + (scalar)1 / 12;
    return REGULARIZED ? half_j * m[STRESS[a][b]] + j[b] * (square - half_j * j[a]) : j[b] * ((scalar)1 / 12);
}

/* What the momentum along b adds to a population that moves along b. Edges take the third moments and the axis takes
 * what momentum is left, so rounding cannot make any. In D3Q27 the corners take a share of both. */
INLINE real odd_along(const real m[MOMENTS], int i, int b)
{
    real all = NOTHING, own = NOTHING;
    int norm = 1;
    EACH (a, DIMENSIONS)
        if (a != b) {
            all += third_moment(m, a, b);
            own = VELOCITY[i][a] ? third_moment(m, a, b) : own;
            norm += VELOCITY[i][a] != 0;
        }
    /* In a statement of its own, the product is shared with the third moments and not fused. */
    real half_j = 0.5f * m[MOMENTUM + b];
    real axis = half_j - 2 * all, corner = (all - m[MOMENTUM + b] * ((scalar)1 / 12)) * ((scalar)1 / 6);
    if (LINKS < 26)
        return norm == 1 ? axis : own;
    return norm == 1 ? axis + 4 * corner : norm == 2 ? own - 2 * corner : corner;
}

/* The part of a flow population that changes sign with c: 3 w c.j and the third-order terms. */
INLINE real odd_part(const real m[MOMENTS], int i)
{
    const real *j = m + MOMENTUM;
    real parts[DIMENSIONS];
    EACH (b, DIMENSIONS)
        parts[b] = odd_along(m, i, b);
    real odd = along(i, parts);
#if LINKS == 26
    int corner = VELOCITY[i][0] * VELOCITY[i][1] * VELOCITY[i][2];
    if (REGULARIZED && corner)
        odd += 0.125f * corner *
               (j[0] * (m[STRESS[1][2]] - 2 * j[1] * j[2]) + j[1] * m[STRESS[0][2]] + j[2] * m[STRESS[0][1]]);
#endif
    return odd;
}

/* In D3Q19, sum(f c_a c_a c_b c_b) / 4 of the plane that lacks axis c. The usual equilibrium gives it a false term
 * -u_c^2 / 24, by which flow along a pipe drives vortices across it; `square`, which is u_c^2, cancels that. */
INLINE real fourth_moment(const real m[MOMENTS], real trace, real square, int c)
{
    real common = trace * ((scalar)1 / 12) + m[DENSITY] * ((scalar)1 / 36);
    return square * ((scalar)1 / 24) + (common - 0.125f * m[STRESS[c][c]]);
}

/* What the density and the normal stresses add to a population: w [density + 4.5 (c c - I/3) : stress]. In D3Q19, edges
 * take the fourth moments, axes the stress that is left, and the rest population the density that is left. */
INLINE real normal_part(const real m[MOMENTS], const real squares[DIMENSIONS], int i)
{
    real trace = NOTHING, edges = NOTHING;
    int norm = 0, along_axis = 0, lacked_axis = 0;
    EACH (a, DIMENSIONS) {
        trace += m[STRESS[a][a]];
        norm += VELOCITY[i][a] != 0;
        along_axis = VELOCITY[i][a] ? a : along_axis;
        lacked_axis = VELOCITY[i][a] ? lacked_axis : a;
    }
    if (LINKS != 18) {
        real even = WEIGHT[i] * (m[DENSITY] - 1.5f * trace);
        EACH (a, DIMENSIONS)
            if (VELOCITY[i][a] && norm < DIMENSIONS)
                even += 4.5f * WEIGHT[i] * m[STRESS[a][a]];
        return norm < DIMENSIONS ? even : even + 4.5f * WEIGHT[i] * trace;
    }
    real edge = NOTHING, normal = NOTHING;
    EACH (a, DIMENSIONS) {
        edges += fourth_moment(m, trace, squares[a], a);
        edge = a == (norm == 1 ? along_axis : lacked_axis) ? fourth_moment(m, trace, squares[a], a) : edge;
        normal = a == along_axis ? m[STRESS[a][a]] : normal;
    }
    real axis = 2 * edge + (0.5f * normal + (m[DENSITY] * ((scalar)1 / 6) - 2 * edges));
    return norm == 2 ? edge : norm == 1 ? axis : 4 * edges - trace;
}

/* The part of a flow population that keeps its sign with c. */
INLINE real even_part(const real m[MOMENTS], const real squares[DIMENSIONS], int i)
{
    real even = normal_part(m, squares, i);
    EACH (a, DIMENSIONS)
        EACH (b, DIMENSIONS)
            if (a < b && VELOCITY[i][a] && VELOCITY[i][b])
                even += 9 * VELOCITY[i][a] * VELOCITY[i][b] * WEIGHT[i] * m[STRESS[a][b]];
    return even;
}

/* Population i and its opposite, for an even i. What the pairs have in common is left for the compiler to share. */
INLINE void pair_from_moments(real pair[2], const real m[MOMENTS], int i)
{
    real squares[DIMENSIONS];
    EACH (a, DIMENSIONS)
        squares[a] = m[MOMENTUM + a] * m[MOMENTUM + a];
    real even = even_part(m, squares, i), odd = i == REST ? NOTHING : odd_part(m, i);
    pair[0] = even + odd;
    pair[1] = even - odd;
}

INLINE void populations_from_moments(real f[POPULATIONS], const real m[MOMENTS])
{
    EACH (n, PAIRS) {
        real pair[2];
        pair_from_moments(pair, m, 2 * n);
        EACH (side, PAIR_SIZE(n))
            f[2 * n + side] = pair[side];
    }
}

/* A schedule stores VALUES numbers a cell: the moments if STORES_MOMENTS, else the populations. */

INLINE void populations_from_values(real f[POPULATIONS], const real v[VALUES])
{
#if STORES_MOMENTS
    populations_from_moments(f, v);
#else
    EACH (i, POPULATIONS)
        f[i] = v[i];
#endif
}

INLINE void moments_from_values(real m[MOMENTS], const real v[VALUES])
{
#if STORES_MOMENTS
    EACH (k, MOMENTS)
        m[k] = v[k];
#else
    moments_from_populations(m, v);
#endif
}

INLINE struct flow flow_from_moments(const real m[MOMENTS])
{
    struct flow flow;
    flow.density = m[DENSITY];
    EACH (a, DIMENSIONS)
        flow.j[a] = m[MOMENTUM + a];
    return flow;
}

INLINE struct flow flow_from_values(const real v[VALUES])
{
    real m[MOMENTS];
    moments_from_values(m, v);
    return flow_from_moments(m);
}
