/* Host memory through which a rank sends to another, or receives from it. Ranks on one machine share it, so that
 * nothing is copied; between machines MPI carries it. */
#pragma once

#include "solver/ranks/ranks.h"

/* Trades use the two turns in turn, so that a rank can fill one while its neighbour still reads the other. */
enum { MAILBOX_TURNS = 2 };

struct mailbox {
    struct message message; /* its bytes are those of the first turn */
    bool shared;
};

/* Gives them their bytes. The ranks at their ends take part, as in ranks_trade. */
void mailboxes_open(struct mailbox *mailboxes, int count);
void mailboxes_close(struct mailbox *mailboxes, int count);
void *mailbox_bytes(const struct mailbox *mailbox, int turn);
/* Follows a call in which the ranks have met, after all of them filled this turn. */
void mailboxes_trade(const struct mailbox *mailboxes, int count, int turn);
