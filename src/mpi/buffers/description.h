// Tells the explorer of a buffer, which it compares with the program's variables: see protocol/buffers.h.
#ifndef AISLINN_MPI_DESCRIPTION_H
#define AISLINN_MPI_DESCRIPTION_H

#include "mpi/buffers/buffer.h"

// The lowest and the highest byte of all blocks. Both are 0 if there are none.
struct bounds description_bounds(struct blocks blocks);

// The blocks aren't all empty.
void description_emit(struct blocks blocks, bool store, bool on_heap);

#endif
