// The hints by which a program asserts something about its use of a communicator.
#ifndef AISLINN_MPI_HINTS_H
#define AISLINN_MPI_HINTS_H

#include "mpi/communicators/comm.h"

// Reports a wildcard of a receive or a probe that the program has promised not to use.
void hints_check_pattern(const struct comm *comm, int source, int tag);

// Whether each message has to fill its receive's buffer.
bool hints_promise_exact_length(const struct comm *comm);

// Whether this platform lets a receive take its messages in any order. One after a probe must get what the probe has
// found, so from the first probe on the communicator keeps its order.
bool hints_allow_overtaking(const struct comm *comm);
void hints_note_probe(struct comm *comm, bool claims);

// Says which assertion about persistent collectives goes unchecked.
void hints_note_persistent_collective(const struct comm *comm);

#endif
