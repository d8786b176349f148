// The room for buffered sends. The model accounts for it; the attached memory is only kept from the program.
#ifndef AISLINN_MPI_POOL_H
#define AISLINN_MPI_POOL_H

#include "mpi/calls/parameters.h"

// NULL while no buffer is attached, as are those of communicators and sessions.
extern struct pool *process_pool;

// Makes a send's head that of a buffered send, in the pool that serves the communicator.
void pool_charge(struct comm *comm, size_t bytes, struct send_head *head);

// Both detach the memory, if there is any. The first waits until the messages have left it.
void pool_close(struct pool **pool);
void pool_drop(struct pool **pool);

#endif
