#include "mpi/calls/arguments.h"

#include <string.h>

#include "mpi/calls/edition.h"
#include "mpi/calls/library.h"
#include "mpi/calls/object.h"
#include "protocol/functions.h"

static const struct {
  enum finding_kind finding;
  int code;
} handle_errors[HANDLE_KINDS] = {
    [HANDLE_COMM] = {FINDING_BAD_COMM, MPI_ERR_COMM},
    [HANDLE_DATATYPE] = {FINDING_BAD_DATATYPE, MPI_ERR_TYPE},
    [HANDLE_GROUP] = {FINDING_BAD_GROUP, MPI_ERR_GROUP},
    [HANDLE_OP] = {FINDING_BAD_OPERATION, MPI_ERR_OP},
    [HANDLE_INFO] = {FINDING_BAD_INFO, MPI_ERR_INFO},
    [HANDLE_ERRHANDLER] = {FINDING_BAD_ERRHANDLER, MPI_ERR_ERRHANDLER},
    [HANDLE_KEYVAL] = {FINDING_BAD_KEYVAL, MPI_ERR_KEYVAL},
    [HANDLE_WINDOW] = {FINDING_BAD_WINDOW, MPI_ERR_WIN},
    [HANDLE_SESSION] = {FINDING_BAD_SESSION, MPI_ERR_SESSION},
    [HANDLE_REQUEST] = {FINDING_BAD_REQUEST, MPI_ERR_REQUEST},
    [HANDLE_FILE] = {FINDING_BAD_FILE, MPI_ERR_FILE},
    [HANDLE_MESSAGE] = {FINDING_BAD_MESSAGE, MPI_ERR_REQUEST},
};

void check_initialized(void) {
  if (!library.sessions) library_require_world();
}

SIDE_PATH void *check_handle(enum handle_kind kind, const void *handle, const char *name) {
  struct object *object = object_find(kind, handle);
  if (object) return object;
  uintptr_t value = (uintptr_t)handle;
  const char *cause = ": it was never set, or has been overwritten";
  if ((value - FIRST_HANDLE) >> HANDLE_INDEX_BITS == kind)
    cause = kind == HANDLE_REQUEST || kind == HANDLE_MESSAGE ? ": that one is complete or freed"
                                                             : ": that one has been freed";
  else if (handle_name(value) || (value - FIRST_HANDLE) >> HANDLE_INDEX_BITS < HANDLE_KINDS)
    cause = "";
  reject_value(handle_errors[kind].finding, handle_errors[kind].code, name, SHOW_HANDLE, (intptr_t)value,
               "a valid %s is needed%s", handle_kind_name(kind), cause);
}

int check_rank_for(int code, int rank, int size, const char *name) {
  if (rank >= 0 && rank < size) return rank;
  reject_value(FINDING_BAD_RANK, code, name, SHOW_RANK, rank, "it must be a rank from 0 to %d", size - 1);
}

int check_rank_among(int rank, int size, const char *name) {
  return check_rank_for(MPI_ERR_RANK, rank, size, name);
}

int check_tag(int tag, const char *name) {
  if (tag < 0 || tag > TAG_UPPER_BOUND)
    reject_value(FINDING_BAD_TAG, MPI_ERR_TAG, name, SHOW_TAG, tag, "it must be from 0 to %d", TAG_UPPER_BOUND);
  if (tag > LEAST_TAG_UPPER_BOUND && !library.knows_tag_bound && edition_warns_of_unportable())
    report(FINDING_UNPORTABLE_TAG, "%s is %d, but MPI_TAG_UB may be as low as %d, and this rank hasn't asked for it",
           name, tag, LEAST_TAG_UPPER_BOUND);
  return tag;
}

int check_receive_tag(int tag, const char *name) {
  return tag == MPI_ANY_TAG ? tag : check_tag(tag, name);
}

int64_t check_not_negative(enum finding_kind kind, int code, int64_t value, const char *name) {
  if (value < 0) reject_value(kind, code, name, SHOW_NUMBER, value, "it must not be negative");
  return value;
}

int64_t check_count(int64_t count, const char *name) {
  return check_not_negative(FINDING_BAD_COUNT, MPI_ERR_COUNT, count, name);
}

int64_t check_length(int64_t length, const char *name) {
  return check_not_negative(FINDING_BAD_LENGTH, MPI_ERR_ARG, length, name);
}

int64_t check_size(int64_t size, const char *name) {
  return check_not_negative(FINDING_BAD_LENGTH, MPI_ERR_SIZE, size, name);
}

int64_t check_range(int64_t value, int64_t low, int64_t high, const char *name) {
  if (value >= low && value <= high) return value;
  reject_value(FINDING_BAD_ARGUMENT, MPI_ERR_ARG, name, SHOW_NUMBER, value, "it must be from %" PRId64 " to %" PRId64,
               low, high);
}

void *check_pointer(const void *pointer, const char *name) {
  if (!pointer) reject(FINDING_BAD_POINTER, MPI_ERR_ARG, "%s is a null pointer", name);
  return (void *)pointer;
}

static noreturn void reject_overflow(void) {
  reject(FINDING_BAD_COUNT, MPI_ERR_COUNT, "the counts and displacements describe more bytes than 64 bits can count");
}

int64_t checked_sum(int64_t left, int64_t right) {
  int64_t sum;
  if (__builtin_add_overflow(left, right, &sum)) reject_overflow();
  return sum;
}

int64_t checked_product(int64_t left, int64_t right) {
  int64_t product;
  if (!(((uint64_t)left | (uint64_t)right) >> 31)) return left * right; // Valgrind is slow to find the flag of overflow
  if (__builtin_mul_overflow(left, right, &product)) reject_overflow();
  return product;
}

int give_string(char *into, const char *text, size_t size, const char *name) {
  size_t length = strnlen(text, size - 1);
  memcpy(check_pointer(into, name), text, length);
  into[length] = '\0';
  return (int)length;
}
