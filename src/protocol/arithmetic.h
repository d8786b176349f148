// The predefined operations on packed elements of the predefined types, for reductions in the library and for
// accumulates in the model. Operations and types are ABI values.
#ifndef AISLINN_PROTOCOL_ARITHMETIC_H
#define AISLINN_PROTOCOL_ARITHMETIC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The packed size of one element.
size_t arithmetic_width(uint32_t type);

// Whether the standard defines the operation on the type.
bool arithmetic_is_defined(uint32_t operation, uint32_t type);

// Whether applying it several times to one element gives the same bits in any order.
bool arithmetic_commutes(uint32_t operation, uint32_t type);

// inout[i] = in[i] OPERATION inout[i], also for MPI_REPLACE and MPI_NO_OP. Neither needs to be aligned.
void arithmetic_apply(uint32_t operation, uint32_t type, const void *in, void *inout, size_t count);

#endif
