#include "solver/geometry/balance.h"

#include "solver/geometry/bits.h"
#include "solver/model/partition.h"

/* Beside the work of a fluid cell. */
static const double LINK_WORK = 2;
static const double MOST_IMBALANCE = 1.1;

enum { MOST_BINS = 1 << 18 };

static struct load load_new(const struct grid *grid)
{
    struct load load = {0};
    do {
        load.side++;
        for (int a = 0; a < 3; a++)
            load.bins.high[a] = (grid->cells[a] - 1) / load.side + 1;
    } while (box_count(&load.bins) > MOST_BINS);
    load.work = g_new0(double, box_count(&load.bins));
    return load;
}

/* Adds work that lies in the bin of one cell. */
static double add_work(const struct load *load, const struct grid *grid, const int at[3], double work)
{
    int bin[3];
    double cells = 1;
    for (int a = 0; a < 3; a++) {
        bin[a] = at[a] / load->side;
        cells *= MIN(load->side, grid->cells[a] - bin[a] * load->side);
    }
    load->work[box_index(&load->bins, bin)] += work / cells;
    return work;
}

/* Returns the work of the rank's share. */
static double add_share(const struct load *load, const struct problem *problem)
{
    const struct grid *grid = &problem->grid;
    double all = 0;
    EACH_ROW (row, &problem->share)
        for (int at[3] = {row[0], row[1], row[2]}, cells; at[0] < problem->share.high[0]; at[0] += cells) {
            cells = MIN(load->side - at[0] % load->side, problem->share.high[0] - at[0]);
            int64_t first = grid_index(grid, at);
            int64_t solid = problem->geometry.solid ? bits_count(problem->geometry.solid, first, first + cells) : 0;
            all += add_work(load, grid, at, cells - (double)solid * (1 - problem->solid_work));
        }
    EACH_OWN_CUT (cut, problem) {
        int at[3];
        grid_position(grid, cut->cell, at);
        all += add_work(load, grid, at, problem->surfaces[cut->surface].shape ? LINK_WORK : 0);
    }
    return all;
}

bool balance_shares(struct problem *problem)
{
    const struct ranks *ranks = problem->ranks;
    struct load load = load_new(&problem->grid);
    g_autofree double *work = load.work;
    double own = add_share(&load, problem), mean = ranks_combined(ranks, COMBINE_SUM, own) / ranks->count;
    if (ranks_combined(ranks, COMBINE_MAX, own) <= MOST_IMBALANCE * mean)
        return false;
    ranks_combine(ranks, COMBINE_SUM, work, box_count(&load.bins));
    /* Sums of doubles need not round alike on every rank, and the shares must fit together. */
    ranks_broadcast(ranks, 0, work, box_count(&load.bins) * sizeof *work);
    struct box share = partition_part(box_of_grid(&problem->grid), ranks->index, ranks->count, &load);
    if (ranks_combined(ranks, COMBINE_MIN, (double)box_count(&share)) == 0)
        return false;
    problem->share = share;
    return true;
}
