// The messages that a rank which runs by itself sends to itself. All but synchronous ones are buffered.
#ifndef AISLINN_MPI_STANDALONE_MAILBOX_H
#define AISLINN_MPI_STANDALONE_MAILBOX_H

#include "mpi/standalone/operations.h"

// These two take the record over.
void mailbox_send(struct record *send);
void mailbox_receive(struct record *receive);

void mailbox_drain(const struct record *drain);

// Describes the first message that the probe accepts, if there is one.
bool mailbox_probe(const struct probe_head *probe, struct completion *found);

// Of a send or a receive. Nothing happens once it has been matched.
void mailbox_cancel(struct operation *operation);

// The send is about to be reported or freed. Its message stays.
void mailbox_part_with(struct operation *send);

// Fails if a message or a receive is left.
void mailbox_check_empty(void);

#endif
