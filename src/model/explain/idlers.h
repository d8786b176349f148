// Says what a thread waits for that is in no call of MPI.
#ifndef AISLINN_MODEL_EXPLAIN_IDLERS_H
#define AISLINN_MODEL_EXPLAIN_IDLERS_H

#include "model/state/state.h"

// `thread` is its RECORD_THREAD.
struct stuck_rank idlers_describe(const struct cursor *cursor, int rank, uint32_t thread);

#endif
