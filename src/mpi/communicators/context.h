// Contexts keep the traffic of communicators apart. Each is a 64-bit hash of how it came about, so all members compute
// the same one without exchanging anything, and it doesn't depend on the schedule.
#ifndef AISLINN_MPI_CONTEXT_H
#define AISLINN_MPI_CONTEXT_H

#include <stdint.h>

enum purpose {
  PURPOSE_WORLD = 1,
  PURPOSE_SELF,
  PURPOSE_CHILD,
  PURPOSE_GROUP,
  PURPOSE_LEADERS,
  PURPOSE_PARTITIONS,
  PURPOSE_FINALIZE
};

// Never 0.
uint64_t context_derive(uint64_t context, uint64_t value);
uint64_t context_derive_from_text(uint64_t context, const char *text);

// How often this has been called with the same key before.
uint64_t context_tally(uint64_t key);

#endif
