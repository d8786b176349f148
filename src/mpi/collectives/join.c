#include "mpi/collectives/join.h"

#include <stdio.h>
#include <string.h>

#include "mpi/buffers/parcel.h"
#include "mpi/calls/edition.h"
#include "mpi/calls/entry.h"
#include "mpi/calls/library.h"
#include "mpi/calls/report.h"
#include "mpi/calls/threads.h"
#include "mpi/collectives/displacements.h"
#include "mpi/communicators/comm.h"
#include "mpi/communicators/hints.h"
#include "mpi/datatypes/type_signature.h"
#include "mpi/requests/choice.h"
#include "mpi/requests/launch.h"
#include "mpi/requests/request.h"
#include "protocol/details.h"

struct join_term {
  struct join_term *next;
  enum join_field scope;
  size_t size;
  char detail[];
};

struct join *join_new(struct comm *comm, size_t room) {
  threads_note_collective(comm->context);
  struct join *join = temporary(1, sizeof *join + 2 * room * (sizeof(struct buffer) + sizeof(struct join_route)));
  join->head =
      (struct join_head){comm->context, .function = entry_base_function(), .root = NO_RANK, .side = comm->side};
  join->comm = comm;
  join->room = room;
  join->given.items = (struct buffer *)(join + 1);
  join->taken.items = join->given.items + room;
  join->sends.items = (struct join_route *)(join->taken.items + room);
  join->receives.items = join->sends.items + room;
  return join;
}

struct join *join_new_rooted(struct comm *comm, int root) {
  int32_t world_rank = root == MPI_PROC_NULL ? NO_RANK : root == MPI_ROOT ? library.rank : comm->peers->ranks[root];
  struct join *join = join_new(comm, world_rank == library.rank ? comm->peers->size : 1);
  join->head.root = world_rank;
  return join;
}

bool join_is_root(const struct join *join) {
  return join->head.root == library.rank;
}

static uint32_t add_block(struct blocks *blocks, struct buffer block) {
  if (!blocks->count) blocks->base = block.address;
  blocks->items[blocks->count] = block;
  return blocks->count++;
}

uint32_t join_give(struct join *join, struct buffer block) {
  assert(join->given.count < join->room);
  return add_block(&join->given, block);
}

uint32_t join_take(struct join *join, struct buffer block) {
  assert(join->taken.count < join->room);
  return add_block(&join->taken, block);
}

void join_add_array(struct join *join, struct numbers array, int count, const char *name) {
  if (!array.items || !count || !edition_checks_arrays()) return;
  if (!join->arrays) join->arrays = temporary(1, sizeof *join->arrays);
  struct join_arrays *arrays = join->arrays;
  struct range range = {(uintptr_t)array.items, count * array.width};
  for (size_t i = 0; i < arrays->count; i++)
    if (arrays->ranges[i].address == range.address && arrays->ranges[i].size >= range.size) return;
  check_elements(array.items, count, array.width, USE_LOAD, name);
  assert(arrays->count < MOST_JOIN_ARRAYS);
  arrays->ranges[arrays->count++] = range;
}

static void own_arrays(const struct join_arrays *arrays, uint32_t owner) {
  for (const struct range *range = arrays->ranges; range < arrays->ranges + arrays->count; range++)
    guest_own(owner, (const void *)range->address, range->size, false, entry_name(), entry_stack());
}

static void add_route(const struct join *join, struct routes *routes, int32_t world_rank, uint32_t tag,
                      uint32_t block) {
  assert(routes->count < join->room);
  routes->items[routes->count++] = (struct join_route){world_rank, tag, block};
}

void join_send(struct join *join, int peer, uint32_t tag, uint32_t block) {
  add_route(join, &join->sends, join->comm->peers->ranks[peer], tag, block);
}

void join_receive(struct join *join, int peer, uint32_t tag, uint32_t block) {
  add_route(join, &join->receives, join->comm->peers->ranks[peer], tag, block);
}

void join_send_to_all(struct join *join, uint32_t block) {
  for (int peer = 0; peer < join->comm->peers->size; peer++) join_send(join, peer, 0, block);
}

void join_withhold_order(struct join *join) {
  if (edition_withholds_order()) join->head.flags |= JOIN_ORDERS_NOTHING;
}

void join_set_place(struct join *join, bool in_place) {
  join->in_place = in_place;
  join->head.place = in_place ? PLACE_IN_PLACE : PLACE_SEPARATE;
}

static void add_term(struct join *join, enum join_field scope, const char *name, enum detail_type type,
                     const void *value, size_t size) {
  struct join_term *term = temporary(1, sizeof *term + DETAIL_ROOM(size)), **link = &join->terms;
  term->scope = scope;
  term->size = detail_put(term->detail, DETAIL_ROOM(size), name, type, value, size);
  while (*link) link = &(*link)->next;
  *link = term;
}

void join_add_term(struct join *join, enum join_field scope, const char *name, const char *value) {
  add_term(join, scope, name, DETAIL_TEXT, value, strlen(value));
}

void join_add_number(struct join *join, const char *name, int64_t value) {
  join_add_term(join, JOIN_TERMS, name, shown(SHOW_NUMBER, value).text);
}

void join_add_numbers(struct join *join, const char *name, const int *values, int count) {
  add_term(join, JOIN_TERMS, name, DETAIL_NUMBERS, values, (size_t)count * sizeof *values);
}

void join_add_flag(struct join *join, enum join_field scope, const char *name, bool value) {
  add_term(join, scope, name, DETAIL_FLAG, &value, sizeof value);
}

static void add_terms_field(const struct join *join, enum join_field scope) {
  guest_field("", 0);
  for (const struct join_term *term = join->terms; term; term = term->next)
    if (term->scope == scope) guest_append(term->detail, term->size);
}

// Blocks of MPI_PACKED among others, which only MPI_Alltoallw can have, make no parcels.
static bool wants_signatures(const struct join *join) {
  bool wanted = false;
  for (const struct buffer *block = join->taken.items; block < join->taken.items + join->taken.count; block++) {
    if (buffer_bytes(block) && !parcel_is_wanted(block)) return false;
    wanted |= parcel_is_wanted(block);
  }
  return wanted && !join->op;
}

static void begin_record(const struct join *join, struct join_head head) {
  choice_note_collective();
  entry_record(RECORD_JOIN, &head, sizeof head);
  group_field(join->comm->members);
  guest_field(join->sends.items, join->sends.count * sizeof(struct join_route));
  guest_field(join->receives.items, join->receives.count * sizeof(struct join_route));
  add_terms_field(join, JOIN_TERMS);
  add_terms_field(join, JOIN_SIDE_TERMS);
}

void join_post_without_data(struct comm *comm, const struct request *request) {
  struct join_head head = {comm->context, .slot = request->slot, .function = entry_base_function(), .root = NO_RANK};
  head.mode = request->object.handle ? JOIN_NONBLOCKING : JOIN_BLOCKING;
  begin_record(&(struct join){.comm = comm}, head);
}

static void start(struct request *request) {
  const struct join *join = request->join;
  struct join_head head = join->head;
  head.slot = request->slot;
  if (wants_signatures(join)) head.flags |= JOIN_WANTS_SIGNATURES;
  if (join->arrays && head.mode == JOIN_NONBLOCKING) own_arrays(join->arrays, request->slot);
  request_occupy_regions(request);
  begin_record(join, head);
  for (size_t i = 0; i < join->given.count; i++) {
    parcel_signature_field(&join->given.items[i]);
    guest_field("", 0);
    buffer_append(&join->given.items[i]);
  }
  for (size_t i = 0; i < join->taken.count; i++) {
    struct buffer expected = join->taken.items[i];
    expected.count += join->margins.before + join->margins.after;
    type_signature_field(&expected);
    guest_field("", 0);
  }
}

static void take(struct request *request, const struct completion *completion) {
  struct join *join = request->join;
  if (!completion->size) return;
  if (join->op) {
    join->operands = op_take_operands(join->op, join->taken.items, join->margins, join->receives.count);
    return;
  }
  bool with_signatures = wants_signatures(join);
  for (size_t i = 0; i < join->receives.count; i++) {
    const struct buffer *block = &join->taken.items[join->receives.items[i].block - join->given.count];
    buffer_take(block, SIZE_MAX);
    if (with_signatures && buffer_bytes(block)) parcel_take(block, buffer_bytes(block));
  }
}

static void finish(struct request *request) {
  struct join *join = request->join;
  if (join->operands) op_finish(join->op, join->taken.items, join->operands, join->receives.count);
  join->operands = NULL;
  for (size_t i = 0; i < join->taken.count; i++) parcel_finish(&join->taken.items[i]);
  if (join->creates) join->creates->unfinished = false;
}

static void dispose(struct request *request) {
  if (request->join->arrays) request_free_holder(&request->join->arrays->holder);
}

static const struct request_class join_class = {start, take, finish, .dispose = dispose};

static void launch(struct join *join, struct form form) {
  struct request draft = {.class = &join_class,
                          .comm = join->comm,
                          .in_place = join->in_place,
                          .internal = join->internal,
                          .given = &join->given,
                          .taken = &join->taken,
                          .op = join->op,
                          .join = join};
  launch_request(&draft, form, MPI_STATUS_IGNORE);
}

// Making a persistent collective is a collective without data. Its starts then match in a context of their own.
static void prepare_persistent(struct join *join) {
  launch(&(struct join){join->head, .comm = join->comm}, BLOCKING);
  hints_note_persistent_collective(join->comm);
  join->head.context = comm_next_context(join->comm);
}

void join_run(struct join *join, struct form form) {
  join->head.mode = form.mode;
  displacements_check(join->given, false);
  displacements_check(join->taken, true);
  for (size_t i = 0; i < join->receives.count; i++) join->receives.items[i].block += join->given.count;
  if (form.mode == JOIN_PERSISTENT) prepare_persistent(join);
  launch(join, form);
  if (form.mode != JOIN_PERSISTENT || !join->arrays) return;
  join->arrays->holder = request_new_holder();
  own_arrays(join->arrays, join->arrays->holder->slot);
}

void *join_share(struct join *join, const void *bytes, size_t size, const size_t *sizes) {
  const struct group *members = join->comm->members;
  size_t total = 0;
  for (int i = 0; i < members->size; i++) total += sizes ? sizes[i] : size;
  char *all = temporary(total, 1), *next = all;
  uint32_t own = join_give(join, buffer_of(bytes, size, MPI_BYTE));
  for (int i = 0; i < members->size; i++) {
    add_route(join, &join->sends, members->ranks[i], 0, own);
    add_route(join, &join->receives, members->ranks[i], 0,
              join_take(join, buffer_of(next, sizes ? sizes[i] : size, MPI_BYTE)));
    next += sizes ? sizes[i] : size;
  }
  join->internal = true;
  join_run(join, BLOCKING);
  return all;
}
