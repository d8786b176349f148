// How the program is started: what all workers of one launch share.
#ifndef AISLINN_RANKS_LAUNCH_H
#define AISLINN_RANKS_LAUNCH_H

#include <stdbool.h>
#include <stdint.h>

#include "protocol/channel.h"

// With BRANCHES_KEEP, a worker writes the outcome of each branch in the program's own code to the file, which must be
// empty and able to be sparse. With BRANCHES_COMPARE, another that is given the same steps ends a rank with
// FINDING_UNINITIALIZED where it first goes another way.
struct branch_log {
  enum branch_mode mode;
  int file; // stays the caller's
};

struct launch {
  const char *prefix;     // Aislinn's installation
  const char *executable; // absolute
  char *const *arguments; // after the program's name; ends with NULL
  uint64_t heap_size;     // 0 for the default
  uint32_t redzone_size;
  int workers;          // how many there are at once
  bool is_python;       // the executable is an interpreter, which gets libaislinn-python.so
  bool profile;         // emit a RECORD_PROFILE in each step
  bool self_check;      // rehash all pages after each step, and fail if a change was missed
  bool tells_handovers; // between threads, for a native replay
  struct rules rules;
  struct branch_log branches;
};

#endif
