// The windows of a rank that runs by itself. An access takes effect at once, in the program's own memory, and no lock
// has a rival.
#ifndef AISLINN_MPI_STANDALONE_EXPOSURE_H
#define AISLINN_MPI_STANDALONE_EXPOSURE_H

#include "mpi/standalone/record.h"
#include "protocol/windows.h"

void exposure_add_region(const struct region_head *head);
void exposure_remove_region(const struct region_head *head);

void exposure_access(const struct record *access);
void exposure_synchronise(const struct record *epoch);

#endif
