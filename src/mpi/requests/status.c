#include "mpi/requests/status.h"

#include <string.h>

#include "mpi/calls/arguments.h"
#include "mpi/calls/dialect.h"
#include "mpi/calls/implementations.h"
#include "mpi/communicators/comm.h"
#include "mpi/datatypes/datatype.h"

void status_give(const MPI_Status *from, MPI_Status *status) {
  if (status == MPI_STATUS_IGNORE) return;
  status->MPI_SOURCE = from->MPI_SOURCE;
  status->MPI_TAG = from->MPI_TAG;
  memcpy(status->MPI_internal, from->MPI_internal, sizeof status->MPI_internal);
}

void status_clear(MPI_Status *statuses, int count) {
  for (int i = 0; statuses && i < count; i++) status_give(&EMPTY_STATUS, &statuses[i]);
}

void status_set_empty(MPI_Status *status) {
  if (status != MPI_STATUS_IGNORE) *status = EMPTY_STATUS;
}

MPI_Status status_of_message(const struct comm *comm, const struct completion *completion) {
  MPI_Status status = EMPTY_STATUS;
  status.MPI_internal[STATUS_CANCELLED] = (completion->flags & COMPLETION_CANCELLED) != 0;
  if (status.MPI_internal[STATUS_CANCELLED]) return status;
  status.MPI_SOURCE = group_rank_of(comm->peers, completion->source);
  assert(status.MPI_SOURCE != MPI_UNDEFINED);
  status.MPI_TAG = completion->tag;
  status.MPI_ERROR = completion->flags & COMPLETION_TRUNCATED ? MPI_ERR_TRUNCATE : MPI_SUCCESS;
  status_set_bytes(&status, (int64_t)completion->size);
  return status;
}

static int member_in(const void *theirs, size_t offset, enum meaning meaning) {
  return (int)dialect_in(LANGUAGE_C, meaning, *(const int *)((const char *)theirs + offset));
}

MPI_Status status_import(const void *theirs) {
  MPI_Status status = {.MPI_SOURCE = member_in(theirs, abi.status.source, MEANING_RANK),
                       .MPI_TAG = member_in(theirs, abi.status.tag, MEANING_TAG),
                       .MPI_ERROR = member_in(theirs, abi.status.error, MEANING_ERROR_CODE)};
  status_set_bytes(&status, abi_status_bytes(theirs));
  status.MPI_internal[STATUS_CANCELLED] = abi_status_is_cancelled(theirs);
  return status;
}

static void member_out(void *theirs, size_t offset, enum meaning meaning, int value) {
  if (value != UNSET_INT) *(int *)((char *)theirs + offset) = (int)dialect_out(LANGUAGE_C, meaning, value);
}

void status_export(const MPI_Status *status, void *theirs) {
  member_out(theirs, abi.status.source, MEANING_RANK, status->MPI_SOURCE);
  member_out(theirs, abi.status.tag, MEANING_TAG, status->MPI_TAG);
  member_out(theirs, abi.status.error, MEANING_ERROR_CODE, status->MPI_ERROR);
  if (status_bytes(status) != status_bytes(&UNSET_STATUS)) abi_status_set_bytes(theirs, status_bytes(status));
  if (status->MPI_internal[STATUS_CANCELLED] != UNSET_INT)
    abi_status_set_cancelled(theirs, status_is_cancelled(status));
}

static int64_t checked_bytes(const MPI_Status *status) {
  if (status_bytes(status) < 0) reject(FINDING_BAD_ARGUMENT, MPI_ERR_ARG, "no receive or probe has filled the status");
  return status_bytes(status);
}

void mpi_get_count(const MPI_Status *status, struct datatype *type, struct numbers count) {
  int64_t bytes = checked_bytes(status);
  number_set(count, 0, !bytes ? 0 : !type->size || bytes % type->size ? MPI_UNDEFINED : bytes / type->size);
}

void mpi_get_elements(const MPI_Status *status, struct datatype *type, struct numbers count) {
  number_set(count, 0, datatype_elements_in(type, checked_bytes(status)));
}

void mpi_status_set_elements(MPI_Status *status, struct datatype *type, int64_t count) {
  status_set_bytes(status, type->size ? datatype_bytes_of(type, count) : 0);
}

void mpi_test_cancelled(const MPI_Status *status, int *flag) {
  *flag = status_is_cancelled(status);
}

void mpi_status_set_cancelled(MPI_Status *status, int flag) {
  status->MPI_internal[STATUS_CANCELLED] = flag != 0;
}

void mpi_status_copy(const MPI_Status *from, MPI_Status *to) {
  *to = *from;
}

#define ACCESSORS(name, member)                                                                                        \
  void mpi_status_get_##name(const MPI_Status *status, int *value) {                                                   \
    *value = status->member;                                                                                           \
  }                                                                                                                    \
  void mpi_status_set_##name(MPI_Status *status, int value) {                                                          \
    status->member = value;                                                                                            \
  }

ACCESSORS(source, MPI_SOURCE)
ACCESSORS(tag, MPI_TAG)
ACCESSORS(error, MPI_ERROR)
