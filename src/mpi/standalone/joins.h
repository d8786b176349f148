// The collectives of a rank that runs by itself: each is complete at once, and all its routes lead back to that rank.
#ifndef AISLINN_MPI_STANDALONE_JOINS_H
#define AISLINN_MPI_STANDALONE_JOINS_H

#include "mpi/standalone/record.h"

void joins_perform(const struct record *join);

#endif
