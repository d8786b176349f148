// The calls that end requests: waits, tests, cancelling and freeing. MPI_Request_get_status is a test that leaves its
// requests active.
//
// Outputs that a call always writes are cleared before it blocks, so that their old values don't keep states apart.
#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"
#include "mpi/calls/threads.h"
#include "mpi/requests/reply.h"
#include "mpi/requests/status.h"
#include "protocol/functions.h"
#include <string.h>

enum manner { WAITING, TESTING, LOOKING };

struct list {
  int count;
  MPI_Request *handles;
  enum manner manner;
  struct request **active;
  int *indices; // of the active requests
  int active_count;
};

// A flush may wait for the request of an access, too.
static void check_unclaimed(const struct request *request) {
  const struct entry *other = request->awaiter;
  if (other && other->thread.use == THREAD_USE_WAITING && strcmp(function_name(other->call[0]), "MPI_Parrived") != 0)
    report_remark(
        &(struct remark){FINDING_THREAD_REQUEST, true, .label = "waits for it meanwhile", .stack = other->stack},
        "thread %d passes a request that thread %d has passed to %s, which may free it at any time",
        current->thread.number, other->thread.number, function_name(other->call[0]));
}

static void check_distinct(const struct list *list) {
  for (int i = 0; i < list->active_count; i++) list->active[i]->chosen = false;
  for (int i = 0; i < list->active_count; i++) {
    if (list->active[i]->chosen)
      reject(FINDING_NOT_UNIQUE, MPI_ERR_REQUEST, "array_of_requests[%d] repeats an earlier request", list->indices[i]);
    list->active[i]->chosen = true;
  }
}

static struct list list_active(int count, const MPI_Request *handles, enum manner manner) {
  struct list list = {count, (MPI_Request *)handles, manner, .active = temporary(count, sizeof(void *) + sizeof(int))};
  list.indices = (int *)(list.active + count);
  for (int i = 0; i < count; i++) {
    struct request *request = check_request_or_null(handles[i], "a member of array_of_requests");
    if (!request || request->progress == INACTIVE) continue;
    check_unclaimed(request);
    list.indices[list.active_count] = i;
    list.active[list.active_count++] = request;
  }
  if (manner != LOOKING) check_distinct(&list);
  return list;
}

static int conclude(struct request *request, MPI_Request *handle, enum manner manner, MPI_Status *status) {
  int code = request_give_status(request, status);
  request->chosen = false;
  if (manner == LOOKING) return code;
  // The request may hold the last reference to the communicator whose error handler applies.
  if (code != MPI_SUCCESS) object_retain(current->subject = (struct object *)request->comm);
  if (!request->persistent) *handle = MPI_REQUEST_NULL;
  request_retire(request);
  return code;
}

static bool complete_one(MPI_Request *handle, enum manner manner, MPI_Status *status) {
  struct request *request = check_request_or_null(*handle, "request");
  if (!request || request->progress == INACTIVE) {
    if (manner != WAITING) reply_make_progress();
    status_set_empty(status);
    return true;
  }
  check_unclaimed(request);
  status_clear(status, 1);
  if (!reply_await(&request, 1, WAIT_ALL, manner != WAITING)) return false;
  current->code = conclude(request, handle, manner, status);
  return true;
}

static MPI_Status *status_at(MPI_Status *statuses, int index) {
  return statuses ? &statuses[index] : NULL;
}

// MPI_ERROR is set in all the statuses if any request has failed, and otherwise in none.
static void conclude_several(const struct list *list, int active, MPI_Status *statuses, int position) {
  int code = conclude(list->active[active], &list->handles[list->indices[active]], list->manner,
                      status_at(statuses, position));
  if (code != MPI_SUCCESS && current->code == MPI_SUCCESS) {
    current->code = MPI_ERR_IN_STATUS;
    for (int i = 0; statuses && i < position; i++) statuses[i].MPI_ERROR = MPI_SUCCESS;
  }
  if (statuses && current->code != MPI_SUCCESS) statuses[position].MPI_ERROR = code;
}

static bool complete_all(struct list list, MPI_Status *statuses) {
  if (list.manner == WAITING) status_clear(statuses, list.count);
  if (!reply_await(list.active, list.active_count, WAIT_ALL, list.manner != WAITING)) return false;
  for (int i = 0, active = 0; i < list.count; i++) {
    if (active < list.active_count && list.indices[active] == i)
      conclude_several(&list, active++, statuses, i);
    else
      status_set_empty(status_at(statuses, i));
  }
  return true;
}

static bool complete_any(struct list list, int *index, MPI_Status *status) {
  *index = MPI_UNDEFINED;
  if (!list.active_count) {
    if (list.manner != WAITING) reply_make_progress();
    status_set_empty(status);
    return true;
  }
  status_clear(status, 1);
  if (!reply_await(list.active, list.active_count, WAIT_ANY, list.manner != WAITING)) return false;
  int active = 0;
  while (active < list.active_count && !list.active[active]->chosen) active++;
  assert(active < list.active_count);
  *index = list.indices[active];
  current->code = conclude(list.active[active], &list.handles[*index], list.manner, status);
  return true;
}

static void complete_some(struct list list, int *count, int *indices, MPI_Status *statuses) {
  check_array(indices, list.count, "array_of_indices");
  *count = list.active_count ? 0 : MPI_UNDEFINED;
  if (!list.active_count && list.manner != WAITING) reply_make_progress();
  if (!list.active_count || !reply_await(list.active, list.active_count, WAIT_SOME, list.manner != WAITING)) return;
  int done = 0;
  for (int active = 0; active < list.active_count; active++) done += list.active[active]->chosen;
  CHECK_ELEMENTS(indices, done, USE_STORE, "array_of_indices");
  CHECK_ELEMENTS(statuses, done, USE_STORE, "array_of_statuses");
  done = 0;
  for (int active = 0; active < list.active_count; active++) {
    if (!list.active[active]->chosen) continue;
    indices[done] = list.indices[active];
    conclude_several(&list, active, statuses, done++);
  }
  assert(done);
  *count = done;
}

void mpi_wait(MPI_Request *handle, MPI_Status *status) {
  complete_one(handle, WAITING, status);
}

void mpi_test(MPI_Request *handle, int *flag, MPI_Status *status) {
  *flag = false;
  *flag = complete_one(handle, TESTING, status);
}

void mpi_request_get_status(MPI_Request handle, int *flag, MPI_Status *status) {
  *flag = false;
  *flag = complete_one(&handle, LOOKING, status);
}

void mpi_waitall(int count, MPI_Request *handles, MPI_Status *statuses) {
  complete_all(list_active(count, handles, WAITING), statuses);
}

void mpi_testall(int count, MPI_Request *handles, int *flag, MPI_Status *statuses) {
  *flag = false;
  *flag = complete_all(list_active(count, handles, TESTING), statuses);
}

void mpi_request_get_status_all(int count, const MPI_Request *handles, int *flag, MPI_Status *statuses) {
  *flag = false;
  *flag = complete_all(list_active(count, handles, LOOKING), statuses);
}

void mpi_waitany(int count, MPI_Request *handles, int *index, MPI_Status *status) {
  complete_any(list_active(count, handles, WAITING), index, status);
}

void mpi_testany(int count, MPI_Request *handles, int *index, int *flag, MPI_Status *status) {
  *flag = false;
  *flag = complete_any(list_active(count, handles, TESTING), index, status);
}

void mpi_request_get_status_any(int count, const MPI_Request *handles, int *index, int *flag, MPI_Status *status) {
  *flag = false;
  *flag = complete_any(list_active(count, handles, LOOKING), index, status);
}

void mpi_waitsome(int count, MPI_Request *handles, int *done, int *indices, MPI_Status *statuses) {
  complete_some(list_active(count, handles, WAITING), done, indices, statuses);
}

void mpi_testsome(int count, MPI_Request *handles, int *done, int *indices, MPI_Status *statuses) {
  complete_some(list_active(count, handles, TESTING), done, indices, statuses);
}

void mpi_request_get_status_some(int count, const MPI_Request *handles, int *done, int *indices, MPI_Status *statuses) {
  complete_some(list_active(count, handles, LOOKING), done, indices, statuses);
}

void mpi_cancel(MPI_Request *handle) {
  struct request *request = check_request(*handle, "request");
  if (request->progress == INACTIVE) reject(FINDING_BAD_REQUEST, MPI_ERR_REQUEST, "the request is not active");
  if (!request->class->cancel)
    reject(FINDING_BAD_REQUEST, MPI_ERR_REQUEST, "a request from %s can't be cancelled", request->object.creator);
  request->class->cancel(request);
}

void mpi_request_free(MPI_Request *handle) {
  struct request *request = check_request(*handle, "request");
  check_unclaimed(request);
  if (request->progress == INACTIVE || request->progress == REPORTED)
    request_free(request);
  else if (request->class->release)
    request->class->release(request);
  else
    reject(FINDING_BAD_REQUEST, MPI_ERR_REQUEST, "an active request from %s must be completed, not freed",
           request->object.creator);
  *handle = MPI_REQUEST_NULL;
}
