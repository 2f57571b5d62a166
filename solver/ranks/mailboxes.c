/* These are POSIX shared memory, and not an MPI window: where /dev/shm is too small, as in many containers, a rank can
 * then go on with messages. A neighbour that finds the name is on the same machine. */
#include "solver/ranks/mailboxes.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 1 << 12 };

/* What a rank tells a neighbour. */
struct notice {
    char name[60];
    int shared;
};

static struct mailbox open_mailbox(const char *name, bool create, size_t size)
{
    bool allowed = g_strcmp0(g_getenv("LBMSIM_HALOS"), "mpi") != 0;
    int descriptor = allowed && *name ? shm_open(name, create ? O_RDWR | O_CREAT | O_EXCL : O_RDWR, 0600) : -1;
    void *bytes = MAP_FAILED;
    if (descriptor >= 0 && (!create || posix_fallocate(descriptor, 0, (off_t)size) == 0))
        bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (descriptor >= 0)
        close(descriptor);
    return bytes != MAP_FAILED ? (struct mailbox){bytes, true} : (struct mailbox){0};
}

static void trade_notices(const struct ranks *ranks, const bool sides[2], struct notice own[2], struct notice theirs[2])
{
    ranks_trade(ranks, (void *[]){sides[0] ? &own[0] : NULL, sides[1] ? &own[1] : NULL},
                (void *[]){sides[0] ? &theirs[0] : NULL, sides[1] ? &theirs[1] : NULL}, sizeof *own);
}

static void close_mailbox(struct mailbox *mailbox, size_t size)
{
    if (mailbox->shared)
        munmap(mailbox->bytes, size);
    else
        free(mailbox->bytes);
    *mailbox = (struct mailbox){0};
}

static void keep_private(struct mailbox *mailbox, size_t size)
{
    close_mailbox(mailbox, size);
    mailbox->bytes = aligned_alloc(PAGE, size);
    if (!mailbox->bytes)
        g_error("out of memory for halos");
}

void mailboxes_open(struct mailboxes *mailboxes, const struct ranks *ranks, const bool sides[2], size_t size)
{
    *mailboxes = (struct mailboxes){ranks, size, (size + PAGE - 1) / PAGE * PAGE};
    size_t whole = MAILBOX_TURNS * mailboxes->pitch;
    struct notice own[2] = {0}, theirs[2] = {0};
    for (int side = 0; side < 2; side++) {
        g_autofree char *unique = g_uuid_string_random();
        g_snprintf(own[side].name, sizeof own[side].name, sides[side] ? "/lbmsim-%s" : "%.0s", unique);
        mailboxes->sent[side] = open_mailbox(own[side].name, true, whole);
        own[side].shared = mailboxes->sent[side].shared;
    }
    trade_notices(ranks, sides, own, theirs);
    for (int side = 0; side < 2; side++) {
        mailboxes->received[side] = open_mailbox(theirs[side].shared ? theirs[side].name : "", false, whole);
        own[side].shared = mailboxes->received[side].shared;
    }
    trade_notices(ranks, sides, own, theirs);
    for (int side = 0; side < 2; side++) {
        if (!sides[side])
            continue;
        shm_unlink(own[side].name);
        if (!theirs[side].shared)
            keep_private(&mailboxes->sent[side], whole);
        if (!own[side].shared)
            keep_private(&mailboxes->received[side], whole);
    }
}

void mailboxes_close(struct mailboxes *mailboxes)
{
    for (int side = 0; side < 2; side++) {
        close_mailbox(&mailboxes->sent[side], MAILBOX_TURNS * mailboxes->pitch);
        close_mailbox(&mailboxes->received[side], MAILBOX_TURNS * mailboxes->pitch);
    }
}

void mailboxes_trade(const struct mailboxes *mailboxes, int turn)
{
    void *sent[2], *received[2];
    for (int side = 0; side < 2; side++) {
        sent[side] = mailboxes->sent[side].shared ? NULL : mailbox_bytes(mailboxes, &mailboxes->sent[side], turn);
        received[side] =
            mailboxes->received[side].shared ? NULL : mailbox_bytes(mailboxes, &mailboxes->received[side], turn);
    }
    ranks_trade(mailboxes->ranks, sent, received, mailboxes->size);
}
