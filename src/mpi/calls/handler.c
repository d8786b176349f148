#include "mpi/calls/handler.h"

#define PREDEFINED(value)                                                                                              \
  {                                                                                                                    \
    .object = {(intptr_t)(value), HANDLE_ERRHANDLER, .permanent = true }                                               \
  }

static struct errhandler fatal = PREDEFINED(MPI_ERRORS_ARE_FATAL), aborting = PREDEFINED(MPI_ERRORS_ABORT),
                         returning = PREDEFINED(MPI_ERRORS_RETURN);

static const struct annotated before_start, *comm_self = &before_start, *comm_world = &before_start;

struct errhandler *handler_predefined(MPI_Errhandler handle) {
  if (handle == MPI_ERRORS_ARE_FATAL) return &fatal;
  if (handle == MPI_ERRORS_ABORT) return &aborting;
  return handle == MPI_ERRORS_RETURN ? &returning : NULL;
}

struct errhandler *handler_of(const struct annotated *subject) {
  return subject->errhandler ? subject->errhandler : &fatal;
}

void handler_set_fallbacks(const struct annotated *self, const struct annotated *world) {
  comm_self = self;
  comm_world = world;
}

static bool survives(const struct annotated *subject) {
  return handler_of(subject) != &fatal && handler_of(subject) != &aborting;
}

// An error without a subject belongs to MPI_COMM_SELF since MPI 4.0, and to MPI_COMM_WORLD in older programs.
static const struct annotated *responsible(struct object *subject) {
  if (subject) return (struct annotated *)subject;
  return survives(comm_self) ? comm_self : comm_world;
}

bool handler_returns(struct object *subject) {
  return survives(responsible(subject));
}

void handler_notify(struct object *subject, int code) {
  const struct annotated *owner = responsible(subject);
  const struct errhandler *handler = handler_of(owner);
  if (!handler->function) return;
  intptr_t handle = dialect_handle_of(handler->language, &owner->object);
  handler->function(&handle, &(int){(int)dialect_out(handler->language, MEANING_ERROR_CODE, code)});
}
