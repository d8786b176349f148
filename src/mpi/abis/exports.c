#include "mpi/abis/exports.h"

#include "protocol/abi.h"
#include "protocol/guest.h"

void exports_refuse(const char *name) {
  static const char reason[] = " is not supported: it is no part of the MPI standard";
  guest_site(NULL, 0);
  guest_record(RECORD_UNDECIDED, &(struct guest_field){name, strlen(name)}, 1);
  guest_append(reason, strlen(reason));
  guest_wait();
  __builtin_trap();
}

// MPI_SUCCESS from a callback that does nothing, or a no to a question such as whether CUDA is supported.
EXPORTED int aislinn_zero(void) {
  return 0;
}

EXPORTED int aislinn_no_device(int kind, int *is_supported) {
  (void)kind;
  *is_supported = false;
  return MPI_SUCCESS;
}

EXPORTED int aislinn_copy_attribute(intptr_t handle, int keyval, void *state, void *value, void **copy, int *flag) {
  (void)handle, (void)keyval, (void)state;
  *copy = value;
  *flag = true;
  return MPI_SUCCESS;
}

EXPORTED int aislinn_drop_attribute(intptr_t handle, int keyval, void *state, void *value, void **copy, int *flag) {
  (void)handle, (void)keyval, (void)state, (void)value, (void)copy;
  *flag = false;
  return MPI_SUCCESS;
}
