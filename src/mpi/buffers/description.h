// Tells the explorer of a buffer, which it compares with the program's variables: see protocol/buffers.h.
#ifndef AISLINN_MPI_DESCRIPTION_H
#define AISLINN_MPI_DESCRIPTION_H

#include "mpi/buffers/buffer.h"
#include "protocol/buffers.h"

// The lowest and the highest byte of all blocks. Both are 0 if there are none.
struct bounds description_bounds(struct blocks blocks);

enum residence { NOT_ON_HEAP, ON_HEAP, PAST_HEAP_BLOCK };

// The blocks aren't all empty.
void description_emit(struct blocks blocks, bool store, enum residence residence);

// Asks whether a Fortran compiler has passed a copy for this parameter.
void description_emit_kept(const void *address, const char *name);

// Likewise for the first block that isn't empty, if the call is from Fortran and leaves MPI with the buffer.
void description_emit_if_kept(struct blocks blocks);

void description_emit_arguments(const struct passed *passed, size_t count);

#endif
