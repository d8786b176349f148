// The standard ABI. Its C values are ours, and in Fortran a sentinel is a common block.
#include "mpi/abis/abi.h"
#include "mpi/abis/our_status.h"

// A program's own common block takes the place of each. gfortran aligns those to the width of its vectors.
#define COMMON_BLOCK __attribute__((visibility("default"), aligned(64)))

COMMON_BLOCK MPI_Fint mpi_abi_bottom_[1], mpi_abi_in_place_[1], mpi_abi_buffer_automatic_[1], mpi_abi_unweighted_[1],
    mpi_abi_weights_empty_[1], mpi_abi_status_ignore_[MPI_F_STATUS_SIZE], mpi_abi_statuses_ignore_[MPI_F_STATUS_SIZE];

const struct abi abi = {
    .is_standard = true,
    .handle_size = sizeof(MPI_Comm),
    .version = MPI_VERSION,
    .subversion = MPI_SUBVERSION,
    .max_processor_name = MPI_MAX_PROCESSOR_NAME,
    .max_error_string = MPI_MAX_ERROR_STRING,
    .max_object_name = MPI_MAX_OBJECT_NAME,
    .max_library_version_string = MPI_MAX_LIBRARY_VERSION_STRING,
    .max_info_key = MPI_MAX_INFO_KEY,
    .max_info_val = MPI_MAX_INFO_VAL,
    .bsend_overhead = MPI_BSEND_OVERHEAD,
    .status = {sizeof(MPI_Status), offsetof(MPI_Status, MPI_SOURCE), offsetof(MPI_Status, MPI_TAG),
               offsetof(MPI_Status, MPI_ERROR)},
};

struct version abi_version(void) {
  return (struct version){abi.version, abi.subversion, false};
}

static const void *sentinel_in(const void *address) {
  if (address == mpi_abi_status_ignore_ || address == mpi_abi_statuses_ignore_) return MPI_STATUS_IGNORE;
  if (address == mpi_abi_bottom_) return MPI_BOTTOM;
  if (address == mpi_abi_in_place_) return MPI_IN_PLACE;
  if (address == mpi_abi_buffer_automatic_) return MPI_BUFFER_AUTOMATIC;
  if (address == mpi_abi_unweighted_) return MPI_UNWEIGHTED;
  return address == mpi_abi_weights_empty_ ? MPI_WEIGHTS_EMPTY : address;
}

intptr_t abi_in(enum language language, enum meaning meaning, intptr_t theirs) {
  bool is_address = meaning == MEANING_BUFFER || meaning == MEANING_STATUS || meaning == MEANING_WEIGHTS;
  return language != LANGUAGE_C && is_address ? (intptr_t)sentinel_in((const void *)theirs) : theirs;
}

intptr_t abi_out(enum language language, enum meaning meaning, intptr_t ours) {
  bool is_automatic = meaning == MEANING_BUFFER && ours == (intptr_t)MPI_BUFFER_AUTOMATIC;
  return language != LANGUAGE_C && is_automatic ? (intptr_t)mpi_abi_buffer_automatic_ : ours;
}

int64_t abi_status_bytes(const void *status) {
  return status_bytes(status);
}

bool abi_status_is_cancelled(const void *status) {
  return status_is_cancelled(status);
}

void abi_status_set_bytes(void *status, int64_t bytes) {
  status_set_bytes(status, bytes);
}

void abi_status_set_cancelled(void *status, bool cancelled) {
  ((MPI_Status *)status)->MPI_internal[STATUS_CANCELLED] = cancelled;
}
