// Partitioned communication. The whole buffer travels as one message once every partition is ready, which is all that
// the standard promises. Each pair of requests has a context of its own, from the order in which they were made.
#include <string.h>

#include "mpi/calls/arguments.h"
#include "mpi/calls/edition.h"
#include "mpi/calls/implementations.h"
#include "mpi/calls/library.h"
#include "mpi/calls/threads.h"
#include "mpi/communicators/comm.h"
#include "mpi/communicators/context.h"
#include "mpi/messages/transfer.h"
#include "mpi/requests/launch.h"
#include "mpi/requests/reply.h"
#include "mpi/requests/status.h"

static void start_send(struct request *request) {
  struct transfer *transfer = &request->transfer;
  memset(transfer->ready, 0, transfer->partitions);
  transfer->unready = transfer->partitions;
  if (transfer->unready)
    request->progress = HELD;
  else
    transfer_start(request);
}

static void finish_receive(struct request *request) {
  int64_t bytes = status_bytes(&request->status);
  if ((size_t)bytes < buffer_bytes(&request->receive))
    report(FINDING_BAD_PARTITION, "the partitioned send has %" PRId64 " bytes, but its receive has %zu", bytes,
           buffer_bytes(&request->receive));
}

static void give_partitions_back(struct request *request) {
  struct transfer *transfer = &request->transfer;
  if (!transfer->holders) return;
  for (int partition = transfer->partitions; partition--;) request_free_holder(&transfer->holders[partition]);
  guest_free(transfer->holders);
  transfer->holders = NULL;
}

static const struct request_class send_class = {start_send, transfer_take, .sends_later = true};
static const struct request_class receive_class = {transfer_start, transfer_take, finish_receive,
                                                   .query = give_partitions_back, .dispose = give_partitions_back};

static uint64_t pair_context(const struct comm *comm, int peer, int tag, bool sending) {
  if (peer == MPI_PROC_NULL) return 0;
  int sender = sending ? library.rank : comm->peers->ranks[peer],
      receiver = sending ? comm->peers->ranks[peer] : library.rank;
  uint64_t channel =
      context_derive(context_derive(comm->context, PURPOSE_PARTITIONS), (uint64_t)sender << 32 | receiver);
  channel = context_derive(channel, tag);
  return context_derive(channel, context_tally(channel + sending));
}

void mpi_psend_init(const void *address, int partitions, int64_t count, struct datatype *type, int destination, int tag,
                    struct comm *comm, struct info *info, MPI_Request *handle) {
  (void)info;
  struct request draft = transfer_draft(comm);
  transfer_add_send(&draft, &(struct buffer){(char *)address, checked_product(partitions, count), type, "buf"},
                    destination, tag);
  draft.class = &send_class;
  draft.transfer.context = pair_context(comm, destination, tag, true);
  draft.transfer.partitions = partitions;
  draft.transfer.ready = temporary(partitions, sizeof(bool));
  launch_request(&draft, PERSISTENT(handle), MPI_STATUS_IGNORE);
}

void mpi_precv_init(void *address, int partitions, int64_t count, struct datatype *type, int source, int tag,
                    struct comm *comm, struct info *info, MPI_Request *handle) {
  (void)info;
  struct request draft = transfer_draft(comm);
  transfer_add_receive(&draft, &(struct buffer){address, checked_product(partitions, count), type, "buf"}, source, tag);
  draft.class = &receive_class;
  draft.transfer.context = pair_context(comm, source, tag, false);
  draft.transfer.partitions = partitions;
  launch_request(&draft, PERSISTENT(handle), MPI_STATUS_IGNORE);
}

static void check_partition(const struct request *request, int partition) {
  if (partition < 0 || partition >= request->transfer.partitions)
    reject_value(FINDING_BAD_PARTITION, MPI_ERR_ARG, "the partition", SHOW_NUMBER, partition, "the request has only %d",
                 request->transfer.partitions);
}

static struct buffer partition_of(struct buffer buffer, int partition, int partitions) {
  buffer.count /= partitions;
  buffer.address += partition * buffer.count * datatype_extent(buffer.type);
  return buffer;
}

static void own_partition(const struct request *request, int partition) {
  struct buffer part = partition_of(request->send, partition, request->transfer.partitions);
  check_buffer(&part, USE_SEND);
  buffer_own(&part, request->slot, false, entry_name(), entry_stack());
}

void mpi_pready(int partition, MPI_Request handle) {
  struct request *request = check_request(handle, "request");
  if (request->class != &send_class || request->progress == INACTIVE)
    reject(FINDING_BAD_REQUEST, MPI_ERR_REQUEST, "the request must be from MPI_Psend_init, and started");
  check_partition(request, partition);
  if (request->transfer.ready[partition])
    reject(FINDING_BAD_PARTITION, MPI_ERR_ARG, "partition %d is ready already", partition);
  if (request->transfer.sends) own_partition(request, partition);
  request->transfer.ready[partition] = true;
  if (--request->transfer.unready) return;
  request->progress = POSTED;
  threads_note_change();
  transfer_start(request);
}

void mpi_pready_range(int low, int high, MPI_Request handle) {
  check_range(high, low, INT_MAX - 1, "partition_high");
  for (int partition = low; partition <= high; partition++) mpi_pready(partition, handle);
}

void mpi_pready_list(int count, const int *partitions, MPI_Request handle) {
  for (int i = 0; i < count; i++) mpi_pready(partitions[i], handle);
}

// The whole message has come, but the program may use only the partitions that it has asked about.
static void hold_partitions(struct request *request) {
  struct transfer *transfer = &request->transfer;
  transfer->holders = allocate(transfer->partitions, sizeof *transfer->holders);
  for (int partition = 0; partition < transfer->partitions; partition++) {
    struct buffer part = partition_of(request->receive, partition, transfer->partitions);
    transfer->holders[partition] = request_new_holder();
    buffer_own(&part, transfer->holders[partition]->slot, true, request->object.creator, request->stack);
  }
}

void mpi_parrived(MPI_Request handle, int partition, int *flag) {
  struct request *request = check_request_or_null(handle, "request");
  *flag = !request || request->progress == INACTIVE;
  if (*flag) return;
  if (request->class != &receive_class)
    reject(FINDING_BAD_REQUEST, MPI_ERR_REQUEST, "the request must be from MPI_Precv_init");
  check_partition(request, partition);
  bool divided = request->progress == POSTED && request->transfer.partitions > 1;
  if (divided) report_bound(BOUND_PARTITIONS, NULL);
  *flag = reply_await(&request, 1, WAIT_ALL, true);
  if (*flag && divided && edition_owns_partitions()) hold_partitions(request);
  if (request->transfer.holders) request_free_holder(&request->transfer.holders[partition]);
}
