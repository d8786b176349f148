// The names of the objects that begin with a struct annotated, and the end of what else they hold.
#ifndef AISLINN_MPI_ANNOTATED_H
#define AISLINN_MPI_ANNOTATED_H

#include "mpi/calls/object.h"

void annotated_clear(struct annotated *annotated);
void annotated_set_name(struct annotated *annotated, const char *name);
// For NULL it gives the name of the null handle.
void annotated_get_name(const void *object, const void *null_handle, char *name, int *length);

#endif
