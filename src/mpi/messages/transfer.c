#include "mpi/messages/transfer.h"

#include "mpi/buffers/parcel.h"
#include "mpi/buffers/region.h"
#include "mpi/calls/edition.h"
#include "mpi/calls/entry.h"
#include "mpi/calls/handler.h"
#include "mpi/calls/implementations.h"
#include "mpi/calls/report.h"
#include "mpi/calls/threads.h"
#include "mpi/communicators/comm.h"
#include "mpi/communicators/hints.h"
#include "mpi/datatypes/type_signature.h"
#include "mpi/messages/pool.h"
#include "mpi/requests/choice.h"
#include "mpi/requests/reply.h"
#include "mpi/requests/status.h"

enum { MOST_SET_ASIDE = 4096 }; // bytes

int32_t transfer_source(const struct comm *comm, int source) {
  return source == MPI_ANY_SOURCE ? ANY_RANK : comm->peers->ranks[source];
}

void transfer_senders_field(const struct comm *comm, int source) {
  if (source == MPI_ANY_SOURCE) group_field(comm->peers);
}

// A buffer's former contents keep states apart only if a choice can come before the receive ends.
static bool can_set_aside(const struct request *request) {
  size_t size = buffer_bytes(&request->receive);
  bool outlasts_choice = request->slot || request->transfer.source == MPI_ANY_SOURCE;
  if (guest_rules()->keeps_contents) return false;
  if (!outlasts_choice || !size || size > MOST_SET_ASIDE || request->in_place || request->transfer.claimed)
    return false;
  return !region_overlaps_buffer(&request->receive);
}

static void post_receive(struct request *request) {
  struct transfer *transfer = &request->transfer;
  hints_check_pattern(request->comm, transfer->source, transfer->receive_tag);
  if (!transfer->claimed) threads_note_receive(transfer->context, transfer->source, transfer->receive_tag);
  transfer->must_fill = !request->internal && hints_promise_exact_length(request->comm);
  transfer->sets_aside = can_set_aside(request);
  struct receive_head head = {transfer->context,
                              request->slot,
                              transfer_source(request->comm, transfer->source),
                              transfer->receive_tag,
                              transfer->claimed,
                              parcel_is_wanted(&request->receive),
                              handler_returns(&request->comm->base.object),
                              transfer->sets_aside,
                              transfer_is_class_of(request) && !request->internal && !transfer->claimed &&
                                  hints_allow_overtaking(request->comm),
                              .capacity = buffer_bytes(&request->receive)};
  if (head.source == ANY_RANK) choice_open();
  entry_record(RECORD_RECEIVE, &head, sizeof head);
  type_signature_field(&request->receive);
  transfer_senders_field(request->comm, transfer->source);
  if (!transfer->sets_aside) return;
  if (transfer->source != MPI_ANY_SOURCE) guest_field("", 0);
  guest_field("", 0);
  buffer_set_aside(&request->receive);
}

static void post_send(struct request *request) {
  const struct transfer *transfer = &request->transfer;
  struct send_head head = {transfer->context, request->slot, request->comm->peers->ranks[transfer->destination],
                           transfer->send_tag, .mode = transfer->mode};
  if (transfer->mode == SEND_BUFFERED) {
    pool_charge(request->comm, buffer_bytes(&request->send), &head);
    request->progress = COMPLETE;
  }
  entry_record(RECORD_SEND, &head, sizeof head);
  parcel_signature_field(&request->send);
  guest_field("", 0);
  buffer_append(&request->send);
}

// The receive goes first, and so does its completion.
COMMON_PATH void transfer_start(struct request *request) {
  const struct transfer *transfer = &request->transfer;
  if (transfer->source == MPI_PROC_NULL) request->status = NO_PROCESS_STATUS;
  if (transfer->mode != SEND_BUFFERED) request_occupy_regions(request);
  if (transfer->receives) post_receive(request);
  if (transfer->sends) post_send(request);
  if (!transfer->receives && !transfer->sends) request->progress = REPORTED;
}

COMMON_PATH void transfer_take(struct request *request, const struct completion *completion) {
  if (request->transfer.receives && !request->completions) {
    assert(completion->size <= buffer_bytes(&request->receive));
    request->status = status_of_message(request->comm, completion);
    buffer_take(&request->receive, completion->size);
    if (request->transfer.sets_aside) buffer_take_back(&request->receive, completion->size);
    if (parcel_is_wanted(&request->receive)) parcel_take(&request->receive, completion->size);
  } else if (!request->transfer.receives && completion->flags & COMPLETION_CANCELLED) {
    mpi_status_set_cancelled(&request->status, true);
  }
}

COMMON_PATH static void finish(struct request *request) {
  request->transfer.cancelling = false;
  if (request->transfer.receives) parcel_finish(&request->receive);
  if (!request->transfer.must_fill || status_is_cancelled(&request->status)) return;
  size_t bytes = status_bytes(&request->status), room = buffer_bytes(&request->receive);
  if (bytes < room)
    report_remark(
        &(struct remark){FINDING_FALSE_HINT, .label = "began the receive", .stack = request->stack},
        "a message of %zu bytes meets a buffer of %zu on a communicator with the hint mpi_assert_exact_length", bytes,
        room);
}

static void cancel(struct request *request) {
  if (request->progress == COMPLETE) report_bound(BOUND_BUFFERED_CANCEL, NULL);
  request->transfer.cancelling = true;
  if (request->progress == POSTED) entry_record(RECORD_CANCEL, &request->slot, sizeof request->slot);
}

// The labels of its claims then say what the rank is waiting to hear.
static void hold_freed(struct request *request) {
  guest_disown(request->slot);
  buffer_own(&request->send, request->slot, false, "unanswered send with a freed request", request->stack);
  buffer_own(&request->receive, request->slot, true, "unconfirmed receive with a freed request", request->stack);
  entry_record(RECORD_RELEASE, &request->slot, sizeof request->slot);
  if (!request->transfer.receives) guest_field("", 1);
  request->object.hidden = true;
  reply_collect_freed();
}

// A receive keeps its slot and its buffer until a reply brings its message, and a send until one says that its message
// has been received. Nobody could tell that of a send that may have been cancelled.
static void release(struct request *request) {
  const struct transfer *transfer = &request->transfer;
  bool posted = request->progress == POSTED;
  bool holds = transfer->receives || (buffer_bytes(&request->send) && !transfer->cancelling);
  if (posted && holds && edition_holds_freed_buffers()) {
    hold_freed(request);
    return;
  }
  if (posted && transfer->cancelling && buffer_bytes(&request->send)) report_bound(BOUND_CANCELLED_AND_FREED, NULL);
  if (posted) entry_record(RECORD_RELEASE, &request->slot, sizeof request->slot);
  if (posted && transfer->receives)
    request->object.hidden = true;
  else
    request_free(request);
}

static const struct request_class transfer_class = {transfer_start, transfer_take, finish, .cancel = cancel,
                                                    .release = release};

struct request transfer_draft(struct comm *comm) {
  return (struct request){.class = &transfer_class, .comm = comm, .transfer.context = comm->context};
}

static void mark(struct request *draft, int peer, int tag) {
  draft->object.mark += ((uint64_t)peer << 32) + ((uint64_t)tag << 16);
}

void transfer_add_send(struct request *draft, const struct buffer *buffer, int destination, int tag) {
  draft->transfer.destination = destination;
  draft->transfer.send_tag = tag;
  mark(draft, destination, tag);
  draft->transfer.sends = destination != MPI_PROC_NULL;
  if (draft->transfer.sends) draft->send = *buffer;
}

void transfer_add_receive(struct request *draft, const struct buffer *buffer, int source, int tag) {
  draft->transfer.source = source;
  draft->transfer.receive_tag = tag;
  mark(draft, source, tag);
  draft->transfer.receives = source != MPI_PROC_NULL;
  if (draft->transfer.receives) draft->receive = *buffer;
}

bool transfer_is_class_of(const struct request *request) {
  return request->class == &transfer_class;
}
