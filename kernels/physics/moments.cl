/* Populations and their moments.
 *
 * Populations are stored minus their weights. Those below LINKS move, in opposite pairs: the flow's first, then from
 * FLOW_LINKS on the heat's. The flow's rest population is REST, and the heat's follows it.
 * The moments are the density minus 1, the momentum j, the stress sum(f c c) - density I/3, and with heat the
 * temperature and its flux. */

#define OPPOSITE(i) ((i) ^ 1)

/* s + c x, for a c of -1, 0 or 1 that is known when compiling. Sums start from NOTHING, which compilers drop. */
#define ADD_SIGNED(s, c, x) ((c) > 0 ? (s) + (x) : (c) < 0 ? (s) - (x) : (s))
#define NOTHING ((real)(-0.0f))

struct flow {
    real density; /* minus 1 */
    real j[DIMENSIONS];
    real temperature;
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

/* Turns sums of f c c into the stress. */
INLINE void finish_moments(real m[MOMENTS])
{
    EACH (a, DIMENSIONS)
        m[STRESS[a][a]] -= m[DENSITY] * ((scalar)1 / 3);
}

INLINE void moments_from_populations(real m[MOMENTS], const real f[POPULATIONS])
{
    EACH (k, MOMENTS)
        m[k] = NOTHING;
    add_moments(m, f);
    finish_moments(m);
}

/* The part of population i that changes sign with c: 3 w c.j and the third-order terms. */
INLINE real odd_part(int i, const real j[DIMENSIONS], real third[DIMENSIONS][DIMENSIONS])
{
    real parts[DIMENSIONS];
    EACH (b, DIMENSIONS) {
        parts[b] = ODD_WEIGHT[i] * j[b];
        EACH (a, DIMENSIONS)
            if (REGULARIZED && a != b && THIRD_WEIGHT[i][VELOCITY[i][a] != 0] != 0)
                parts[b] += THIRD_WEIGHT[i][VELOCITY[i][a] != 0] * third[a][b];
    }
    return along(i, parts);
}

INLINE void heat_from_moments(real f[POPULATIONS], const real m[MOMENTS])
{
#if HEAT
    f[REST + 1] = WEIGHT[REST + 1] * m[TEMPERATURE];
    EACH (a, DIMENSIONS) {
        real even = WEIGHT[FLOW_LINKS] * m[TEMPERATURE];
        f[FLOW_LINKS + 2 * a] = even + 0.5f * m[HEAT_FLUX + a];
        f[FLOW_LINKS + 2 * a + 1] = even - 0.5f * m[HEAT_FLUX + a];
    }
#endif
}

/* f = w [density + 3 c.j + 4.5 (c c - I/3) : stress]. The regularized collision adds third-order terms, which follow
 * from the others: sum(f c_a c_a c_b) - j_b/3 = 2 j_a stress_ab + j_b (stress_aa - 2 j_a^2). */
INLINE void populations_from_moments(real f[POPULATIONS], const real m[MOMENTS])
{
    const real *j = m + MOMENTUM;
    real trace = NOTHING, third[DIMENSIONS][DIMENSIONS];
    EACH (a, DIMENSIONS) {
        real twice = j[a] + j[a], rest = m[STRESS[a][a]] - twice * j[a];
        trace += m[STRESS[a][a]];
        EACH (b, DIMENSIONS)
            third[a][b] = twice * m[STRESS[a][b]] + j[b] * rest;
    }
    real base = m[DENSITY] - 1.5f * trace;
    f[REST] = WEIGHT[REST] * base;
    EACH (pair, FLOW_LINKS / 2) {
        int i = 2 * pair;
        real even = WEIGHT[i] * base, odd = odd_part(i, j, third);
        EACH (a, DIMENSIONS)
            if (VELOCITY[i][a])
                even += 4.5f * WEIGHT[i] * m[STRESS[a][a]];
        EACH (a, DIMENSIONS)
            EACH (b, DIMENSIONS)
                if (a < b && VELOCITY[i][a] && VELOCITY[i][b])
                    even += 9 * VELOCITY[i][a] * VELOCITY[i][b] * WEIGHT[i] * m[STRESS[a][b]];
#if FLOW_LINKS == 26
        int corner = VELOCITY[i][0] * VELOCITY[i][1] * VELOCITY[i][2];
        if (REGULARIZED && corner)
            odd += 0.125f * corner *
                   (j[0] * (m[STRESS[1][2]] - 2 * j[1] * j[2]) + j[1] * m[STRESS[0][2]] + j[2] * m[STRESS[0][1]]);
#endif
        f[i] = even + odd;
        f[OPPOSITE(i)] = even - odd;
    }
    heat_from_moments(f, m);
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

INLINE struct flow flow_from_values(const real v[VALUES])
{
    real m[MOMENTS];
    moments_from_values(m, v);
    struct flow flow;
    flow.density = m[DENSITY];
    EACH (a, DIMENSIONS)
        flow.j[a] = m[MOMENTUM + a];
    flow.temperature = HEAT ? m[HEAT * TEMPERATURE] : (real)0;
    return flow;
}
