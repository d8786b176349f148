// Generalized requests, which the program completes itself.
#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"
#include "mpi/requests/launch.h"
#include "mpi/requests/request.h"

static void start(struct request *request) {
  request->progress = HELD;
}

static void note_result(int code) {
  if (code != MPI_SUCCESS)
    reject(FINDING_CALLBACK_FAILED, code, "a callback of the generalized request returned %d", code);
}

static void query(struct request *request) {
  struct entry *entry = entry_suspend();
  int code = request->generalized.query(request->generalized.state, &request->status);
  entry_resume(entry);
  request->status.MPI_ERROR = MPI_SUCCESS;
  note_result(code);
}

static void cancel(struct request *request) {
  struct entry *entry = entry_suspend();
  int code = request->generalized.cancel(request->generalized.state, request->progress != HELD);
  entry_resume(entry);
  note_result(code);
}

static void dispose(struct request *request) {
  struct entry *entry = entry_suspend();
  int code = request->generalized.free(request->generalized.state);
  entry_resume(entry);
  note_result(code);
}

static void release(struct request *request) {
  request->generalized.freed = true;
  if (request->progress != HELD) request_free(request);
}

static const struct request_class generalized_class = {start, .query = query, .cancel = cancel, .release = release,
                                                       .dispose = dispose};

void mpi_grequest_start(MPI_Grequest_query_function *query_function, MPI_Grequest_free_function *free_function,
                        MPI_Grequest_cancel_function *cancel_function, void *state, MPI_Request *handle) {
  struct request draft = {.class = &generalized_class,
                          .generalized = {query_function, free_function, cancel_function, state, false}};
  launch_request(&draft, NONBLOCKING(handle), MPI_STATUS_IGNORE);
}

void mpi_grequest_complete(MPI_Request handle) {
  struct request *request = check_request(handle, "request");
  if (request->class != &generalized_class || request->progress != HELD)
    reject(FINDING_BAD_REQUEST, MPI_ERR_REQUEST, "the request must be from MPI_Grequest_start, and not yet complete");
  request->progress = REPORTED;
  if (request->generalized.freed) request_free(request);
}
