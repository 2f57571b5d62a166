/* A transfer copies one box of cells from a block to a buffer, and from there to another block. Between ranks, the
 * buffers lie over mailboxes, and a second queue copies them while the device goes on with its pass. */
#include "solver/blocks/transfers.h"

#include "solver/plan/storage.h"
#include "solver/ranks/mailboxes.h"

const struct kernel_info transfers_kernel = {"copy_box", SPAN_GIVEN, .in_lanes = true};

/* Any block of the grid. */
struct home {
    struct box own;
    int rank, index;
};

enum { FROM, TO };

struct transfer {
    struct block *blocks[2]; /* NULL for an end on another rank */
    struct box boxes[2];     /* in the grid, as each end sees it round periodic axes */
    int mailbox;             /* or -1 */
    cl_mem buffers[MAILBOX_TURNS];
};

struct transfers {
    struct blocks *blocks;
    GArray *list, *mailboxes;
    int words, array; /* what it carries of each cell */
    cl_command_queue queue;
    cl_event packed;
    int64_t trades;
    int64_t reading, trading, writing; /* microseconds in all */
};

// NOLINTBEGIN(bugprone-macro-parentheses): it declares the name
#define EACH_TRANSFER(transfer, transfers)                                                                             \
    for (struct transfer *transfer = (void *)(transfers)->list->data, *last = transfer + (transfers)->list->len;       \
         transfer < last; transfer++)
// NOLINTEND(bugprone-macro-parentheses)

static struct mailbox *mailbox_of(const struct transfers *transfers, int n)
{
    return transfers->mailboxes->len ? &g_array_index(transfers->mailboxes, struct mailbox, n) : NULL;
}

static size_t bytes_of(const struct transfers *transfers, const struct transfer *transfer)
{
    const struct placement *storage = &transfers->blocks->list->plan.storage;
    return (size_t)box_count(transfer->boxes) * transfers->words * storage->real_size;
}

static void add_transfers(struct transfers *transfers, const struct home ends[2], int layers)
{
    struct blocks *blocks = transfers->blocks;
    const struct grid *grid = &blocks->list->plan.traits.grid;
    struct box needed = ends[TO].own, periods = {{0}, {1, 1, 1}};
    for (int a = 0; a < 3; a++)
        if (box_side(&needed, a) < grid->cells[a]) {
            needed.low[a] -= layers;
            needed.high[a] += layers;
            periods.low[a] -= grid->periodic[a];
            periods.high[a] += grid->periodic[a];
        }
    EACH_CELL (period, &periods) {
        int shift[3] = {period[0] * grid->cells[0], period[1] * grid->cells[1], period[2] * grid->cells[2]};
        struct transfer transfer = {.boxes[TO] = box_overlap(box_shifted(ends[FROM].own, shift, 1), &needed),
                                    .mailbox = -1};
        if (!box_count(&transfer.boxes[TO]) || box_holds(&ends[TO].own, transfer.boxes[TO].low))
            continue;
        transfer.boxes[FROM] = box_shifted(transfer.boxes[TO], shift, -1);
        for (int end = FROM; end <= TO; end++)
            if (ends[end].rank == ranks_index(blocks->ranks)) {
                transfer.blocks[end] = &blocks->list[ends[end].index];
            } else {
                transfer.mailbox = (int)transfers->mailboxes->len;
                g_array_append_vals(
                    transfers->mailboxes,
                    &((struct mailbox){{ends[end].rank, end == TO, .size = bytes_of(transfers, &transfer)}}), 1);
            }
        g_array_append_val(transfers->list, transfer);
    }
}

static void find_transfers(struct transfers *transfers, int layers)
{
    struct blocks *blocks = transfers->blocks;
    int rank = ranks_index(blocks->ranks);
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(struct home));
    for (int index = 0; index < blocks->count; index++)
        g_array_append_vals(all, &((struct home){blocks->list[index].plan.own, rank, index}), 1);
    ranks_gather(blocks->ranks, all, true);
    const struct home *homes = (void *)all->data;
    for (guint to = 0; to < all->len; to++)
        for (guint from = 0; from < all->len; from++)
            if (homes[from].rank == rank || homes[to].rank == rank)
                add_transfers(transfers, (struct home[]){homes[from], homes[to]}, layers);
}

bool transfers_open(struct transfers **transfers, struct blocks *blocks, int layers, int words, struct error *error)
{
    const struct device *device = blocks->device;
    struct transfers *opened = *transfers = g_new(struct transfers, 1);
    *opened = (struct transfers){blocks, g_array_new(false, false, sizeof(struct transfer)),
                                 g_array_new(false, false, sizeof(struct mailbox)), words, STATE_ARRAY};
    find_transfers(opened, layers);
    mailboxes_open(mailbox_of(opened, 0), (int)opened->mailboxes->len);
    cl_int status;
    opened->queue = clCreateCommandQueue(device->context, device->info.id, 0, &status);
    bool ok = device_check(status, "opening the device", error);
    EACH_TRANSFER (transfer, opened)
        for (int turn = 0; ok && turn < MAILBOX_TURNS; turn++)
            ok = transfer->mailbox < 0
                     ? buffer_create(device, bytes_of(opened, transfer), &transfer->buffers[turn], error)
                     : buffer_wrap(device, mailbox_bytes(mailbox_of(opened, transfer->mailbox), turn),
                                   bytes_of(opened, transfer), &transfer->buffers[turn], error);
    return ok;
}

void transfers_close(struct transfers *transfers)
{
    if (!transfers)
        return;
    size_t sent = 0;
    EACH_TRANSFER (transfer, transfers) {
        sent += transfer->blocks[TO] ? 0 : bytes_of(transfers, transfer);
        for (int turn = 0; turn < MAILBOX_TURNS; turn++)
            buffer_release(&transfer->buffers[turn]);
    }
    double share = 1e-3 / (double)MAX(transfers->trades, 1);
    if (sent)
        g_debug("ghosts of %zu bytes: %.3f ms from the device, %.3f ms in MPI, %.3f ms to the device", sent,
                share * (double)transfers->reading, share * (double)transfers->trading,
                share * (double)transfers->writing);
    g_clear_pointer(&transfers->packed, clReleaseEvent);
    g_clear_pointer(&transfers->queue, clReleaseCommandQueue);
    mailboxes_close(mailbox_of(transfers, 0), (int)transfers->mailboxes->len);
    g_array_unref(transfers->list);
    g_array_unref(transfers->mailboxes);
    g_free(transfers);
}

static int turn_of(const struct transfers *transfers)
{
    return (int)(transfers->trades % MAILBOX_TURNS);
}

static bool copy_boxes(struct transfers *transfers, int end, struct error *error)
{
    EACH_TRANSFER (transfer, transfers) {
        struct block *block = transfer->blocks[end];
        if (!block)
            continue;
        struct box box = storage_box(&block->plan.storage, box_shifted(transfer->boxes[end], block->plan.origin, -1));
        cl_int4 low = {{box.low[0], box.low[1], box.low[2]}},
                size = {{box_side(&box, 0), box_side(&box, 1), box_side(&box, 2)}};
        size_t items = divide_up(size.s[0], block->plan.division.lanes) * size.s[1] * size.s[2];
        struct argument arguments[] = {ARGUMENT(transfer->buffers[turn_of(transfers)]), ARGUMENT(low), ARGUMENT(size),
                                       ARGUMENT(transfers->array)};
        if (!queue_with(transfers->blocks, block, &transfers_kernel, 0, end == FROM ? COPY_OUT : COPY_IN, items,
                        arguments, G_N_ELEMENTS(arguments), error))
            return false;
    }
    return true;
}

bool transfers_send(struct transfers *transfers, struct error *error)
{
    g_clear_pointer(&transfers->packed, clReleaseEvent);
    return copy_boxes(transfers, FROM, error) &&
           device_check(clEnqueueMarkerWithWaitList(transfers->blocks->device->queue, 0, NULL, &transfers->packed),
                        "packing ghosts", error);
}

/* Between the buffers and the mailboxes that they lie over, which on a CPU is no work. Once this turn is packed, the
 * one before is unpacked, so the main queue uses none of these buffers. */
static bool copy_mail(struct transfers *transfers, bool outgoing, struct error *error)
{
    int64_t start = g_get_monotonic_time();
    cl_int status = CL_SUCCESS;
    EACH_TRANSFER (transfer, transfers) {
        if (status != CL_SUCCESS || transfer->blocks[outgoing ? TO : FROM])
            continue;
        cl_mem buffer = transfer->buffers[turn_of(transfers)];
        void *bytes = mailbox_bytes(mailbox_of(transfers, transfer->mailbox), turn_of(transfers));
        size_t size = bytes_of(transfers, transfer);
        status = outgoing ? clEnqueueReadBuffer(transfers->queue, buffer, CL_FALSE, 0, size, bytes, 0, NULL, NULL)
                          : clEnqueueWriteBuffer(transfers->queue, buffer, CL_FALSE, 0, size, bytes, 0, NULL, NULL);
    }
    cl_int finished = clFinish(transfers->queue);
    *(outgoing ? &transfers->reading : &transfers->writing) += g_get_monotonic_time() - start;
    return device_check(status == CL_SUCCESS ? finished : status, "copying ghosts", error);
}

bool transfers_receive(struct transfers *transfers, struct error *error)
{
    struct blocks *blocks = transfers->blocks;
    bool ok = queue_flush(blocks, error) && device_check(clFlush(blocks->device->queue), "running kernels", error) &&
              device_check(clWaitForEvents(1, &transfers->packed), "packing ghosts", error) &&
              copy_mail(transfers, true, error);
    if (!ranks_agree(blocks->ranks, ok, error))
        return false;
    int64_t start = g_get_monotonic_time();
    mailboxes_trade(mailbox_of(transfers, 0), (int)transfers->mailboxes->len, turn_of(transfers));
    transfers->trading += g_get_monotonic_time() - start;
    ok = copy_mail(transfers, false, error) && copy_boxes(transfers, TO, error);
    transfers->trades++;
    blocks->slots->sent &= transfers->array != STATE_ARRAY;
    return ok;
}

bool transfers_fill_array(struct blocks *blocks, int array, struct error *error)
{
    struct transfers *transfers = blocks->array_transfers;
    if (transfers)
        transfers->array = array;
    return !transfers || (transfers_send(transfers, error) && transfers_receive(transfers, error));
}
