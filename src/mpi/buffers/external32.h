// The standard's portable representation: big-endian, with fixed sizes, and long double as a quadruple.
#ifndef AISLINN_MPI_EXTERNAL32_H
#define AISLINN_MPI_EXTERNAL32_H

#include "mpi/buffers/buffer.h"

int64_t external32_size(const struct datatype *type);
void external32_pack(const struct buffer *buffer, void *packed);
void external32_unpack(const struct buffer *buffer, const void *packed);

#endif
