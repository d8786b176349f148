// Keyvals, and the attributes of communicators, datatypes and windows.
#ifndef AISLINN_MPI_ATTRIBUTE_H
#define AISLINN_MPI_ATTRIBUTE_H

#include "mpi/calls/dialect.h"

// The callbacks of all kinds of objects are called alike.
typedef int copy_function(void *handle, int keyval, void *extra, void *value, void *copy, int *flag);
typedef int delete_function(void *handle, int keyval, void *value, void *extra);

// Both run the program's callbacks. If copying fails, the copy's handle is freed and the call is rejected.
void attributes_copy(const struct annotated *original, struct annotated *copy);
void attributes_delete_all(struct annotated *owner);

int attribute_create_keyval(enum handle_kind serves, copy_function *copy, delete_function *delete, void *extra);
void attribute_free_keyval(int *number, enum handle_kind serves);
void attribute_set(struct annotated *owner, int number, void *value);
void attribute_unset(struct annotated *owner, int number);

// Both store the value in `*result`, and return whether there is one.
bool attribute_get(struct annotated *owner, int number, void *result);
bool attribute_give(void *result, const void *value);

// Likewise, for a predefined one. C gets a pointer to `place`, which must last.
bool attribute_give_int(void *result, enum meaning meaning, int value, int *place);

// Implements the calls for one kind of owner, but for MPI_*_get_attr, which also knows the predefined attributes.
#define ATTRIBUTE_CALLS(prefix, type, kind, Prefix)                                                                    \
  void mpi_##prefix##_create_keyval(MPI_##Prefix##_copy_attr_function *copy,                                           \
                                    MPI_##Prefix##_delete_attr_function *delete, int *number, void *extra) {           \
    *number = attribute_create_keyval(kind, (copy_function *)copy, (delete_function *)delete, extra);                  \
  }                                                                                                                    \
  void mpi_##prefix##_free_keyval(int *number) {                                                                       \
    attribute_free_keyval(number, kind);                                                                               \
  }                                                                                                                    \
  void mpi_##prefix##_set_attr(struct type *owner, int number, void *value) {                                          \
    attribute_set(&owner->base, number, value);                                                                        \
  }                                                                                                                    \
  void mpi_##prefix##_delete_attr(struct type *owner, int number) {                                                    \
    attribute_unset(&owner->base, number);                                                                             \
  }

#endif
