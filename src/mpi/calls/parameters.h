// The types in which the entry points hand their checked parameters to the implementations.
#ifndef AISLINN_MPI_PARAMETERS_H
#define AISLINN_MPI_PARAMETERS_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "mpi/calls/paths.h"
#include "protocol/abi.h"
#include "protocol/records.h"
#include "support/invariant.h"

struct comm;
struct datatype;
struct errhandler;
struct file;
struct group;
struct info;
struct object;
struct op;
struct session;
struct window;

// The program's array of ints, or of 64-bit numbers in a large-count form.
struct numbers {
  void *items;
  size_t width;
};

#define NUMBERS(array) ((struct numbers){(void *)(array), sizeof *(array)})

static inline int64_t number_at(struct numbers numbers, int64_t index) {
  return numbers.width == sizeof(int) ? ((int *)numbers.items)[index] : ((int64_t *)numbers.items)[index];
}

// A value that doesn't fit becomes MPI_UNDEFINED.
static inline void number_set(struct numbers numbers, int64_t index, int64_t value) {
  if (numbers.width == sizeof(int))
    ((int *)numbers.items)[index] = value < INT_MIN || value > INT_MAX ? MPI_UNDEFINED : (int)value;
  else
    ((int64_t *)numbers.items)[index] = value;
}

struct buffer {
  char *address;
  int64_t count;
  struct datatype *type;
  const char *name; // of the parameter
};

// A collective's buffer, with a block for each peer. Nothing in it has been checked.
struct layout {
  char *address;
  const char *name, *count_name, *displacement_name, *type_name;
  int64_t count;
  struct numbers counts, displacements; // of width 0 if all blocks have `count` elements
  MPI_Datatype type;
  const void *types; // in the program's dialect
  bool typed_blocks; // each block has a type of its own, and a displacement in bytes
};

// Whether a call is blocking, nonblocking or persistent, and where its request goes.
struct form {
  enum join_mode mode;
  MPI_Request *request;
};

#define BLOCKING ((struct form){JOIN_BLOCKING, NULL})
#define NONBLOCKING(request) ((struct form){JOIN_NONBLOCKING, request})
#define PERSISTENT(request) ((struct form){JOIN_PERSISTENT, request})

#endif
