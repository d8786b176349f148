// Guesses whether a call can have several outcomes, and tells the tool. States can only merge after such a choice, so
// that is where the rank forgets its freed blocks. A wrong guess costs states or detail, and never a schedule.
#ifndef AISLINN_MPI_CHOICE_H
#define AISLINN_MPI_CHOICE_H

#include "mpi/calls/parameters.h"

// An operation with several outcomes has been posted: a wildcard receive, a lock, or an atomic access that fetches.
void choice_open(void);

// Each comes just before its call ends the step.
void choice_before_wait(struct wait_head head, size_t slots);
void choice_before_probe(void); // or a window's poll

#endif
