// Operations, and reductions with them. The first platform combines the operands from left to right, in the order of
// the ranks; the contrary one begins with the last, and calls user operations on pieces.
#ifndef AISLINN_MPI_OP_H
#define AISLINN_MPI_OP_H

#include "mpi/buffers/buffer.h"
#include "mpi/calls/dialect.h"

struct op {
  struct object object;
  void *function; // NULL if it is predefined
  enum language language;
  bool commutes, takes_large_counts;
};

// The items of each operand, before and after those of the result, that this rank has no use for.
struct margins {
  int64_t before, after;
};

// Rejects the call unless the operation is defined for a reduction over the datatype, or an accumulate over its units.
void op_check_reduction(const struct op *op, const struct datatype *type);
void op_check_accumulate(const struct op *op, uint32_t unit);

// A reduction into `result` has two halves, since the program's function can't run while a reply is being read. The
// first reads the operands from the reply, and returns memory for the second, which frees it.
char *op_take_operands(const struct op *op, const struct buffer *result, struct margins margins, size_t count);
void op_finish(const struct op *op, const struct buffer *result, char *operands, size_t count);

struct op *check_op(MPI_Op handle, const char *name);

#endif
