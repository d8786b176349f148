#include "mpi/requests/request.h"

#include "mpi/buffers/overlap.h"
#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"
#include "mpi/calls/library.h"
#include "mpi/collectives/join.h"
#include "mpi/communicators/comm.h"
#include "mpi/requests/reply.h"
#include "mpi/requests/status.h"

static struct blocks used(const struct buffer *buffer) {
  return buffer->type ? blocks_of(buffer) : (struct blocks){0};
}

static struct blocks given(const struct request *request) {
  return request->join ? request->join->given : used(&request->send);
}

static struct blocks taken(const struct request *request) {
  return request->join ? request->join->taken : used(&request->receive);
}

static void retain(void *object) {
  object_retain(object);
}

static void for_each_held(struct request *request, void (*action)(void *)) {
  struct blocks sides[] = {given(request), taken(request)};
  for (size_t side = 0; side < 2; side++)
    for (size_t i = 0; i < sides[side].count; i++) action(sides[side].items[i].type);
  if (request->join) action(request->join->op);
  action(request->comm);
}

static void clear_request(void *object) {
  struct request *request = object;
  for_each_held(request, object_release);
  temporaries_free(request->memory);
}

void request_redefine(struct request *request, const struct request *draft) {
  struct request old = *request;
  *request = *draft;
  request->object = old.object;
  request->slot = object_place(request) + 1;
  for_each_held(request, retain);
  clear_request(&old);
}

struct request *request_new(const struct request *draft) {
  struct request *request = object_new(HANDLE_REQUEST, sizeof *request, clear_request);
  object_hand_out(request);
  request_redefine(request, draft);
  return request;
}

struct request *request_new_hidden(const struct request *draft) {
  struct request *request = request_new(draft);
  request->object.hidden = true;
  return request;
}

void request_check_buffers(const struct request *request) {
  if (request->internal) return;
  if (!request->class->sends_later) check_blocks(given(request), USE_SEND);
  check_blocks(taken(request), USE_STORE);
  if (!request->in_place) check_no_alias(given(request), taken(request));
}

static void check_arguments_of(struct blocks blocks, enum use use) {
  for (size_t i = 0; i < blocks.count; i++) check_buffer_arguments(&blocks.items[i], use);
}

static void own(const struct request *request, struct blocks blocks, bool exclusive) {
  for (size_t i = 0; i < blocks.count; i++)
    buffer_own(&blocks.items[i], request->slot, exclusive, request->object.creator, request->stack);
}

void request_start(struct request *request) {
  library_require_communication();
  request->progress = POSTED;
  request->status = EMPTY_STATUS;
  if (request->slot) request->stack = entry_stack();
  request->class->start(request);
  if (!request->slot) return;
  if (!request->class->sends_later) own(request, given(request), false);
  own(request, taken(request), true);
}

void request_launch(struct request *draft, struct form form, MPI_Status *status) {
  draft->persistent = form.mode == JOIN_PERSISTENT;
  if (draft->persistent) {
    check_arguments_of(given(draft), USE_SEND);
    check_arguments_of(taken(draft), USE_STORE);
  } else {
    request_check_buffers(draft);
  }
  if (form.mode == JOIN_BLOCKING) {
    request_start(draft);
    status_clear(status, 1);
    reply_await(&draft, 1, WAIT_ALL, false);
    current->code = request_give_status(draft, status);
    return;
  }
  struct request *request = request_new(draft);
  request->memory = temporaries_keep();
  if (!request->persistent) request_start(request);
  *form.request = (MPI_Request)request->object.handle;
}

void request_finish(struct request *request) {
  if (request->progress == REPORTED) return;
  request->progress = REPORTED;
  request->completions = 0;
  if (request->slot) guest_disown(request->slot);
  if (request->class->finish) request->class->finish(request);
}

int request_give_status(struct request *request, MPI_Status *status) {
  if (request->class->query) request->class->query(request);
  status_give(&request->status, status);
  return request->status.MPI_ERROR;
}

void request_free(struct request *request) {
  if (request->progress != INACTIVE) guest_disown(request->slot);
  if (request->class->dispose) request->class->dispose(request);
  object_withdraw(request);
}

void request_retire(struct request *request) {
  request->progress = INACTIVE;
  request->status = EMPTY_STATUS;
  request->stack = 0;
  request->chosen = false;
  if (!request->persistent) request_free(request);
}

struct request *check_request(MPI_Request handle, const char *name) {
  struct request *request = check_handle(HANDLE_REQUEST, handle, name);
  if (request->comm && !current->subject) current->subject = &request->comm->base.object;
  return request;
}

struct request *check_request_or_null(MPI_Request handle, const char *name) {
  return handle == MPI_REQUEST_NULL ? NULL : check_request(handle, name);
}

void mpi_start(MPI_Request *handle) {
  struct request *request = check_request(*handle, "request");
  if (!request->persistent)
    reject(FINDING_NOT_PERSISTENT, MPI_ERR_REQUEST, "the request from %s is not persistent", request->object.creator);
  if (request->progress != INACTIVE)
    reject(FINDING_ALREADY_ACTIVE, MPI_ERR_REQUEST, "the request from %s is still active", request->object.creator);
  request_check_buffers(request);
  request_start(request);
}

void mpi_startall(int count, MPI_Request *handles) {
  for (int i = 0; i < count; i++) mpi_start(&handles[i]);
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
  if (request->progress == INACTIVE || request->progress == REPORTED)
    request_free(request);
  else if (request->class->release)
    request->class->release(request);
  else
    reject(FINDING_BAD_REQUEST, MPI_ERR_REQUEST, "an active request from %s must be completed, not freed",
           request->object.creator);
  *handle = MPI_REQUEST_NULL;
}
