// Calls about the machine and the library: versions, the clock, addresses and conversions of handles.
#include <stdio.h>
#include <sys/utsname.h>

#include "mpi/buffers/buffer_checks.h"
#include "mpi/calls/arguments.h"
#include "mpi/calls/implementations.h"
#include "mpi/calls/library.h"
#include "mpi/objects/info.h"

void mpi_get_version(int *version, int *subversion) {
  struct version built_with = abi_version();
  if (built_with.is_assumed) report_bound(BOUND_VERSION, NULL);
  *version = built_with.major;
  *subversion = built_with.minor;
}

void mpi_get_library_version(char *version, int *length) {
  *length =
      give_string(version, "Aislinn, a model checker for MPI programs", abi.max_library_version_string, "version");
}

void mpi_get_processor_name(char *name, int *length) {
  struct guest_verdict verdict = {0};
  if (!guest_check(name, abi.max_processor_name, true, &verdict))
    reject(FINDING_BAD_NAME_BUFFER, MPI_ERR_ARG, "name has no room for MPI_MAX_PROCESSOR_NAME (%d) characters",
           abi.max_processor_name);
  CHECK_ELEMENTS(name, abi.max_processor_name, USE_STORE, "name");
  struct utsname machine;
  *length = library.is_alone && !uname(&machine)
                ? snprintf(name, abi.max_processor_name, "%s", machine.nodename)
                : snprintf(name, abi.max_processor_name, "node%d", library_ask_node(library.rank));
}

void mpi_abi_get_version(int *major, int *minor) {
  *major = MPI_ABI_VERSION;
  *minor = MPI_ABI_SUBVERSION;
}

void mpi_abi_get_info(MPI_Info *handle) {
  struct info *info = info_copy(NULL);
  info_put_number(info, "mpi_aint_size", sizeof(MPI_Aint));
  info_put_number(info, "mpi_count_size", sizeof(MPI_Count));
  info_put_number(info, "mpi_offset_size", sizeof(MPI_Offset));
  *handle = object_hand_out(info);
}

void mpi_pcontrol(int level) {
  (void)level;
}

double mpi_wtime(void) {
  return (double)guest_clock_read() / 1e9;
}

double mpi_wtick(void) {
  return 1e-9;
}

void mpi_get_address(const void *location, struct numbers address) {
  number_set(address, 0, (intptr_t)location);
}

intptr_t mpi_aint_add(intptr_t base, intptr_t displacement) {
  return (intptr_t)((uintptr_t)base + (uintptr_t)displacement);
}

intptr_t mpi_aint_diff(intptr_t left, intptr_t right) {
  return (intptr_t)((uintptr_t)left - (uintptr_t)right);
}

// Every handle fits an int.
intptr_t mpi_convert(intptr_t handle) {
  return handle;
}
