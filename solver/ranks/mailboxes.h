/* Host memory through which a rank sends to its two neighbours, and receives from them. Neighbours on one machine share
 * it, so that nothing is copied; between machines MPI carries it. */
#pragma once

#include "solver/ranks/ranks.h"

/* Trades use the two turns in turn, so that a rank can fill one while its neighbour still reads the other. */
enum { MAILBOX_TURNS = 2 };

struct mailbox {
    char *bytes; /* NULL on a side with no neighbour */
    bool shared;
};

struct mailboxes {
    const struct ranks *ranks;
    size_t size, pitch;
    struct mailbox sent[2], received[2]; /* below and above */
};

/* All ranks open theirs together, with one size. */
void mailboxes_open(struct mailboxes *mailboxes, const struct ranks *ranks, const bool sides[2], size_t size);
/* Harmless on zeros. */
void mailboxes_close(struct mailboxes *mailboxes);

static inline void *mailbox_bytes(const struct mailboxes *mailboxes, const struct mailbox *mailbox, int turn)
{
    return mailbox->bytes ? mailbox->bytes + turn * mailboxes->pitch : NULL;
}

/* Follows a call in which the ranks have met, after all of them filled this turn. */
void mailboxes_trade(const struct mailboxes *mailboxes, int turn);
