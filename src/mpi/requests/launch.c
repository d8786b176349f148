#include "mpi/requests/launch.h"

#include "mpi/buffers/description.h"
#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"
#include "mpi/requests/reply.h"
#include "mpi/requests/status.h"

SIDE_PATH static void check_arguments_of(struct blocks blocks, enum use use) {
  for (size_t i = 0; i < blocks.count; i++) check_buffer_arguments(&blocks.items[i], use);
  description_emit_if_kept(blocks);
}

static void run_blocking(struct request *draft, MPI_Status *status) {
  struct request *holder = request_lend_slot(draft);
  request_start(draft);
  status_clear(status, 1);
  reply_await(&draft, 1, WAIT_ALL, false);
  current->code = request_give_status(draft, status);
  request_free_holder(&holder);
}

COMMON_PATH void launch_request(struct request *draft, struct form form, MPI_Status *status) {
  draft->persistent = form.mode == JOIN_PERSISTENT;
  if (draft->persistent) {
    check_arguments_of(request_given(draft), USE_SEND);
    check_arguments_of(request_taken(draft), USE_STORE);
  } else {
    request_check_buffers(draft);
  }
  if (form.mode == JOIN_BLOCKING) {
    run_blocking(draft, status);
    return;
  }
  struct request *request = request_new(draft);
  request->memory = temporaries_keep();
  if (!request->persistent) request_start(request);
  *form.request = (MPI_Request)request->object.handle;
}

void launch_persistent(MPI_Request handle) {
  struct request *request = check_request(handle, "request");
  if (!request->persistent)
    reject(FINDING_NOT_PERSISTENT, MPI_ERR_REQUEST, "the request from %s is not persistent", request->object.creator);
  if (request->progress != INACTIVE)
    reject(FINDING_ALREADY_ACTIVE, MPI_ERR_REQUEST, "the request from %s is still active", request->object.creator);
  request_check_buffers(request);
  request_start(request);
}

void mpi_start(MPI_Request *handle) {
  launch_persistent(*handle);
}
