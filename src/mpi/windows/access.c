#include "mpi/windows/access.h"

#include <string.h>

#include "mpi/buffers/overlap.h"
#include "mpi/buffers/region.h"
#include "mpi/calls/arguments.h"
#include "mpi/calls/edition.h"
#include "mpi/calls/implementations.h"
#include "mpi/calls/sort.h"
#include "mpi/calls/threads.h"
#include "mpi/collectives/op.h"
#include "mpi/communicators/comm.h"
#include "mpi/datatypes/contents.h"
#include "mpi/datatypes/type_signature.h"
#include "mpi/objects/info.h"
#include "mpi/requests/choice.h"
#include "mpi/requests/reply.h"

// The buffers that it doesn't use have no type. The target's address is at first its displacement.
struct access {
  enum access_kind kind;
  struct buffer origin, compare, result, target;
  int rank;
  const struct op *op;
  struct window *window;
  MPI_Request *handle; // NULL unless the call gives a request
};

// The explorer writes the results into windows itself, so they don't count as this rank's stores.
static void take(struct request *request, const struct completion *completion) {
  assert(completion->size <= buffer_bytes(&request->receive));
  if (request->receive.type) buffer_take_untracked(&request->receive, completion->size);
}

static void start(struct request *request) {
  if (!request->access.window) {
    request->progress = REPORTED;
    return;
  }
  struct target *target = &request->access.window->targets[request->access.target];
  struct request **head = &target->accesses;
  target->unflushed = true;
  request->access.next = *head;
  request->access.link = head;
  if (*head) (*head)->access.link = &request->access.next;
  *head = request;
}

static void finish(struct request *request) {
  struct request *next = request->access.next;
  *request->access.link = next;
  if (next) next->access.link = request->access.link;
  request->access.next = NULL;
  request->access.link = NULL;
}

static const struct request_class access_class = {start, take, .finish = finish};

// Returns their number, and lists them unless `list` is NULL.
static size_t list_posted(const struct window *window, const bool *targets, struct keyed *list) {
  size_t count = 0;
  for (int rank = 0; rank < window->comm->group->size; rank++)
    for (struct request *each = targets[rank] ? window->targets[rank].accesses : NULL; each;
         each = each->access.next, count++)
      if (list) list[count] = (struct keyed){each->slot, (uintptr_t)each};
  return count;
}

static bool are_awaited(const struct window *window, const bool *targets) {
  for (int rank = 0; rank < window->comm->group->size; rank++)
    for (struct request *each = targets[rank] ? window->targets[rank].accesses : NULL; each; each = each->access.next)
      if (each->awaiter) return true;
  return false;
}

// Another thread that waits for some of them will free those.
size_t access_await(struct window *window, const bool *targets, struct request *other) {
  while (threads_have_company() && are_awaited(window, targets)) threads_await_change();
  size_t count = list_posted(window, targets, NULL);
  struct keyed *order = temporary(count + 1, sizeof *order + sizeof(struct request *));
  struct request **requests = (struct request **)(order + count);
  list_posted(window, targets, order);
  sort_keyed(order, count);
  for (size_t i = 0; i < count; i++) requests[i] = (struct request *)order[i].value;
  requests[count] = other;
  reply_await(requests, count + (other != NULL), WAIT_ALL, false);
  for (size_t i = 0; i < count; i++)
    if (requests[i]->object.hidden) request_retire(requests[i]);
  return count;
}

// As if one side sent and the other received.
static void check_match(const struct buffer *from, const char *from_name, const struct buffer *to,
                        const char *to_name) {
  struct term terms[2];
  struct signature_difference difference;
  enum signature_match match =
      signature_compare(type_signature(from, &terms[0]), type_signature(to, &terms[1]), &difference);
  static const enum finding_kind kinds[] = {[SIGNATURE_SYNONYMS] = FINDING_SYNONYMS,
                                            [SIGNATURE_UNTYPED] = FINDING_RMA_UNTYPED,
                                            [SIGNATURE_DIFFERS] = FINDING_RMA_TYPE_MISMATCH};
  if (match != SIGNATURE_AGREES)
    report(kinds[signature_match_in(guest_rules()->edition, match)],
           "element %" PRIu64 " is %s at the %s, but %s at the %s", difference.element,
           shown(SHOW_HANDLE, difference.left).text, from_name, shown(SHOW_HANDLE, difference.right).text, to_name);
  if (buffer_bytes(from) > buffer_bytes(to))
    reject(FINDING_RMA_TRUNCATED, MPI_ERR_TRUNCATE, "the %zu bytes of the %s don't fit into the %zu of the %s",
           buffer_bytes(from), from_name, buffer_bytes(to), to_name);
}

static void check_unit(const struct buffer *buffer, const struct buffer *target) {
  if (!buffer->type || !buffer_bytes(buffer)) return;
  if (!buffer->type->unit)
    reject(FINDING_BAD_DATATYPE, MPI_ERR_TYPE, "the datatypes of an accumulate must consist of one predefined type");
  if (buffer_bytes(target) && buffer->type->unit != target->type->unit)
    reject(FINDING_RMA_TYPE_MISMATCH, MPI_ERR_TYPE, "%s holds %s, but the target %s", buffer->name,
           shown(SHOW_HANDLE, buffer->type->unit).text, shown(SHOW_HANDLE, target->type->unit).text);
}

static void check_types(const struct access *access) {
  checked_product(access->target.count, access->target.type->size);
  if (access->origin.type) check_buffer_arguments(&access->origin, USE_SEND);
  if (access->result.type) check_buffer_arguments(&access->result, USE_STORE);
  if (access->op) {
    check_unit(&access->target, &access->target);
    check_unit(&access->origin, &access->target);
    check_unit(&access->result, &access->target);
    op_check_accumulate(access->op, access->target.type->unit);
  }
  if (access->origin.type) check_match(&access->origin, "origin", &access->target, "target");
  if (access->result.type) check_match(&access->target, "target", &access->result, access->op ? "result" : "origin");
}

// Turns the target's displacement into its address. Only the model knows the bounds of a dynamic window.
static void locate(struct access *access) {
  struct buffer *target = &access->target;
  const struct window_part *part = &access->window->targets[access->rank].part;
  int64_t displacement = (intptr_t)target->address;
  if (access->window->flavor == MPI_WIN_FLAVOR_DYNAMIC) return;
  check_not_negative(FINDING_BAD_ARGUMENT, MPI_ERR_DISP, displacement, "target_disp");
  target->address = (char *)(part->address + checked_product(displacement, part->unit));
  if (!buffer_bytes(target)) return;
  struct bounds bounds = buffer_bounds(target);
  int64_t first = (int64_t)(bounds.first - part->address), end = (int64_t)(bounds.end - part->address);
  if (first < 0 || end < first || end > part->size)
    reject(FINDING_RMA_OUTSIDE, MPI_ERR_RMA_RANGE,
           "the access covers bytes %" PRId64 " to %" PRId64 " of rank %d's window, which has %" PRId64, first, end - 1,
           access->rank, part->size);
}

static void append_ranges_if_exposed(const struct buffer *buffer, size_t size) {
  if (region_overlaps_buffer(buffer)) buffer_append_ranges(buffer, size);
}

static bool is_no_op(const struct op *op) {
  return op->object.handle == (intptr_t)MPI_NO_OP;
}

// The model lets MPI_NO_OP meet any other operation, as the default hint does.
static void note_no_op(const struct window *window) {
  const char *operations = info_look_up(window->base.hints, "accumulate_ops");
  if (operations && !strcmp(operations, "same_op")) report_bound(BOUND_UNCHECKED_HINT, "accumulate_ops");
}

// The orders that the window's hint gives up, on a platform that makes use of that.
static uint16_t orders_given_up(const struct window *window) {
  const char *kept = info_look_up(window->base.hints, "accumulate_ordering");
  if (!kept) return 0;
  uint16_t unordered = (strstr(kept, "rar") ? 0 : ORDER_RAR) | (strstr(kept, "raw") ? 0 : ORDER_RAW) |
                       (strstr(kept, "war") ? 0 : ORDER_WAR) | (strstr(kept, "waw") ? 0 : ORDER_WAW);
  if (unordered) report_bound(BOUND_HINTS, "accumulate_ordering");
  return guest_rules()->overtaking ? unordered : 0;
}

static void emit(const struct access *access, uint32_t slot, enum epoch_kind epoch, size_t bytes) {
  const struct comm *comm = access->window->comm;
  struct access_head head = {comm->context, slot, comm->group->ranks[access->rank], .kind = access->kind,
                             .epoch = epoch};
  if (access->op) head.operation = access->op->object.handle;
  if (access_kind_is_atomic(access->kind)) {
    head.type = access->target.type->unit;
    head.unordered = orders_given_up(access->window);
  }
  if (access_kind_is_atomic(access->kind) && access_kind_fetches(access->kind)) choice_open();
  if (access->op && is_no_op(access->op)) note_no_op(access->window);
  entry_record(RECORD_ACCESS, &head, sizeof head);
  guest_field("", 0);
  buffer_append_ranges(&access->target, bytes);
  guest_field("", 0);
  buffer_append(&access->origin);
  buffer_append(&access->compare);
  guest_field("", 0);
  append_ranges_if_exposed(&access->origin, SIZE_MAX);
  append_ranges_if_exposed(&access->compare, SIZE_MAX);
  guest_field("", 0);
  append_ranges_if_exposed(&access->result, bytes);
}

static void post(struct access *access, struct request *draft, enum epoch_kind epoch, size_t bytes) {
  struct request *request = access->handle ? request_new(draft) : request_new_hidden(draft);
  if (bytes) emit(access, request->slot, epoch, bytes);
  request_start(request);
  if (bytes) buffer_own(&access->compare, request->slot, false, entry_name(), entry_stack());
  if (access->handle) *access->handle = (MPI_Request)request->object.handle;
}

static void launch(struct access access) {
  struct request draft = {.class = &access_class};
  enum epoch_kind epoch = EPOCH_LOCK;
  size_t bytes = 0;
  if (access.rank != MPI_PROC_NULL) {
    check_types(&access);
    locate(&access);
    bytes = buffer_bytes(access.result.type ? &access.target : &access.origin);
    if (bytes)
      draft = (struct request){.class = &access_class,
                               .send = access.origin,
                               .receive = access.result,
                               .access = {access.window, .target = access.rank}};
    request_check_buffers(&draft);
    if (access.compare.type) check_buffer(&access.compare, USE_SEND);
    if (access.origin.type) check_no_overlap(blocks_of(&access.target));
    epoch = window_epoch_of_access(access.window, access.rank);
  }
  if (access.handle && epoch != EPOCH_LOCK)
    report(FINDING_RMA_WRONG_EPOCH, "accesses with a request are allowed only under a lock");
  if (bytes || access.handle) post(&access, &draft, epoch, bytes);
}

void mpi_rput(const struct buffer *origin, int rank, const struct buffer *target, struct window *window,
              MPI_Request *handle) {
  launch((struct access){ACCESS_PUT, *origin, .target = *target, rank, .window = window, handle});
}

void mpi_put(const struct buffer *origin, int rank, const struct buffer *target, struct window *window) {
  mpi_rput(origin, rank, target, window, NULL);
}

void mpi_rget(const struct buffer *origin, int rank, const struct buffer *target, struct window *window,
              MPI_Request *handle) {
  launch((struct access){ACCESS_GET, .result = *origin, *target, rank, .window = window, handle});
}

void mpi_get(const struct buffer *origin, int rank, const struct buffer *target, struct window *window) {
  mpi_rget(origin, rank, target, window, NULL);
}

void mpi_raccumulate(const struct buffer *origin, int rank, const struct buffer *target, struct op *op,
                     struct window *window, MPI_Request *handle) {
  if (is_no_op(op)) reject(FINDING_BAD_OPERATION, MPI_ERR_OP, "MPI_NO_OP is only for calls that fetch");
  launch((struct access){ACCESS_ACCUMULATE, *origin, .target = *target, rank, op, window, handle});
}

void mpi_accumulate(const struct buffer *origin, int rank, const struct buffer *target, struct op *op,
                    struct window *window) {
  mpi_raccumulate(origin, rank, target, op, window, NULL);
}

void mpi_rget_accumulate(const struct layout *layout, const struct buffer *result, int rank,
                         const struct buffer *target, struct op *op, struct window *window, MPI_Request *handle) {
  struct buffer origin = {0};
  if (!is_no_op(op)) {
    origin = (struct buffer){layout->address, check_count(layout->count, layout->count_name),
                             check_committed(layout->type, layout->type_name), layout->name};
    if (!edition_takes_short_origin() && rank != MPI_PROC_NULL &&
        checked_product(origin.count, origin.type->size) < checked_product(target->count, target->type->size))
      reject(FINDING_RMA_TYPE_MISMATCH, MPI_ERR_TYPE, "the origin has less data than the target");
  }
  launch((struct access){ACCESS_FETCH_ACCUMULATE, origin, .result = *result, *target, rank, op, window, handle});
}

void mpi_get_accumulate(const struct layout *layout, const struct buffer *result, int rank, const struct buffer *target,
                        struct op *op, struct window *window) {
  mpi_rget_accumulate(layout, result, rank, target, op, window, NULL);
}

static struct access one_element(enum access_kind kind, const void *origin, void *result, struct datatype *type,
                                 int rank, int64_t displacement, struct window *window) {
  if (!contents_predefined(type)) reject(FINDING_BAD_DATATYPE, MPI_ERR_TYPE, "the datatype must be a predefined one");
  return (struct access){kind,
                         {(char *)origin, 1, type, "origin_addr"},
                         .result = {result, 1, type, "result_addr"},
                         {(char *)displacement, 1, type, "target_disp"},
                         rank,
                         .window = window};
}

void mpi_fetch_and_op(const void *origin, void *result, struct datatype *type, int rank, int64_t displacement,
                      struct op *op, struct window *window) {
  struct access access = one_element(ACCESS_FETCH_ACCUMULATE, origin, result, type, rank, displacement, window);
  access.op = op;
  if (is_no_op(op)) access.origin = (struct buffer){0};
  launch(access);
}

void mpi_compare_and_swap(const void *origin, const void *compare, void *result, struct datatype *type, int rank,
                          int64_t displacement, struct window *window) {
  struct access access = one_element(ACCESS_SWAP, origin, result, type, rank, displacement, window);
  enum family family = basic_type(type->unit)->family;
  if (family == FAMILY_FLOATING || family == FAMILY_COMPLEX || family == FAMILY_PAIR)
    reject(FINDING_BAD_DATATYPE, MPI_ERR_TYPE, "%s is not an integer, logical or byte type",
           shown(SHOW_HANDLE, type->unit).text);
  access.compare = (struct buffer){(char *)compare, 1, type, "compare_addr"};
  launch(access);
}
