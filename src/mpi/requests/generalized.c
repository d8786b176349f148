// Generalized requests, which the program completes itself.
#include "mpi/calls/arguments.h"
#include "mpi/calls/dialect.h"
#include "mpi/calls/implementations.h"
#include "mpi/calls/threads.h"
#include "mpi/requests/launch.h"
#include "mpi/requests/request.h"
#include "mpi/requests/status.h"

static void start(struct request *request) {
  request->progress = HELD;
}

static void note_result(const struct generalized *callbacks, int code) {
  if (code != MPI_SUCCESS)
    reject(FINDING_CALLBACK_FAILED, dialect_code_in(callbacks->language, code),
           "a callback of the generalized request returned %d", code);
}

// In Fortran all arguments are addresses, and the code comes in a last one.
typedef void fortran_function(void *state, void *argument, int *ierror);

static void query(struct request *request) {
  const struct generalized *callbacks = &request->generalized;
  MPI_Status theirs = {0};
  assert(abi.status.size <= sizeof theirs);
  status_export(&request->status, &theirs);
  int code = MPI_SUCCESS;
  struct entry *entry = entry_suspend();
  if (callbacks->language == LANGUAGE_C)
    code = ((MPI_Grequest_query_function *)callbacks->query)(callbacks->state, &theirs);
  else
    ((fortran_function *)callbacks->query)(callbacks->state, &theirs, &code);
  entry_resume(entry);
  request->status = status_import(&theirs);
  request->status.MPI_ERROR = MPI_SUCCESS;
  note_result(callbacks, code);
}

static void cancel(struct request *request) {
  const struct generalized *callbacks = &request->generalized;
  int complete = request->progress != HELD, code = MPI_SUCCESS;
  struct entry *entry = entry_suspend();
  if (callbacks->language == LANGUAGE_C)
    code = ((MPI_Grequest_cancel_function *)callbacks->cancel)(callbacks->state, complete);
  else
    ((fortran_function *)callbacks->cancel)(callbacks->state, &complete, &code);
  entry_resume(entry);
  note_result(callbacks, code);
}

static void dispose(struct request *request) {
  const struct generalized *callbacks = &request->generalized;
  int code = MPI_SUCCESS;
  struct entry *entry = entry_suspend();
  if (callbacks->language == LANGUAGE_C)
    code = ((MPI_Grequest_free_function *)callbacks->free)(callbacks->state);
  else
    ((void (*)(void *, int *))callbacks->free)(callbacks->state, &code);
  entry_resume(entry);
  note_result(callbacks, code);
}

static void release(struct request *request) {
  request->generalized.freed = true;
  if (request->progress != HELD) request_free(request);
}

static const struct request_class generalized_class = {start, .query = query, .cancel = cancel, .release = release,
                                                       .dispose = dispose};

void mpi_grequest_start(MPI_Grequest_query_function *query_function, MPI_Grequest_free_function *free_function,
                        MPI_Grequest_cancel_function *cancel_function, void *state, MPI_Request *handle) {
  struct request draft = {
      .class = &generalized_class,
      .generalized = {query_function, free_function, cancel_function, state, current->language, false}};
  launch_request(&draft, NONBLOCKING(handle), MPI_STATUS_IGNORE);
}

void mpi_grequest_complete(MPI_Request handle) {
  struct request *request = check_request(handle, "request");
  if (request->class != &generalized_class || request->progress != HELD)
    reject(FINDING_BAD_REQUEST, MPI_ERR_REQUEST, "the request must be from MPI_Grequest_start, and not yet complete");
  request->progress = REPORTED;
  threads_note_change();
  if (request->generalized.freed) request_free(request);
}
