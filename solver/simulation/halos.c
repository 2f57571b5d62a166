/* Trading halos with the neighbouring ranks, once a pass. The device packs its edge planes into buffers that the host
 * can map, and goes on with its interior while a second queue maps them and MPI moves them. */
#include "solver/plan/storage.h"
#include "solver/simulation/internal.h"

enum { PACK = 1, UNPACK = 2 };

bool halos_open(struct simulation *simulation, struct error *error)
{
    const struct device *device = simulation->device;
    struct halos *halos = &simulation->halos;
    cl_int status = CL_SUCCESS;
    if (plan_has_halos(&simulation->plan))
        halos->queue = clCreateCommandQueue(device->context, device->info.id, 0, &status);
    bool ok = device_check(status, "opening the device", error);
    size_t bytes = storage_halo_bytes(&simulation->plan);
    for (int side = 0; ok && side < 2; side++)
        ok = !simulation->plan.halo[side] || (buffer_create_mappable(device, bytes, &halos->sent[side], error) &&
                                              buffer_create_mappable(device, bytes, &halos->received[side], error));
    return ok;
}

void halos_close(struct simulation *simulation)
{
    struct halos *halos = &simulation->halos;
    for (int side = 0; side < 2; side++) {
        buffer_release(&halos->sent[side]);
        buffer_release(&halos->received[side]);
    }
    g_clear_pointer(&halos->packed, clReleaseEvent);
    g_clear_pointer(&halos->queue, clReleaseCommandQueue);
}

/* The planes of the box on one side of where the slab ends: outside it the halo, inside it the edge. */
static struct slab planes_at_end(const struct plan *plan, int side, bool outside)
{
    int end = side ? plan->storage.own.end : plan->storage.own.first;
    return side == outside ? (struct slab){end, end + plan->halo[side]} : (struct slab){end - plan->halo[side], end};
}

static bool copy_planes(struct simulation *simulation, unsigned direction, unsigned parity, struct error *error)
{
    const struct plan *plan = &simulation->plan;
    const cl_mem *buffers = direction == PACK ? simulation->halos.sent : simulation->halos.received;
    bool ok = true;
    for (int side = 0; ok && side < 2; side++) {
        struct slab planes = planes_at_end(plan, side, direction == UNPACK);
        struct move move = {direction, parity, .first_plane = planes.first, .end_plane = planes.end};
        ok = !plan->halo[side] || queue_move(simulation, KERNEL_COPY_PLANES, move,
                                             storage_halo_cells(plan) / plan->division.lanes, buffers[side], error);
    }
    return ok;
}

static bool pack(struct simulation *simulation, unsigned parity, struct error *error)
{
    g_clear_pointer(&simulation->halos.packed, clReleaseEvent);
    return copy_planes(simulation, PACK, parity, error) &&
           device_check(clEnqueueMarkerWithWaitList(simulation->device->queue, 0, NULL, &simulation->halos.packed),
                        "packing halos", error);
}

/* A wavefront's first launch completes the edges, and leaves the wedges for later. */
bool halos_advance(struct simulation *simulation, unsigned depth, unsigned parity_after, struct error *error)
{
    const struct plan *plan = &simulation->plan;
    bool wavefront = plan->schedule == SCHEDULE_WAVEFRONT;
    struct slab own = plan->storage.own, interior = own;
    if (wavefront) {
        queue_planes(simulation, KERNEL_ADVANCE, depth, own);
    } else {
        interior.first = planes_at_end(plan, 0, false).end;
        interior.end = MAX(planes_at_end(plan, 1, false).first, interior.first);
        queue_planes(simulation, KERNEL_ADVANCE, depth, (struct slab){own.first, interior.first});
        queue_planes(simulation, KERNEL_ADVANCE, depth, (struct slab){interior.end, own.end});
    }
    if (!pack(simulation, parity_after, error))
        return false;
    if (!wavefront || depth > 1)
        queue_planes(simulation, wavefront ? KERNEL_WEDGES : KERNEL_ADVANCE, depth, interior);
    return queue_flush(simulation, error) && device_check(clFlush(simulation->device->queue), "running kernels", error);
}

struct mapping {
    void *sent[2], *received[2];
};

static bool map_buffers(const struct simulation *simulation, struct mapping *mapping, struct error *error)
{
    const struct halos *halos = &simulation->halos;
    size_t bytes = storage_halo_bytes(&simulation->plan);
    cl_int status = CL_SUCCESS;
    /* The halos of the pass before were unpacked before these were packed. */
    for (int n = 0; n < 4 && status == CL_SUCCESS; n++) {
        int side = n / 2, receives = n % 2;
        if (simulation->plan.halo[side])
            (receives ? mapping->received : mapping->sent)[side] = clEnqueueMapBuffer(
                halos->queue, (receives ? halos->received : halos->sent)[side], CL_FALSE,
                receives ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ, 0, bytes, 1, &halos->packed, NULL, &status);
    }
    return device_check(status == CL_SUCCESS ? clFinish(halos->queue) : status, "reading halos", error);
}

static bool unmap_buffers(const struct simulation *simulation, const struct mapping *mapping, struct error *error)
{
    const struct halos *halos = &simulation->halos;
    cl_int status = CL_SUCCESS;
    for (int side = 0; side < 2; side++) {
        if (mapping->received[side] && status == CL_SUCCESS)
            status =
                clEnqueueUnmapMemObject(halos->queue, halos->received[side], mapping->received[side], 0, NULL, NULL);
        if (mapping->sent[side] && status == CL_SUCCESS)
            status = clEnqueueUnmapMemObject(halos->queue, halos->sent[side], mapping->sent[side], 0, NULL, NULL);
    }
    return device_check(status == CL_SUCCESS ? clFinish(halos->queue) : status, "writing halos", error);
}

static bool unpack(struct simulation *simulation, struct error *error)
{
    if (!copy_planes(simulation, UNPACK, simulation->slots->parity, error))
        return false;
    for (int side = 0; side < 2 && simulation->slots->sent; side++)
        queue_planes(simulation, KERNEL_SEND, 1, planes_at_end(&simulation->plan, side, true));
    return true;
}

bool halos_trade(struct simulation *simulation, bool ok, struct error *error)
{
    const struct ranks *ranks = simulation->plan.form.ranks;
    struct mapping mapping = {{NULL}};
    struct error later;
    if (!ranks_agree(ranks, ok && map_buffers(simulation, &mapping, error), error)) {
        unmap_buffers(simulation, &mapping, &later);
        return false;
    }
    ranks_trade(ranks, mapping.sent, mapping.received, storage_halo_bytes(&simulation->plan));
    return ranks_agree(ranks, unmap_buffers(simulation, &mapping, error) && unpack(simulation, error), error);
}

bool halos_share_mismatches(struct simulation *simulation, struct error *error)
{
    const struct ranks *ranks = simulation->plan.form.ranks;
    size_t start = table_byte(simulation, 0, TABLE_MISMATCHES),
           count = simulation->members->table_count[TABLE_MISMATCHES];
    g_autofree double *sums = g_new0(double, count);
    bool ok = queue_flush(simulation, error) && reals_read(simulation, simulation->tables, start, sums, count, error);
    ranks_combine(ranks, COMBINE_SUM, sums, count);
    return ranks_agree(ranks, ok && reals_write(simulation, simulation->tables, start, sums, count, error), error);
}
