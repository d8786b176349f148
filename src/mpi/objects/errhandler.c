#include "mpi/objects/errhandler.h"

#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"
#include "mpi/communicators/comm.h"
#include "mpi/lifecycle/session.h"
#include "mpi/windows/window.h"

// The handlers of all kinds of objects are called alike.
typedef void handler_function(void *handle, int *code, ...);

struct errhandler {
  struct object object;
  enum handle_kind serves;
  handler_function *function;
};

#define PREDEFINED(value)                                                                                              \
  {                                                                                                                    \
    .object = {(intptr_t)(value), HANDLE_ERRHANDLER, .permanent = true }                                               \
  }

static struct errhandler fatal = PREDEFINED(MPI_ERRORS_ARE_FATAL), aborting = PREDEFINED(MPI_ERRORS_ABORT),
                         returning = PREDEFINED(MPI_ERRORS_RETURN);

struct errhandler *check_errhandler(MPI_Errhandler handle, const char *name) {
  if (handle == MPI_ERRORS_ARE_FATAL) return &fatal;
  if (handle == MPI_ERRORS_ABORT) return &aborting;
  if (handle == MPI_ERRORS_RETURN) return &returning;
  return check_handle(HANDLE_ERRHANDLER, handle, name);
}

static struct errhandler *handler_of(const struct annotated *subject) {
  return subject->errhandler ? subject->errhandler : &fatal;
}

static bool survives(const struct annotated *subject) {
  return handler_of(subject) != &fatal && handler_of(subject) != &aborting;
}

// An error without a subject belongs to MPI_COMM_SELF since MPI 4.0, and to MPI_COMM_WORLD in older programs.
static const struct annotated *responsible(struct object *subject) {
  if (subject) return (struct annotated *)subject;
  return survives(&comm_self.base) ? &comm_self.base : &comm_world.base;
}

bool errhandler_returns(struct object *subject) {
  return survives(responsible(subject));
}

void errhandler_notify(struct object *subject, int code) {
  const struct annotated *owner = responsible(subject);
  intptr_t handle = owner->object.handle;
  if (handler_of(owner)->function) handler_of(owner)->function(&handle, &code);
}

void errhandler_require_kind(const struct errhandler *errhandler, enum handle_kind kind) {
  if (errhandler->function && errhandler->serves != kind)
    reject(FINDING_BAD_ERRHANDLER, MPI_ERR_ERRHANDLER, "the error handler was created for a %s, not for a %s",
           handle_kind_name(errhandler->serves), handle_kind_name(kind));
}

static MPI_Errhandler create(enum handle_kind serves, handler_function *function) {
  struct errhandler *errhandler = object_new(HANDLE_ERRHANDLER, sizeof *errhandler, NULL);
  errhandler->serves = serves;
  errhandler->function = function;
  return object_hand_out(errhandler);
}

static void set(struct annotated *subject, struct errhandler *errhandler) {
  errhandler_require_kind(errhandler, subject->object.kind);
  object_retain(errhandler);
  object_release(subject->errhandler);
  subject->errhandler = errhandler;
}

static MPI_Errhandler get(const struct annotated *subject) {
  return object_hand_out(object_retain(handler_of(subject)));
}

static void call(struct annotated *subject, int code) {
  if (!survives(subject))
    report_fatal(FINDING_MPI_ABORT, "the program raises error code %d, and errors are fatal", code);
  struct entry *entry = entry_suspend();
  errhandler_notify(&subject->object, code);
  entry_resume(entry);
}

#define HANDLER_CALLS(prefix, type, kind, function_type)                                                               \
  void mpi_##prefix##_create_errhandler(function_type *function, MPI_Errhandler *handle) {                             \
    *handle = create(kind, (handler_function *)function);                                                              \
  }                                                                                                                    \
  void mpi_##prefix##_set_errhandler(struct type *subject, struct errhandler *errhandler) {                            \
    set(&subject->base, errhandler);                                                                                   \
  }                                                                                                                    \
  void mpi_##prefix##_get_errhandler(struct type *subject, MPI_Errhandler *handle) {                                   \
    *handle = get(&subject->base);                                                                                     \
  }                                                                                                                    \
  void mpi_##prefix##_call_errhandler(struct type *subject, int code) {                                                \
    call(&subject->base, code);                                                                                        \
  }

HANDLER_CALLS(comm, comm, HANDLE_COMM, MPI_Comm_errhandler_function)
HANDLER_CALLS(win, window, HANDLE_WINDOW, MPI_Win_errhandler_function)
HANDLER_CALLS(session, session, HANDLE_SESSION, MPI_Session_errhandler_function)

void mpi_errhandler_free(MPI_Errhandler *handle) {
  object_withdraw(check_errhandler(*handle, "errhandler"));
  *handle = MPI_ERRHANDLER_NULL;
}
