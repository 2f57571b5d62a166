#include "solver/model/partition.h"

#include <math.h>

/* A cut across x shortens the rows, which kernels and files like long; so it has to save more surface. */
static int axis_to_cut(const struct box *box)
{
    static const double merits[3] = {0.6, 0.9, 1};
    int best = 2;
    for (int a = 1; a >= 0; a--)
        if ((box_side(box, a) - 1) * merits[a] > (box_side(box, best) - 1) * merits[best])
            best = a;
    return best;
}

/* For each plane of the box along an axis, the work below it; and then that of all. g_free the list. */
static double *work_below(const struct box *box, int axis, const struct load *load)
{
    double *below = g_new0(double, box_side(box, axis) + 1);
    EACH_CELL (bin, &load->bins) {
        struct box cells;
        for (int a = 0; a < 3; a++)
            cells.high[a] = (cells.low[a] = bin[a] * load->side) + load->side;
        cells = box_overlap(cells, box);
        for (int plane = cells.low[axis]; box_count(&cells) && plane < cells.high[axis]; plane++)
            below[plane - box->low[axis] + 1] +=
                load->work[box_index(&load->bins, bin)] * (double)box_count(&cells) / box_side(&cells, axis);
    }
    for (int plane = 0; plane < box_side(box, axis); plane++)
        below[plane + 1] += below[plane];
    return below;
}

static int planes_below_cut(const struct box *box, int axis, double share, const struct load *load)
{
    int planes = box_side(box, axis), best = (int)lround(share * planes);
    g_autofree double *below = load ? work_below(box, axis, load) : NULL;
    for (int plane = 0; below && plane < planes; plane++)
        if (fabs(below[plane] - share * below[planes]) < fabs(below[best] - share * below[planes]))
            best = plane;
    return best;
}

struct box partition_part(struct box box, int index, int count, const struct load *load)
{
    while (count > 1 && box_count(&box) > 0) {
        int lower = count / 2, a = axis_to_cut(&box), planes = box_side(&box, a);
        int below = planes_below_cut(&box, a, (double)lower / count, load);
        /* However the work lies, no part gets less than a quarter of its even share. */
        below = CLAMP(below, planes * lower / count / 4 + 1, planes - planes * (count - lower) / count / 4 - 1);
        *(index < lower ? &box.high[a] : &box.low[a]) = box.low[a] + below;
        count = index < lower ? lower : count - lower;
        index -= index < lower ? 0 : lower;
    }
    return box;
}
