// Datatypes as trees. Every constructor yields the same shape: some blocks of older types, repeated at a stride.
#ifndef AISLINN_MPI_DATATYPE_H
#define AISLINN_MPI_DATATYPE_H

#include "mpi/calls/object.h"
#include "protocol/basic_types.h"

struct block {
  int64_t displacement, count; // in bytes, and in items that lie one extent apart
  struct datatype *type;
};

struct datatype {
  struct annotated base;
  int64_t size, elements;
  int64_t lower, upper;           // its bounds
  int64_t true_lower, true_upper; // those of its data
  int64_t alignment;
  bool lower_is_set, upper_is_set; // by a marker, which outranks data in the types that are built from this one
  bool committed;
  bool contiguous; // its data is one run of bytes, in order
  bool ascending;  // its data lies in order, and so doesn't overlap
  bool anchored;   // the program gave displacements in bytes, which may lead from one variable to another

  // ABI values, or 0 if the data is mixed or there is none. A pair is one unit, and has two basic elements.
  uint32_t basic, unit;
  uint32_t lowest_unit; // the one at true_lower

  int64_t repeats, stride;
  size_t block_count; // 0 for a basic type. Blocks without data are left out
  struct block *blocks;

  struct contents *contents; // NULL if it is predefined
  size_t visit;              // 0, except while type_signature.c is at work
};

static inline int64_t datatype_extent(const struct datatype *type) {
  return type->upper - type->lower;
}

// Whether the data of `count` items is one run of bytes.
static inline bool datatype_is_run(const struct datatype *type, int64_t count) {
  return type->contiguous && (count <= 1 || datatype_extent(type) == type->size);
}

// NULL unless the handle is that of a predefined type.
struct datatype *datatype_predefined(MPI_Datatype handle);

// A new type, which holds references to those of the blocks.
struct datatype *datatype_new(const struct block *blocks, size_t count, int64_t repeats, int64_t stride);

// Releases what datatype_new has taken.
void datatype_clear(void *object);

void datatype_set_bounds(struct datatype *type, int64_t lower, int64_t extent);

// Rounds the extent up to the alignment, as a C struct has it.
void datatype_pad(struct datatype *type);

// The number of basic elements in the first bytes of a sequence of items, or MPI_UNDEFINED if they end within one.
int64_t datatype_elements_in(const struct datatype *type, int64_t bytes);
int64_t datatype_bytes_of(const struct datatype *type, int64_t elements);

struct datatype *check_datatype(MPI_Datatype handle, const char *name);
struct datatype *check_committed(MPI_Datatype handle, const char *name);

#endif
