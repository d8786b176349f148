// How a program writes MPI's values. The library works with those of the standard ABI's C binding ("ours"); a program
// has those of the ABI that it was built for, in its language ("theirs"). Each library is linked with one definition
// of this header, from this room.
//
// All ABIs agree on MPI_SUCCESS and MPI_UNDEFINED, on the sizes of integers and addresses, and that true is 1.
#ifndef AISLINN_MPI_ABI_INTERFACE_H
#define AISLINN_MPI_ABI_INTERFACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "protocol/abi.h"

// LANGUAGE_FORTRAN is that of mpif.h and of the module mpi.
enum language { LANGUAGE_C, LANGUAGE_FORTRAN, LANGUAGE_F08 };

// What a value stands for.
enum meaning {
  MEANING_PLAIN,

  MEANING_COMM,
  MEANING_DATATYPE,
  MEANING_ERRHANDLER,
  MEANING_FILE,
  MEANING_GROUP,
  MEANING_INFO,
  MEANING_MESSAGE,
  MEANING_OP,
  MEANING_REQUEST,
  MEANING_SESSION,
  MEANING_WIN,

  // Ints, some or all of which are named constants.
  MEANING_RANK,
  MEANING_TAG,
  MEANING_ERROR_CODE,
  MEANING_THREAD_LEVEL,
  MEANING_KEYVAL,
  MEANING_COMPARISON,
  MEANING_TOPOLOGY,
  MEANING_SPLIT_TYPE,
  MEANING_ORDER,
  MEANING_DISTRIBUTION,
  MEANING_DISTRIBUTION_ARGUMENT,
  MEANING_COMBINER,
  MEANING_TYPECLASS,
  MEANING_LOCK_TYPE,
  MEANING_ASSERTION,
  MEANING_FLAVOR,
  MEANING_MEMORY_MODEL,
  MEANING_ACCESS_MODE,
  MEANING_WHENCE,
  MEANING_VIEW_DISPLACEMENT, // an MPI_Offset

  // Addresses, some of which are sentinels.
  MEANING_BUFFER,  // MPI_BOTTOM, MPI_IN_PLACE, MPI_BUFFER_AUTOMATIC; only the last is ever given out
  MEANING_STATUS,  // MPI_STATUS_IGNORE, MPI_STATUSES_IGNORE
  MEANING_WEIGHTS, // MPI_UNWEIGHTED, MPI_WEIGHTS_EMPTY

  // Ints that differ only by language. No ABI sees them: dialect.h does.
  MEANING_INDEX,       // counts from 1 in Fortran
  MEANING_TEXT_LENGTH, // counts the terminator in C
};

static inline bool meaning_is_handle(enum meaning meaning) {
  return meaning >= MEANING_COMM && meaning <= MEANING_WIN;
}

// In bytes.
struct status_layout {
  size_t size, source, tag, error;
};

extern const struct abi {
  bool is_standard;   // then only handles and sentinels differ from ours, and only in Fortran
  size_t handle_size; // in C, except that a file is a pointer everywhere; in Fortran a handle is an int
  int version, subversion;
  bool version_varies; // between the headers of this ABI
  int max_processor_name, max_error_string, max_object_name, max_library_version_string, max_info_key, max_info_val;
  int bsend_overhead;
  struct status_layout status; // in all three languages
} abi;

// Of the header that the program was built with.
struct version {
  int major, minor;
  bool is_assumed;
};

struct version abi_version(void);

// A value that is narrower than intptr_t comes with its sign extended, and is cut on its way out. One that is invalid
// for the program stays invalid.
intptr_t abi_in(enum language language, enum meaning meaning, intptr_t theirs);
intptr_t abi_out(enum language language, enum meaning meaning, intptr_t ours);

// The hidden members of a program's status. The size is negative if no call has set it.
int64_t abi_status_bytes(const void *status);
bool abi_status_is_cancelled(const void *status);
void abi_status_set_bytes(void *status, int64_t bytes);
void abi_status_set_cancelled(void *status, bool cancelled);

#endif
