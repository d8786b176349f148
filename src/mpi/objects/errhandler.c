#include "mpi/objects/errhandler.h"

#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"

struct errhandler *check_errhandler(MPI_Errhandler handle, const char *name) {
  struct errhandler *predefined = handler_predefined(handle);
  return predefined ? predefined : check_handle(HANDLE_ERRHANDLER, handle, name);
}

void errhandler_require_kind(const struct errhandler *errhandler, enum handle_kind kind) {
  if (errhandler->function && errhandler->serves != kind)
    reject(FINDING_BAD_ERRHANDLER, MPI_ERR_ERRHANDLER, "the error handler was created for a %s, not for a %s",
           handle_kind_name(errhandler->serves), handle_kind_name(kind));
}

MPI_Errhandler errhandler_create(enum handle_kind serves, handler_function *function) {
  struct errhandler *errhandler = object_new(HANDLE_ERRHANDLER, sizeof *errhandler, NULL);
  errhandler->serves = serves;
  errhandler->function = function;
  errhandler->language = current->language;
  return object_hand_out(errhandler);
}

void errhandler_set(struct annotated *subject, struct errhandler *errhandler) {
  errhandler_require_kind(errhandler, subject->object.kind);
  object_retain(errhandler);
  object_release(subject->errhandler);
  subject->errhandler = errhandler;
}

MPI_Errhandler errhandler_get(const struct annotated *subject) {
  return object_hand_out(object_retain(handler_of(subject)));
}

void errhandler_call(struct annotated *subject, int code) {
  if (!handler_returns(&subject->object))
    report_fatal(FINDING_MPI_ABORT, "the program raises error code %d, and errors are fatal", code);
  struct entry *entry = entry_suspend();
  handler_notify(&subject->object, code);
  entry_resume(entry);
}

void mpi_errhandler_free(MPI_Errhandler *handle) {
  object_withdraw(check_errhandler(*handle, "errhandler"));
  *handle = MPI_ERRHANDLER_NULL;
}
