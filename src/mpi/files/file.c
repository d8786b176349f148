#include "mpi/files/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "mpi/calls/arguments.h"
#include "mpi/calls/handler.h"
#include "mpi/communicators/comm.h"
#include "mpi/requests/launch.h"

struct file *file_null(void) {
  static struct file none = {.base.object = {(intptr_t)MPI_FILE_NULL, HANDLE_FILE, .permanent = true}};
  if (!none.base.errhandler) none.base.errhandler = handler_predefined(MPI_ERRORS_RETURN);
  return &none;
}

struct file *check_file(MPI_File handle, const char *name) {
  struct file *file = object_find(HANDLE_FILE, handle);
  entry_choose_subject(&(file ? file : file_null())->base.object, file ? file->comm : NULL);
  return check_handle(HANDLE_FILE, handle, name);
}

struct file *check_file_or_null(MPI_File handle, const char *name) {
  if (handle != MPI_FILE_NULL) return check_file(handle, name);
  entry_choose_subject(&file_null()->base.object, NULL);
  return file_null();
}

struct comm *check_file_comm(MPI_Comm handle, const char *name) {
  check_file_or_null(MPI_FILE_NULL, name);
  return check_intracomm(handle, name);
}

const char *check_file_name(const char *filename, const char *name) {
  check_file_or_null(MPI_FILE_NULL, name);
  return check_pointer(filename, name);
}

int file_error_code(int error) {
  switch (error) {
  case ENOENT: return MPI_ERR_NO_SUCH_FILE;
  case EEXIST: return MPI_ERR_FILE_EXISTS;
  case EACCES:
  case EPERM: return MPI_ERR_ACCESS;
  case EROFS: return MPI_ERR_READ_ONLY;
  case EISDIR:
  case ENOTDIR:
  case ELOOP:
  case ENAMETOOLONG: return MPI_ERR_BAD_FILE;
  case EFBIG:
  case ENOSPC: return MPI_ERR_NO_SPACE;
  case EDQUOT: return MPI_ERR_QUOTA;
  default: return MPI_ERR_IO;
  }
}

void file_fail(int error, const char *path) {
  if (handler_returns(current->subject)) entry_fail(file_error_code(error));
  reject(FINDING_FILE_ERROR, file_error_code(error), "'%.500s': %s, and the file's errors are fatal", path,
         strerrordesc_np(error));
}

void file_require(const struct file *file, unsigned needs) {
  if (needs & NEEDS_READING && file->mode & MPI_MODE_WRONLY)
    reject(FINDING_BAD_ACCESS_MODE, MPI_ERR_ACCESS, "the file was opened with MPI_MODE_WRONLY");
  if (needs & NEEDS_WRITING && file->mode & MPI_MODE_RDONLY)
    reject(FINDING_BAD_ACCESS_MODE, MPI_ERR_READ_ONLY, "the file was opened with MPI_MODE_RDONLY");
  if (needs & NEEDS_SEEKING && file->mode & MPI_MODE_SEQUENTIAL)
    reject(FINDING_BAD_ACCESS_MODE, MPI_ERR_UNSUPPORTED_OPERATION,
           "the file was opened with MPI_MODE_SEQUENTIAL, which allows only accesses through the shared pointer");
}

static void start_question(struct request *request) {
  struct io_head head = *request->question.head;
  head.slot = request->slot;
  entry_record(RECORD_IO, &head, sizeof head);
  if (request->question.path) guest_field(request->question.path, strlen(request->question.path));
}

static void take_answer(struct request *request, const struct completion *completion) {
  assert(completion->size == sizeof(struct io_result));
  guest_take(&request->question.value, sizeof request->question.value);
}

int64_t file_ask(struct io_head head, const char *path) {
  static const struct request_class question_class = {start_question, .take = take_answer};
  struct request draft = {.class = &question_class, .question = {&head, .path = path}};
  launch_request(&draft, BLOCKING, MPI_STATUS_IGNORE);
  return draft.question.value;
}

int64_t file_measure(const struct file *file) {
  return file_ask(file_head(file, IO_MEASURE, 0), NULL);
}

struct join *file_join(struct file *file) {
  if (file->split)
    report_remark(
        &(struct remark){FINDING_SPLIT_COLLECTIVE, .fatal = true, .label = "began it", .stack = file->split->stack},
        "the split collective of %s has not ended on this file", file->split->object.creator);
  return join_new(file->comm, file->comm->group->size);
}

int64_t file_spread(struct join *join, int64_t value) {
  int64_t spread = 0;
  if (join->comm->group->rank == 0) join_send_to_all(join, join_give(join, buffer_of(&value, 1, MPI_INT64_T)));
  join_receive(join, 0, 0, join_take(join, buffer_of(&spread, 1, MPI_INT64_T)));
  join->internal = true;
  join_run(join, BLOCKING);
  return spread;
}
