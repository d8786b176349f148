// The bytes of a buffer, in the order of its datatype: visiting them, and moving them to and from packed form.
#ifndef AISLINN_MPI_BUFFER_H
#define AISLINN_MPI_BUFFER_H

#include "mpi/datatypes/datatype.h"

struct run {
  char *address;
  size_t size;
  uint32_t basic; // the type of its elements, in a walk by elements
};

// Returns whether to go on.
typedef bool run_visitor(void *context, struct run run);

// Visits the longest runs of bytes, or of like elements, within the first `limit` bytes of data. Returns whether the
// visitor always went on.
bool buffer_walk(const struct buffer *buffer, size_t limit, run_visitor *visit, void *context);
bool buffer_walk_elements(const struct buffer *buffer, run_visitor *visit, void *context);

static inline size_t buffer_bytes(const struct buffer *buffer) {
  return buffer->count ? buffer->count * buffer->type->size : 0;
}

// The lowest byte of a buffer that isn't empty, and the one after the highest.
struct bounds {
  uintptr_t first, end;
};

struct bounds buffer_bounds(const struct buffer *buffer);

// The blocks that one buffer argument describes.
struct blocks {
  const char *base; // the argument
  struct buffer *items;
  size_t count;
  bool anchored;  // they have displacements in bytes
  bool displaced; // they have displacements in items
};

static inline struct blocks blocks_of(const struct buffer *buffer) {
  return (struct blocks){buffer->address, (struct buffer *)buffer, .count = 1};
}

// The library's own memory, as a buffer.
struct buffer buffer_of(const void *address, int64_t count, MPI_Datatype type);

// Each adds to the last field of the last record: the packed data, or a struct range for each run of its first bytes.
void buffer_append(const struct buffer *buffer);
void buffer_append_ranges(const struct buffer *buffer, size_t size);

// Fills the first bytes from the reply.
void buffer_take(const struct buffer *buffer, size_t size);
void buffer_take_untracked(const struct buffer *buffer, size_t size);

// See guest_set_aside. The first `filled` bytes aren't taken back.
void buffer_set_aside(const struct buffer *buffer);
void buffer_take_back(const struct buffer *buffer, size_t filled);

void buffer_pack(const struct buffer *buffer, void *packed);
void buffer_unpack(const struct buffer *buffer, const void *packed);

// Gives the bytes to an operation: see guest_own.
void buffer_own(const struct buffer *buffer, uint32_t owner, bool exclusive, const char *label, uint64_t stack);

#endif
