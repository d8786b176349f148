// Whether the program's buffers suit a call: that they exist, are large enough and free, and don't overlap.
#ifndef AISLINN_MPI_BUFFER_CHECKS_H
#define AISLINN_MPI_BUFFER_CHECKS_H

#include "mpi/buffers/buffer.h"

// The saved frame pointer and the return address, which lie above the frame of an entry point.
enum { FRAME_LINK = 2 * sizeof(void *) };

enum use {
  USE_LOAD,
  USE_SEND, // a load of data that should have been written
  USE_STORE,
};

// What the arguments alone show. The other checks include it.
void check_buffer_arguments(const struct buffer *buffer, enum use use);

void check_blocks(struct blocks blocks, enum use use);
void check_buffer(const struct buffer *buffer, enum use use);

// Memory that the program hands to MPI without a datatype.
void check_memory(const void *address, int64_t size, const char *name);

// An array that is an argument, unless it is NULL. The type of a pointer vouches for one element, so that isn't
// checked.
void check_elements(const void *array, int64_t count, size_t width, enum use use, const char *name);

#define CHECK_ELEMENTS(array, count, use, name) check_elements(array, count, sizeof *(array), use, name)

#endif
