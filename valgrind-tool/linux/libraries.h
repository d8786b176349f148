// The mappings that dlopen makes. They are real, are made once in each worker, and stay. The explorer gives a library
// its address, so that is the same in every state and worker; snapshots take care of its data.
#ifndef AISLINN_TOOL_LIBRARIES_H
#define AISLINN_TOOL_LIBRARIES_H

#include "linux/descriptors.h"

static inline bool libraries_hold(Addr address) {
  return is_between(address, DLOPEN_ZONE, VALGRIND_ZONE);
}

// `fixed` is 0 for the first mapping, which spans the library. `file` is NULL for its zeroed data.
long libraries_map(Addr fixed, size_t size, int protection, const struct open_file *file, uint64_t offset);

#endif
