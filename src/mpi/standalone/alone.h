// Stands in for the explorer where a program runs by itself: it acts on each record, and answers each call at once.
// What can't be answered never could be, since there is no other rank.
#ifndef AISLINN_MPI_STANDALONE_ALONE_H
#define AISLINN_MPI_STANDALONE_ALONE_H

#include "mpi/standalone/record.h"

// Whether records of this kind matter here. The others need not be built.
bool alone_needs(enum record_kind kind);

// Takes over a whole record. Returns the reply if it is a call, which the caller frees; else NULL.
struct record *alone_act(struct record *record);

#endif
