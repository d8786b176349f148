#include "mpi/requests/request.h"

#include "mpi/buffers/overlap.h"
#include "mpi/buffers/region.h"
#include "mpi/calls/arguments.h"
#include "mpi/calls/edition.h"
#include "mpi/calls/library.h"
#include "mpi/calls/threads.h"
#include "mpi/communicators/comm.h"
#include "mpi/requests/status.h"

static struct blocks used(const struct buffer *buffer) {
  return buffer->type ? blocks_of(buffer) : (struct blocks){0};
}

struct blocks request_given(const struct request *request) {
  return request->given ? *request->given : used(&request->send);
}

struct blocks request_taken(const struct request *request) {
  return request->taken ? *request->taken : used(&request->receive);
}

static void retain(void *object) {
  object_retain(object);
}

static void for_each_held(struct request *request, void (*action)(void *)) {
  struct blocks sides[] = {request_given(request), request_taken(request)};
  for (size_t side = 0; side < 2; side++)
    for (size_t i = 0; i < sides[side].count; i++) action(sides[side].items[i].type);
  action(request->op);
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

SIDE_PATH struct request *request_new(const struct request *draft) {
  struct request *request = object_new(HANDLE_REQUEST, sizeof *request, clear_request);
  request->object.mark = draft->object.mark + 31 * (uintptr_t)draft->send.address + (uintptr_t)draft->receive.address;
  object_hand_out_from(request, draft->slot ? draft->slot - 1 : 0);
  request_redefine(request, draft);
  return request;
}

struct request *request_new_hidden(const struct request *draft) {
  struct request *request = request_new(draft);
  request->object.hidden = true;
  return request;
}

static const struct request_class holder_class = {0};

SIDE_PATH static struct request *lend_slot(struct request *draft) {
  struct request copy = *draft;
  copy.class = &holder_class;
  copy.progress = INACTIVE;
  struct request *holder = request_new_hidden(&copy);
  draft->slot = holder->slot;
  draft->object.creator = entry_name();
  return holder;
}

struct request *request_lend_slot(struct request *draft) {
  return threads_have_company() ? lend_slot(draft) : NULL;
}

struct request *request_new_holder(void) {
  return request_new_hidden(&(struct request){.class = &holder_class});
}

void request_free_holder(struct request **holder) {
  if (!*holder) return;
  guest_disown((*holder)->slot);
  request_free(*holder);
  *holder = NULL;
}

SIDE_PATH static void check_all_blocks(const struct request *request) {
  if (!request->class->sends_later) check_blocks(request_given(request), USE_SEND);
  check_blocks(request_taken(request), USE_STORE);
  if (!request->in_place) check_no_alias(request_given(request), request_taken(request));
}

SIDE_PATH static void check_apart(const struct request *request) {
  check_no_alias(blocks_of(&request->send), blocks_of(&request->receive));
}

void request_check_buffers(const struct request *request) {
  if (request->internal) return;
  if (request->given || request->taken || request->class->sends_later) {
    check_all_blocks(request);
    return;
  }
  if (request->send.type) check_buffer(&request->send, USE_SEND);
  if (request->receive.type) check_buffer(&request->receive, USE_STORE);
  if (request->send.type && request->receive.type && !request->in_place) check_apart(request);
}

SIDE_PATH static void own(const struct request *request, struct blocks blocks, bool exclusive) {
  for (size_t i = 0; i < blocks.count; i++)
    buffer_own(&blocks.items[i], request->slot, exclusive, request->object.creator, request->stack);
}

static bool lie_in_region(struct blocks blocks) {
  for (size_t i = 0; i < blocks.count; i++)
    if (region_overlaps_buffer(&blocks.items[i])) return true;
  return false;
}

static void add_exposed_field(struct blocks blocks) {
  guest_field("", 0);
  for (size_t i = 0; i < blocks.count; i++)
    if (region_overlaps_buffer(&blocks.items[i])) buffer_append_ranges(&blocks.items[i], SIZE_MAX);
}

SIDE_PATH static void occupy_regions(const struct request *request) {
  struct blocks given = request_given(request), taken = request_taken(request);
  if (!lie_in_region(given) && !lie_in_region(taken)) return;
  entry_record(RECORD_OCCUPY, &request->slot, sizeof request->slot);
  add_exposed_field(given);
  add_exposed_field(taken);
}

void request_occupy_regions(const struct request *request) {
  if (object_places(HANDLE_REGION) && edition_occupies_regions()) occupy_regions(request);
}

void request_start(struct request *request) {
  assert(request->progress == INACTIVE);
  library_require_communication();
  request->progress = POSTED;
  request->status = EMPTY_STATUS;
  if (request->slot) request->stack = entry_stack();
  request->class->start(request);
  if (!request->slot || (request->internal && !request->object.handle)) return;
  if (!request->class->sends_later) own(request, request_given(request), false);
  own(request, request_taken(request), true);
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

SIDE_PATH void request_free(struct request *request) {
  if (request->progress != INACTIVE) guest_disown(request->slot);
  if (request->class->dispose) request->class->dispose(request);
  object_withdraw(request);
}

void request_retire(struct request *request) {
  assert(request->progress == REPORTED);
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
