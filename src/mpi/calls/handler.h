// Which error handler applies to a call. Its subject is the communicator, window or session that it is about, or NULL.
#ifndef AISLINN_MPI_HANDLER_H
#define AISLINN_MPI_HANDLER_H

#include "mpi/calls/dialect.h"

// The handlers of all kinds of objects are called alike.
typedef void handler_function(void *handle, int *code, ...);

struct errhandler {
  struct object object;
  enum handle_kind serves;
  handler_function *function; // NULL if it is predefined
  enum language language;
};

// NULL unless the handle is that of a predefined handler.
struct errhandler *handler_predefined(MPI_Errhandler handle);

struct errhandler *handler_of(const struct annotated *subject);

// Names the predefined communicators, whose handlers get the errors without a subject. Until then those are fatal.
void handler_set_fallbacks(const struct annotated *self, const struct annotated *world);

// Whether a call goes on after an error, and returns its code.
bool handler_returns(struct object *subject);

// Calls the program's handler, if the subject has one.
void handler_notify(struct object *subject, int code);

#endif
