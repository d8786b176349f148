// The hidden members of Open MPI's status: an int that says whether it was cancelled, and a size_t of bytes.
#include <string.h>

#include "mpi/abis/abi.h"

// In Fortran, a status is aligned only as an int is.
enum { CANCELLED = 3, BYTES = 4 };

int64_t abi_status_bytes(const void *status) {
  int64_t bytes;
  memcpy(&bytes, (const int *)status + BYTES, sizeof bytes);
  return bytes;
}

bool abi_status_is_cancelled(const void *status) {
  return ((const int *)status)[CANCELLED] == 1;
}

void abi_status_set_bytes(void *status, int64_t bytes) {
  memcpy((int *)status + BYTES, &bytes, sizeof bytes);
}

void abi_status_set_cancelled(void *status, bool cancelled) {
  ((int *)status)[CANCELLED] = cancelled;
}
