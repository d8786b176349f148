// The calls on error handlers.
#ifndef AISLINN_MPI_ERRHANDLER_H
#define AISLINN_MPI_ERRHANDLER_H

#include "mpi/calls/handler.h"

struct errhandler *check_errhandler(MPI_Errhandler handle, const char *name);
void errhandler_require_kind(const struct errhandler *errhandler, enum handle_kind kind);

MPI_Errhandler errhandler_create(enum handle_kind serves, handler_function *function);
void errhandler_set(struct annotated *subject, struct errhandler *errhandler);
MPI_Errhandler errhandler_get(const struct annotated *subject);
void errhandler_call(struct annotated *subject, int code);

// Implements them for one kind of subject.
#define ERRHANDLER_CALLS(prefix, type, kind, function_type)                                                            \
  void mpi_##prefix##_create_errhandler(function_type *function, MPI_Errhandler *handle) {                             \
    *handle = errhandler_create(kind, (handler_function *)function);                                                   \
  }                                                                                                                    \
  void mpi_##prefix##_set_errhandler(struct type *subject, struct errhandler *errhandler) {                            \
    errhandler_set(&subject->base, errhandler);                                                                        \
  }                                                                                                                    \
  void mpi_##prefix##_get_errhandler(struct type *subject, MPI_Errhandler *handle) {                                   \
    *handle = errhandler_get(&subject->base);                                                                          \
  }                                                                                                                    \
  void mpi_##prefix##_call_errhandler(struct type *subject, int code) {                                                \
    errhandler_call(&subject->base, code);                                                                             \
  }

#endif
