// The blocks of a collective's buffer arguments.
#ifndef AISLINN_MPI_LAYOUT_H
#define AISLINN_MPI_LAYOUT_H

#include "mpi/collectives/join.h"

// Comes before the others, with the number of blocks that the layout has.
void layout_check_arrays(struct join *join, const struct layout *layout, int blocks);

// Each checks the block with this index, adds it to the join, and returns its number there.
uint32_t layout_give(struct join *join, const struct layout *layout, int index);
uint32_t layout_take(struct join *join, const struct layout *layout, int index);

#endif
