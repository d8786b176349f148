// Probes, and the receives of matched messages. A matched probe claims its message for the slot of a hidden request.
#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"
#include "mpi/calls/threads.h"
#include "mpi/communicators/comm.h"
#include "mpi/communicators/hints.h"
#include "mpi/messages/transfer.h"
#include "mpi/requests/reply.h"
#include "mpi/requests/status.h"

struct message {
  struct object object;
  struct request *request;
};

static bool probe(int source, int tag, struct comm *comm, uint32_t slot, bool poll, MPI_Status *status) {
  if (source == MPI_PROC_NULL) {
    status_give(&NO_PROCESS_STATUS, status);
    return true;
  }
  hints_check_pattern(comm, source, tag);
  hints_note_probe(comm, slot != NO_SLOT);
  status_clear(status, 1);
  struct probe_head head = {comm->context, slot, transfer_source(comm, source), tag, reply_begin_call(poll)};
  entry_record(RECORD_PROBE, &head, sizeof head);
  guest_field("", 0);
  transfer_senders_field(comm, source);
  struct completion found;
  if (!reply_receive(&found)) return false;
  MPI_Status result = status_of_message(comm, &found);
  if (slot == NO_SLOT)
    threads_note_probe(comm->context, result.MPI_SOURCE, result.MPI_TAG);
  else
    threads_note_receive(comm->context, result.MPI_SOURCE, result.MPI_TAG);
  status_give(&result, status);
  return true;
}

void mpi_probe(int source, int tag, struct comm *comm, MPI_Status *status) {
  probe(source, tag, comm, NO_SLOT, false, status);
}

void mpi_iprobe(int source, int tag, struct comm *comm, int *flag, MPI_Status *status) {
  *flag = false;
  *flag = probe(source, tag, comm, NO_SLOT, true, status);
}

static bool match(int source, int tag, struct comm *comm, bool poll, MPI_Message *handle, MPI_Status *status) {
  *handle = source == MPI_PROC_NULL ? MPI_MESSAGE_NO_PROC : MPI_MESSAGE_NULL;
  if (source == MPI_PROC_NULL) return probe(source, tag, comm, NO_SLOT, poll, status);
  struct request draft = transfer_draft(comm), *request = request_new_hidden(&draft);
  if (!probe(source, tag, comm, request->slot, poll, status)) {
    request_free(request);
    return false;
  }
  struct message *message = object_new(HANDLE_MESSAGE, sizeof *message, NULL);
  message->request = request;
  *handle = object_hand_out(message);
  return true;
}

void mpi_mprobe(int source, int tag, struct comm *comm, MPI_Message *handle, MPI_Status *status) {
  match(source, tag, comm, false, handle, status);
}

void mpi_improbe(int source, int tag, struct comm *comm, int *flag, MPI_Message *handle, MPI_Status *status) {
  *flag = false;
  *flag = match(source, tag, comm, true, handle, status);
}

static void receive_claimed(const struct buffer *buffer, struct message *message, MPI_Request *handle) {
  struct request *request = message->request, draft = transfer_draft(request->comm);
  current->subject = &request->comm->base.object;
  transfer_add_receive(&draft, buffer, 0, 0);
  draft.transfer.claimed = true;
  request_check_buffers(&draft);
  request_redefine(request, &draft);
  request->object.hidden = false;
  request->object.creator = entry_name();
  request_start(request);
  object_withdraw(message);
  *handle = (MPI_Request)request->object.handle;
}

void mpi_imrecv(const struct buffer *buffer, MPI_Message *message, MPI_Request *handle) {
  if (*message == MPI_MESSAGE_NO_PROC)
    mpi_irecv(buffer, MPI_PROC_NULL, MPI_ANY_TAG, &comm_self, handle);
  else
    receive_claimed(buffer, check_handle(HANDLE_MESSAGE, *message, "message"), handle);
  *message = MPI_MESSAGE_NULL;
}

void mpi_mrecv(const struct buffer *buffer, MPI_Message *message, MPI_Status *status) {
  MPI_Request request;
  mpi_imrecv(buffer, message, &request);
  mpi_wait(&request, status);
}
