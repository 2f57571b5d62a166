/* A moving body is insulated. The scalars are stepped through it as through fluid; then each cell inside takes the
 * values that lie further out along the normal, so that no slope is left for them to diffuse by. */

/* The first stage writes to a spare array, and the second copies that back. */
kernel void extend_scalars(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    if (!has_row(&lattice, TABLE_BODY_ROWS))
        return;
    global scalar *values = scalar_array(&lattice, ARRAY_NOW, lattice.launch.index),
                  *spare = scalar_array(&lattice, ARRAY_STAGE, 0);
    struct sweep sweep = sweep_start(&lattice, KEPT_POSE);
    struct neighbours neighbours;
    find_neighbours(&lattice, &sweep, KEPT_POSE, &neighbours);
    for (unsigned n = sweep.next; n < sweep.end; n += sweep.placed.body->team) {
        int cell[3], at[3], next[3];
        vec centre, normal;
        if (!sweep_holds(&sweep, n, cell, &centre))
            continue;
        real distance = distance_at(&lattice, sweep.placed, centre, &normal);
        bool is_inside = distance < 0 && is_deepest(&lattice, &sweep, &neighbours, centre, distance), is_own;
        for (int copy = 0; copy < COPIES && is_inside; copy++) {
            if (!find_copy(&lattice, sweep.placed, cell, copy, at, &is_own) || !is_own)
                continue;
            offset own = cell_at(at);
            real sum = 1e-9f * values[own], weights = 1e-9f;
            for (int i = 0; i < 2 * DIMENSIONS && !lattice.launch.stage; i++) {
                real outward = max(dot(normal, FLOATS(VELOCITY[i])), (real)0) + 1e-3f;
                source_of(at, OPPOSITE(i), next);
                bool is_open = !has_link(pattern_at(&lattice, own).cut, i);
                sum += is_open ? outward * values[cell_at(next)] : 0;
                weights += is_open ? outward : 0;
            }
            if (lattice.launch.stage)
                values[own] = spare[own];
            else
                spare[own] = sum / weights;
        }
    }
}
