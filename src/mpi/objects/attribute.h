// Keyvals, and the attributes of communicators, datatypes and windows.
#ifndef AISLINN_MPI_ATTRIBUTE_H
#define AISLINN_MPI_ATTRIBUTE_H

#include "mpi/calls/object.h"

// Both run the program's callbacks. If copying fails, the copy's handle is freed and the call is rejected.
void attributes_copy(const struct annotated *original, struct annotated *copy);
void attributes_delete_all(struct annotated *owner);

#endif
