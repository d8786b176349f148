// Sends, receives and their combinations, in every mode and form.
#include "mpi/calls/implementations.h"
#include "mpi/messages/transfer.h"
#include "mpi/requests/choice.h"
#include "mpi/requests/launch.h"

#define SEND_CALL(name, send_mode)                                                                                     \
  void name(const struct buffer *buffer, int destination, int tag, struct comm *comm, struct form form) {              \
    send(buffer, destination, tag, comm, form, send_mode);                                                             \
  }

static void send(const struct buffer *buffer, int destination, int tag, struct comm *comm, struct form form,
                 enum send_mode mode) {
  struct request draft = transfer_draft(comm);
  transfer_add_send(&draft, buffer, destination, tag);
  draft.transfer.mode = mode;
  if (form.mode == JOIN_NONBLOCKING) draft.slot = choice_slot_of_send(destination);
  launch_request(&draft, form, MPI_STATUS_IGNORE);
}

SEND_CALL(mpi_send, SEND_STANDARD)
SEND_CALL(mpi_ssend, SEND_SYNCHRONOUS)
SEND_CALL(mpi_bsend, SEND_BUFFERED)
SEND_CALL(mpi_rsend, SEND_READY)

static void receive(const struct buffer *buffer, int source, int tag, struct comm *comm, struct form form,
                    MPI_Status *status) {
  struct request draft = transfer_draft(comm);
  transfer_add_receive(&draft, buffer, source, tag);
  launch_request(&draft, form, status);
}

void mpi_recv(const struct buffer *buffer, int source, int tag, struct comm *comm, MPI_Status *status) {
  receive(buffer, source, tag, comm, BLOCKING, status);
}

void mpi_irecv(const struct buffer *buffer, int source, int tag, struct comm *comm, MPI_Request *handle) {
  receive(buffer, source, tag, comm, NONBLOCKING(handle), MPI_STATUS_IGNORE);
}

void mpi_recv_init(const struct buffer *buffer, int source, int tag, struct comm *comm, MPI_Request *handle) {
  receive(buffer, source, tag, comm, PERSISTENT(handle), MPI_STATUS_IGNORE);
}

static void exchange(const struct buffer *out, int destination, int send_tag, const struct buffer *in, int source,
                     int receive_tag, struct comm *comm, struct form form, MPI_Status *status) {
  struct request draft = transfer_draft(comm);
  transfer_add_send(&draft, out, destination, send_tag);
  transfer_add_receive(&draft, in, source, receive_tag);
  draft.in_place = in == out;
  launch_request(&draft, form, status);
}

void mpi_sendrecv(const struct buffer *out, int destination, int send_tag, const struct buffer *in, int source,
                  int receive_tag, struct comm *comm, MPI_Status *status) {
  exchange(out, destination, send_tag, in, source, receive_tag, comm, BLOCKING, status);
}

void mpi_isendrecv(const struct buffer *out, int destination, int send_tag, const struct buffer *in, int source,
                   int receive_tag, struct comm *comm, MPI_Request *handle) {
  exchange(out, destination, send_tag, in, source, receive_tag, comm, NONBLOCKING(handle), MPI_STATUS_IGNORE);
}

void mpi_sendrecv_replace(const struct buffer *buffer, int destination, int send_tag, int source, int receive_tag,
                          struct comm *comm, MPI_Status *status) {
  mpi_sendrecv(buffer, destination, send_tag, buffer, source, receive_tag, comm, status);
}

void mpi_isendrecv_replace(const struct buffer *buffer, int destination, int send_tag, int source, int receive_tag,
                           struct comm *comm, MPI_Request *handle) {
  mpi_isendrecv(buffer, destination, send_tag, buffer, source, receive_tag, comm, handle);
}
