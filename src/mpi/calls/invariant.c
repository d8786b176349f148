// What a failed assertion of the library does.
#include "mpi/calls/entry.h"
#include <stdio.h>

// The library's assertions come here, and not to the C library, where they would count as the program's.
void __assert_fail(const char *condition, const char *file, unsigned line,
                   const char *function) { // NOLINT(*-reserved-identifier)
  char text[512];
  snprintf(text, sizeof text, "%s:%u: %s: Assertion `%s' failed in the MPI library", file, line, function, condition);
  entry_undecided(text);
}
