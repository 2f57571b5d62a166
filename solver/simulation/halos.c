/* Trading halos with the neighbouring ranks, once a pass. The device packs its edge planes into buffers that lie over
 * the mailboxes, and goes on with its interior while a second queue copies them and the ranks trade them. */
#include "solver/plan/storage.h"
#include "solver/simulation/internal.h"

enum { PACK = 1, UNPACK = 2 };

bool halos_open(struct simulation *simulation, struct error *error)
{
    const struct device *device = simulation->device;
    struct halos *halos = &simulation->halos;
    struct mailboxes *mailboxes = &halos->mailboxes;
    const struct plan *plan = &simulation->plan;
    if (!plan_has_halos(plan))
        return true;
    mailboxes_open(mailboxes, plan->traits.ranks, (bool[]){plan->halo[0], plan->halo[1]}, storage_halo_bytes(plan));
    cl_int status;
    halos->queue = clCreateCommandQueue(device->context, device->info.id, 0, &status);
    bool ok = device_check(status, "opening the device", error);
    for (int turn = 0; turn < MAILBOX_TURNS; turn++)
        for (int side = 0; ok && side < 2; side++)
            ok = !plan->halo[side] || (buffer_wrap(device, mailbox_bytes(mailboxes, &mailboxes->sent[side], turn),
                                                   mailboxes->size, &halos->sent[turn][side], error) &&
                                       buffer_wrap(device, mailbox_bytes(mailboxes, &mailboxes->received[side], turn),
                                                   mailboxes->size, &halos->received[turn][side], error));
    return ok;
}

void halos_close(struct simulation *simulation)
{
    struct halos *halos = &simulation->halos;
    double share = 1e-3 / (double)MAX(halos->trades, 1);
    if (halos->trades)
        g_debug("halos of %" G_GUINT64_FORMAT " bytes: %.3f ms from the device, %.3f ms in MPI, %.3f ms to the device",
                storage_halo_bytes(&simulation->plan), share * (double)halos->reading, share * (double)halos->trading,
                share * (double)halos->writing);
    for (int turn = 0; turn < MAILBOX_TURNS; turn++)
        for (int side = 0; side < 2; side++) {
            buffer_release(&halos->sent[turn][side]);
            buffer_release(&halos->received[turn][side]);
        }
    g_clear_pointer(&halos->packed, clReleaseEvent);
    g_clear_pointer(&halos->queue, clReleaseCommandQueue);
    mailboxes_close(&halos->mailboxes);
}

/* The planes of the box on one side of where the slab ends: outside it the halo, inside it the edge. */
static struct slab planes_at_end(const struct plan *plan, int side, bool outside)
{
    int end = side ? plan->storage.own.end : plan->storage.own.first;
    return side == outside ? (struct slab){end, end + plan->halo[side]} : (struct slab){end - plan->halo[side], end};
}

static int turn_of(const struct halos *halos)
{
    return (int)(halos->trades % MAILBOX_TURNS);
}

static bool copy_planes(struct simulation *simulation, unsigned direction, unsigned parity, struct error *error)
{
    const struct plan *plan = &simulation->plan;
    const struct halos *halos = &simulation->halos;
    const cl_mem *buffers = (direction == PACK ? halos->sent : halos->received)[turn_of(halos)];
    bool ok = true;
    for (int side = 0; ok && side < 2; side++) {
        struct slab planes = planes_at_end(plan, side, direction == UNPACK);
        struct launch move = {direction, parity, .first_plane = planes.first, .end_plane = planes.end};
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

/* Between the buffers and the mailboxes that they lie over, which on a CPU is no work. Once the edges are packed, the
 * halos of the pass before are unpacked, so the main queue uses none of these buffers. */
static bool copy_mail(struct halos *halos, bool outgoing, struct error *error)
{
    const struct mailboxes *mailboxes = &halos->mailboxes;
    int turn = turn_of(halos);
    int64_t start = g_get_monotonic_time();
    cl_int status = CL_SUCCESS;
    for (int side = 0; side < 2 && status == CL_SUCCESS; side++) {
        void *bytes = mailbox_bytes(mailboxes, outgoing ? &mailboxes->sent[side] : &mailboxes->received[side], turn);
        if (bytes && outgoing)
            status = clEnqueueReadBuffer(halos->queue, halos->sent[turn][side], CL_FALSE, 0, mailboxes->size, bytes, 0,
                                         NULL, NULL);
        else if (bytes)
            status = clEnqueueWriteBuffer(halos->queue, halos->received[turn][side], CL_FALSE, 0, mailboxes->size,
                                          bytes, 0, NULL, NULL);
    }
    cl_int finished = clFinish(halos->queue);
    *(outgoing ? &halos->reading : &halos->writing) += g_get_monotonic_time() - start;
    return device_check(status == CL_SUCCESS ? finished : status, "copying halos", error);
}

static bool unpack(struct simulation *simulation, struct error *error)
{
    if (!copy_planes(simulation, UNPACK, simulation->slots->parity, error))
        return false;
    for (int side = 0; side < 2 && simulation->slots->sent; side++)
        queue_planes(simulation, KERNEL_SEND, 1, planes_at_end(&simulation->plan, side, true));
    return true;
}

bool halos_trade(struct simulation *simulation, bool *ok, struct error *error)
{
    struct halos *halos = &simulation->halos;
    *ok = *ok && device_check(clWaitForEvents(1, &halos->packed), "packing halos", error) &&
          copy_mail(halos, true, error);
    if (!ranks_agree(simulation->plan.traits.ranks, *ok, error))
        return false;
    int64_t start = g_get_monotonic_time();
    mailboxes_trade(&halos->mailboxes, turn_of(halos));
    halos->trading += g_get_monotonic_time() - start;
    *ok = copy_mail(halos, false, error) && unpack(simulation, error);
    halos->trades++;
    return true;
}

bool halos_share_sums(struct simulation *simulation, enum table table, bool ok, struct error *error)
{
    const struct ranks *ranks = simulation->plan.traits.ranks;
    size_t start = table_byte(simulation, 0, table), count = simulation->all_parameters->table_count[table] *
                                                             (size_t)table_row_of(table, &simulation->plan).reals;
    g_autofree double *sums = g_new0(double, count);
    ok = ok && queue_flush(simulation, error) && reals_read(simulation, simulation->tables, start, sums, count, error);
    ranks_combine(ranks, COMBINE_SUM, sums, count);
    return ok && reals_write(simulation, simulation->tables, start, sums, count, error);
}
