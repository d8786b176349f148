#include "mpi/files/data_access.h"

#include <errno.h>
#include <string.h>

#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"
#include "mpi/calls/threads.h"
#include "mpi/files/pointers.h"
#include "mpi/requests/launch.h"
#include "mpi/requests/reply.h"
#include "mpi/requests/status.h"

enum positioning { AT_OFFSET, BY_INDIVIDUAL, BY_SHARED, IN_ORDER };
enum coordination { INDEPENDENT, COLLECTIVE, SPLIT };

struct order {
  enum io_action action;
  enum positioning positioning;
  enum coordination coordination;
  int64_t offset;
  struct form form;
  MPI_Status *status;
};

// It lives among the call's temporaries, which its request takes over.
struct data_access {
  struct io_head head;
  const struct view *view; // only until it has started
  const struct datarep *datarep;
  int64_t data, size; // in the view
  struct comm *joins; // if it is part of a collective
  void *converted;    // its bytes as the file has them, or NULL
  MPI_File file;
  int64_t end; // of its bytes in the file
  int64_t result;
};

static void start(struct request *request) {
  struct data_access *access = request->data_access;
  struct io_head head = access->head;
  head.slot = request->slot;
  request_occupy_regions(request);
  if (access->joins) join_post_without_data(access->joins, request);
  entry_record(RECORD_IO, &head, sizeof head);
  guest_field("", 0);
  view_append_ranges(access->view, access->data, access->size);
  access->view = NULL;
  if (head.action != IO_WRITE) return;
  guest_field(access->converted ? access->converted : "", access->converted ? access->size : 0);
  if (!access->converted) buffer_append(&request->send);
}

static void take(struct request *request, const struct completion *completion) {
  struct data_access *access = request->data_access;
  if (!completion->size) return; // that of the join
  guest_take(&access->result, sizeof access->result);
  size_t size = completion->size - sizeof access->result;
  if (access->converted)
    guest_take(access->converted, size);
  else if (size)
    buffer_take(&request->receive, size);
}

static void finish(struct request *request) {
  const struct data_access *access = request->data_access;
  int64_t bytes = access->result;
  request->status.MPI_ERROR = bytes < 0 ? file_error_code((int)-bytes) : MPI_SUCCESS;
  if (bytes > 0 && access->head.action == IO_WRITE) {
    bytes = (int64_t)buffer_bytes(&request->send);
    struct file *file = object_find(HANDLE_FILE, access->file);
    if (file && file->comm->context == access->head.context && access->end > file->least_size)
      file->least_size = access->end;
  }
  if (bytes > 0 && access->head.action == IO_READ && access->converted)
    request->status.MPI_ERROR = datarep_read(access->datarep, &request->receive, access->converted, bytes, &bytes);
  status_set_bytes(&request->status, bytes < 0 ? 0 : bytes);
}

static void fail_to_cancel(struct request *request) {
  (void)request;
}

// The rank can never learn that it is over, so nothing can depend on when it is.
static void release(struct request *request) {
  reply_await(&request, 1, WAIT_ALL, false);
  request_retire(request);
}

static const struct request_class independent_class = {start, take, finish, .cancel = fail_to_cancel,
                                                       .release = release},
                                  collective_class = {start, take, .finish = finish};

void data_access_require_none(const struct file *file) {
  for (uint32_t place = 0; place < object_places(HANDLE_REQUEST); place++) {
    const struct request *request = object_at(HANDLE_REQUEST, place);
    if (!request || (request->class != &independent_class && request->class != &collective_class) ||
        request->progress != POSTED || request->data_access->head.context != file->comm->context)
      continue;
    report_remark(&(struct remark){FINDING_FILE_BUSY, .label = "began the access", .stack = request->stack},
                  "the file has an access of %s that is not complete", request->object.creator);
    return;
  }
}

static int64_t find_position(struct file *file, struct order order, int64_t etypes) {
  switch (order.positioning) {
  case AT_OFFSET: return order.offset;
  case BY_INDIVIDUAL: return file->position;
  case BY_SHARED: return pointers_advance_shared(file, etypes);
  case IN_ORDER: return pointers_advance_in_order(file, file_join(file), etypes);
  }
  UNREACHABLE();
}

static void convert(struct data_access *access, const struct buffer *buffer) {
  access->converted = temporary(access->size, 1);
  if (access->head.action != IO_WRITE) return;
  check_buffer(buffer, USE_LOAD);
  int code = datarep_write(access->datarep, buffer, access->converted);
  if (code != MPI_SUCCESS)
    reject(FINDING_CALLBACK_FAILED, code, "the data can't be converted to '%s'", datarep_name(access->datarep));
}

// Either half of a split collective may wait for the other ranks.
static struct data_access *prepare(struct file *file, const struct buffer *buffer, struct order order) {
  file_require(file, (order.action == IO_READ ? NEEDS_READING : NEEDS_WRITING) |
                         (order.positioning == AT_OFFSET || order.positioning == BY_INDIVIDUAL ? NEEDS_SEEKING : 0));
  check_not_negative(FINDING_BAD_ARGUMENT, MPI_ERR_ARG, order.offset, "offset");
  check_buffer_arguments(buffer, order.action == IO_READ ? USE_STORE : USE_SEND);
  struct data_access *access = temporary(1, sizeof *access);
  *access = (struct data_access){file_head(file, order.action, order.action == IO_READ ? file->least_size : 0),
                                 &file->view, file->view.datarep, .size = view_check_data(&file->view, buffer)};
  if (order.form.mode != JOIN_BLOCKING) access->head.flags |= IO_NONBLOCKING;
  if (access->size && datarep_converts(access->datarep)) convert(access, buffer);
  int64_t position = find_position(file, order, access->size / file->view.etype_size);
  access->data = checked_product(position, file->view.etype_size);
  access->file = (MPI_File)file->base.object.handle;
  if (access->size)
    access->end = checked_sum(view_place_of(&file->view, checked_sum(access->data, access->size - 1)), 1);
  if (order.coordination == INDEPENDENT || order.positioning == IN_ORDER) return access;
  struct join *join = file_join(file);
  if (order.coordination == SPLIT) join_run(join, BLOCKING);
  if (order.coordination == COLLECTIVE) access->joins = file->comm;
  if (access->joins) threads_note_collective(access->joins->context);
  return access;
}

static void run(struct file *file, const struct buffer *buffer, struct order order) {
  struct data_access *access = prepare(file, buffer, order);
  struct request draft = {.class = order.coordination == INDEPENDENT ? &independent_class : &collective_class,
                          .data_access = access};
  *(order.action == IO_READ ? &draft.receive : &draft.send) = *buffer;
  launch_request(&draft, order.form, order.status);
  if (access->result < 0) file_fail((int)-access->result, file->path);
  if (current->code != MPI_SUCCESS)
    reject(FINDING_CALLBACK_FAILED, current->code, "the data can't be converted from '%s'",
           datarep_name(access->datarep));
  if (order.positioning == BY_INDIVIDUAL) file->position += access->size / file->view.etype_size;
}

static void begin(struct file *file, const struct buffer *buffer, struct order order) {
  MPI_Request handle = MPI_REQUEST_NULL;
  order.coordination = SPLIT;
  order.form = NONBLOCKING(&handle);
  run(file, buffer, order);
  file->split = check_request(handle, "request");
}

// The names of the two halves differ only in their last word.
static void end(struct file *file, MPI_Status *status) {
  struct request *request = file->split;
  size_t length = strlen(entry_name()) - strlen("end");
  if (!request) report_fatal(FINDING_SPLIT_COLLECTIVE, "no split collective has begun on this file");
  if (strncmp(request->object.creator, entry_name(), length) != 0)
    report_remark(
        &(struct remark){FINDING_SPLIT_COLLECTIVE, .fatal = true, .label = "began it", .stack = request->stack},
        "the split collective on this file is that of %s", request->object.creator);
  file->split = NULL;
  join_run(file_join(file), BLOCKING);
  reply_await(&request, 1, WAIT_ALL, false);
  int code = request_give_status(request, status);
  request_retire(request);
  if (code != MPI_SUCCESS) reject(FINDING_FILE_ERROR, code, "the access to '%.500s' has failed", file->path);
}

#define AT int64_t offset,
#define NO_OFFSET

// The blocking form of a call, and the nonblocking one.
#define BLOCKING_CALL(name, offset_parameter, ...)                                                                     \
  void mpi_file_##name(struct file *file, offset_parameter const struct buffer *buffer, MPI_Status *status) {          \
    run(file, buffer, (struct order){__VA_ARGS__, .form = BLOCKING, .status = status});                                \
  }
#define NONBLOCKING_CALL(name, offset_parameter, ...)                                                                  \
  void mpi_file_##name(struct file *file, offset_parameter const struct buffer *buffer, MPI_Request *request) {        \
    run(file, buffer, (struct order){__VA_ARGS__, .form = NONBLOCKING(request)});                                      \
  }
#define SPLIT_CALLS(name, offset_parameter, pointer, ...)                                                              \
  void mpi_file_##name##_begin(struct file *file, offset_parameter const struct buffer *buffer) {                      \
    begin(file, buffer, (struct order){__VA_ARGS__});                                                                  \
  }                                                                                                                    \
  void mpi_file_##name##_end(struct file *file, pointer address, MPI_Status *status) {                                 \
    (void)address;                                                                                                     \
    end(file, status);                                                                                                 \
  }

#define ALL_CALLS(verb, action, pointer)                                                                               \
  BLOCKING_CALL(verb##_at, AT, action, AT_OFFSET, INDEPENDENT, offset)                                                 \
  BLOCKING_CALL(verb##_at_all, AT, action, AT_OFFSET, COLLECTIVE, offset)                                              \
  BLOCKING_CALL(verb, NO_OFFSET, action, BY_INDIVIDUAL, INDEPENDENT)                                                   \
  BLOCKING_CALL(verb##_all, NO_OFFSET, action, BY_INDIVIDUAL, COLLECTIVE)                                              \
  BLOCKING_CALL(verb##_shared, NO_OFFSET, action, BY_SHARED, INDEPENDENT)                                              \
  BLOCKING_CALL(verb##_ordered, NO_OFFSET, action, IN_ORDER, COLLECTIVE)                                               \
  NONBLOCKING_CALL(i##verb##_at, AT, action, AT_OFFSET, INDEPENDENT, offset)                                           \
  NONBLOCKING_CALL(i##verb##_at_all, AT, action, AT_OFFSET, COLLECTIVE, offset)                                        \
  NONBLOCKING_CALL(i##verb, NO_OFFSET, action, BY_INDIVIDUAL, INDEPENDENT)                                             \
  NONBLOCKING_CALL(i##verb##_all, NO_OFFSET, action, BY_INDIVIDUAL, COLLECTIVE)                                        \
  NONBLOCKING_CALL(i##verb##_shared, NO_OFFSET, action, BY_SHARED, INDEPENDENT)                                        \
  SPLIT_CALLS(verb##_at_all, AT, pointer, action, AT_OFFSET, .offset = offset)                                         \
  SPLIT_CALLS(verb##_all, NO_OFFSET, pointer, action, .positioning = BY_INDIVIDUAL)                                    \
  SPLIT_CALLS(verb##_ordered, NO_OFFSET, pointer, action, .positioning = IN_ORDER)

ALL_CALLS(read, IO_READ, void *)
ALL_CALLS(write, IO_WRITE, const void *)
