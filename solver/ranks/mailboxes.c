/* These are POSIX shared memory, and not an MPI window: where /dev/shm is too small, as in many containers, a rank can
 * then go on with messages. A neighbour that finds the name is on the same machine. */
#include "solver/ranks/mailboxes.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 1 << 12 };

/* What the two ends tell each other. */
struct notice {
    char name[60];
    int shared;
};

static size_t whole_size(const struct mailbox *mailbox)
{
    return MAILBOX_TURNS * ((mailbox->message.size + PAGE - 1) / PAGE * PAGE);
}

void *mailbox_bytes(const struct mailbox *mailbox, int turn)
{
    return (char *)mailbox->message.bytes + turn * (whole_size(mailbox) / MAILBOX_TURNS);
}

/* The sender creates it. */
static void try_sharing(struct mailbox *mailbox, struct notice *notice)
{
    bool create = mailbox->message.outgoing, allowed = g_strcmp0(g_getenv("LBMSIM_HALOS"), "mpi") != 0;
    int descriptor =
        allowed && notice->shared ? shm_open(notice->name, create ? O_RDWR | O_CREAT | O_EXCL : O_RDWR, 0600) : -1;
    void *bytes = MAP_FAILED;
    if (descriptor >= 0 && (!create || posix_fallocate(descriptor, 0, (off_t)whole_size(mailbox)) == 0))
        bytes = mmap(NULL, whole_size(mailbox), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (descriptor >= 0)
        close(descriptor);
    notice->shared = mailbox->shared = bytes != MAP_FAILED;
    mailbox->message.bytes = mailbox->shared ? bytes : NULL;
}

static void keep_private(struct mailbox *mailbox)
{
    mailboxes_close(mailbox, 1);
    mailbox->message.bytes = aligned_alloc(PAGE, whole_size(mailbox));
    if (!mailbox->message.bytes)
        g_error("out of memory for ghost cells");
}

void mailboxes_open(struct mailbox *mailboxes, int count)
{
    g_autofree struct notice *notices = g_new0(struct notice, count);
    g_autofree struct message *messages = g_new(struct message, count);
    for (int n = 0; n < count; n++) {
        g_autofree char *unique = g_uuid_string_random();
        g_snprintf(notices[n].name, sizeof notices[n].name, "/lbmsim-%s", unique);
        notices[n].shared = true;
    }
    /* The senders offer, and then the receivers answer. */
    for (int answers = 0; answers < 2; answers++) {
        for (int n = 0; n < count; n++) {
            messages[n] = (struct message){mailboxes[n].message.rank, mailboxes[n].message.outgoing != answers,
                                           &notices[n], sizeof *notices};
            if (messages[n].outgoing)
                try_sharing(&mailboxes[n], &notices[n]);
        }
        ranks_trade(messages, count);
    }
    for (int n = 0; n < count; n++) {
        if (mailboxes[n].message.outgoing)
            shm_unlink(notices[n].name);
        if (!notices[n].shared)
            keep_private(&mailboxes[n]);
    }
}

void mailboxes_close(struct mailbox *mailboxes, int count)
{
    for (struct mailbox *mailbox = mailboxes; mailbox < mailboxes + count; mailbox++) {
        if (mailbox->shared)
            munmap(mailbox->message.bytes, whole_size(mailbox));
        else
            free(mailbox->message.bytes);
        mailbox->shared = false;
    }
}

void mailboxes_trade(const struct mailbox *mailboxes, int count, int turn)
{
    g_autofree struct message *messages = g_new(struct message, count);
    for (int n = 0; n < count; n++) {
        messages[n] = mailboxes[n].message;
        messages[n].bytes = mailboxes[n].shared ? NULL : mailbox_bytes(&mailboxes[n], turn);
    }
    ranks_trade(messages, count);
}
