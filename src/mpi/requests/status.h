// Statuses. Functions that write one accept MPI_STATUS_IGNORE, and leave MPI_ERROR alone unless they say otherwise.
#ifndef AISLINN_MPI_STATUS_H
#define AISLINN_MPI_STATUS_H

#include "mpi/abis/our_status.h"
#include "mpi/calls/parameters.h"

#define EMPTY_STATUS ((MPI_Status){.MPI_SOURCE = MPI_ANY_SOURCE, .MPI_TAG = MPI_ANY_TAG})
#define NO_PROCESS_STATUS ((MPI_Status){.MPI_SOURCE = MPI_PROC_NULL, .MPI_TAG = MPI_ANY_TAG})

void status_give(const MPI_Status *from, MPI_Status *status);
void status_clear(MPI_Status *statuses, int count);

// Also sets MPI_ERROR, as the standard has it for null and inactive requests.
void status_set_empty(MPI_Status *status);

// The status of a receive or a probe, with MPI_ERROR.
MPI_Status status_of_message(const struct comm *comm, const struct completion *completion);

// Marks a result that the call hasn't written. No call gives this value.
enum { UNSET_INT = INT_MIN };
#define UNSET_STATUS ((MPI_Status){UNSET_INT, UNSET_INT, UNSET_INT, {UNSET_INT, UNSET_INT, UNSET_INT}})

// Between ours and a status in the program's ABI. Members that are unset aren't exported.
MPI_Status status_import(const void *theirs);
void status_export(const MPI_Status *status, void *theirs);

#endif
