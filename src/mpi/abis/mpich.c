// The hidden members of MPICH's status: the low half of its bytes, and the high half above a bit for cancellation.
#include "mpi/abis/abi.h"

enum { LOW, HIGH_AND_CANCELLED };

int64_t abi_status_bytes(const void *status) {
  const int *members = status;
  return (int64_t)(members[HIGH_AND_CANCELLED] >> 1) * (INT64_C(1) << 32) + (uint32_t)members[LOW];
}

bool abi_status_is_cancelled(const void *status) {
  return ((const int *)status)[HIGH_AND_CANCELLED] & 1;
}

void abi_status_set_bytes(void *status, int64_t bytes) {
  uint32_t *members = status;
  members[LOW] = (uint32_t)bytes;
  members[HIGH_AND_CANCELLED] = (uint32_t)(bytes >> 32) << 1 | (members[HIGH_AND_CANCELLED] & 1);
}

void abi_status_set_cancelled(void *status, bool cancelled) {
  uint32_t *members = status;
  members[HIGH_AND_CANCELLED] = (members[HIGH_AND_CANCELLED] & ~1U) | cancelled;
}
