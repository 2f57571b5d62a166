// Steps the kernels that peer.py has lbmpy generate: `PROGRAM STEPS` prints the MLUPS, after a warm-up.
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sys/mman.h>
#include <vector>

// An entry of lbmpy's index lists.
struct Link {
    int32_t at[DIMENSIONS], direction;
};
using Links = std::vector<Link>;

#define RESTRICT __restrict__
#include KERNELS

const int Q = sizeof C / sizeof C[0];

// As NumPy does, ask for huge pages; as pystencils does, align the first cell behind the ghost layer.
static float *allocate()
{
    const size_t page = 2 << 20, bytes = (Q * VALUE_PITCH * sizeof(float) / page + 2) * page;
    float *values = static_cast<float *>(aligned_alloc(page, bytes));
    madvise(values, bytes, MADV_HUGEPAGE);
    memset(values, 0, bytes);
    return values + 15;
}

static void add_links(const int at[3], Links &walls, Links &lid)
{
    for (int i = 1; i < Q; i++) {
        Link link = {{}, i};
        bool leaves = false;
        for (int a = 0; a < DIMENSIONS; a++) {
            link.at[a] = at[a];
            leaves |= at[a] + C[i][a] < 1 || at[a] + C[i][a] > CELLS[a];
        }
        if (leaves)
            (at[1] + C[i][1] > CELLS[1] ? lid : walls).push_back(link);
    }
}

int main(int, char **arguments)
{
    Links walls, lid;
    int at[3];
    for (at[2] = 1; at[2] <= CELLS[2]; at[2]++)
        for (at[1] = 1; at[1] <= CELLS[1]; at[1]++)
            for (at[0] = 1; at[0] <= CELLS[0]; at[0]++)
                add_links(at, walls, lid);
    float *f = allocate(), *g = IN_PLACE ? f : allocate();
    auto run = [&](long pairs) {
        for (long pair = 0; pair < pairs; pair++) {
            even_bulk(f, g, walls);
            even_wall(g, f, walls);
            even_lid(g, f, lid);
            odd_bulk(g, f, walls);
            odd_wall(f, g, walls);
            odd_lid(f, g, lid);
        }
    };
    long pairs = (atol(arguments[1]) + 1) / 2;
    run(pairs / 8 + 1);
    auto start = std::chrono::steady_clock::now();
    run(pairs);
    std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;

    // Populations are stored less their weights, so a flow that the lid has stirred has small ones, not all zero.
    double squares = 0;
    for (size_t i = 0; i < Q * VALUE_PITCH; i++)
        squares += f[i] * f[i];
    printf("%.1f\n", 2e-6 * pairs * CELLS[0] * CELLS[1] * CELLS[2] / seconds.count());
    return squares > 0 && squares < 1e-3 * VALUE_PITCH ? EXIT_SUCCESS : EXIT_FAILURE;
}
