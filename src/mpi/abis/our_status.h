// What the library keeps in the hidden members of the standard ABI's status.
#ifndef AISLINN_MPI_OUR_STATUS_H
#define AISLINN_MPI_OUR_STATUS_H

#include <stdbool.h>
#include <string.h>

#include "protocol/abi.h"

// In MPI_internal. The size takes two ints.
enum { STATUS_BYTES = 0, STATUS_CANCELLED = 2 };

static inline int64_t status_bytes(const MPI_Status *status) {
  int64_t bytes;
  memcpy(&bytes, &status->MPI_internal[STATUS_BYTES], sizeof bytes);
  return bytes;
}

static inline void status_set_bytes(MPI_Status *status, int64_t bytes) {
  memcpy(&status->MPI_internal[STATUS_BYTES], &bytes, sizeof bytes);
}

static inline bool status_is_cancelled(const MPI_Status *status) {
  return status->MPI_internal[STATUS_CANCELLED] == 1;
}

#endif
