// What all MPI objects share: handles and reference counts.
//
// A handle names the lowest free place in its kind's table, so that equal sets of objects make equal states. It also
// has a mark from where and how its object was made, so that a copy of it is no handle of the next object in that
// place.
#ifndef AISLINN_MPI_OBJECT_H
#define AISLINN_MPI_OBJECT_H

#include "mpi/calls/parameters.h"
#include "protocol/function_table.h"

// The first member of each object.
struct object {
  intptr_t handle; // 0 while it has none
  enum handle_kind kind;
  bool permanent;        // predefined: neither counted nor freed
  bool hidden;           // the program doesn't hold its handle
  uint32_t references;   // its handle counts as one
  uint32_t copies;       // how often the handle has to be freed
  const char *creator;   // the call that gave out the handle,
  uint64_t stack;        // and where it was made
  uint64_t mark;         // before its first handle, any number that sets it apart from others that are made there
  void (*clear)(void *); // releases what it holds, or NULL
};

// What the program can attach to communicators, windows, sessions and datatypes. They begin with this.
struct annotated {
  struct object object;
  char *name;
  struct info *hints;
  struct attribute *attributes;
  struct errhandler *errhandler; // NULL for MPI_ERRORS_ARE_FATAL
};

// Has one reference, which object_hand_out or object_release takes.
void *object_new(enum handle_kind kind, size_t size, void (*clear)(void *));

// Both accept NULL.
void *object_retain(void *object);
void object_release(void *object);

// Turns a reference into a handle for the program, and frees such a handle.
void *object_hand_out(void *object);
void object_withdraw(void *object);
// As object_hand_out, with the lowest free place from this one on.
void *object_hand_out_from(void *object, uint32_t floor);

// NULL unless the program holds this handle, and it is not predefined.
void *object_find(enum handle_kind kind, const void *handle);

// Objects by their place in the table, hidden ones too. object_at gives NULL for a free place.
uint32_t object_places(enum handle_kind kind);
void *object_at(enum handle_kind kind, uint32_t place);
uint32_t object_place(const void *object);

#endif
