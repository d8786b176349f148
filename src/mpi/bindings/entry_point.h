// What the generated entry points are made of.
#ifndef AISLINN_MPI_ENTRY_POINT_H
#define AISLINN_MPI_ENTRY_POINT_H

#include "mpi/calls/entry.h"

#define EXPORTED __attribute__((visibility("default")))

#define SHOWN_VALUE(value) ((int64_t)(intptr_t)(value))
#define SHOWN_BUFFER(address) ((address) == MPI_IN_PLACE)

// Opens an entry point, given the function's number and the values that a trace shows. The compiler's own setjmp
// saves three words and leaves the signal mask alone.
#define ENTER(...)                                                                                                     \
  const int64_t call[] = {__VA_ARGS__};                                                                                \
  void *exit_point[5];                                                                                                 \
  struct entry entry = {                                                                                               \
      .call = call, .call_size = sizeof call, .exit = exit_point, .frame = __builtin_frame_address(0)};                \
  current = &entry;                                                                                                    \
  if (__builtin_setjmp(exit_point)) return entry_point_leave(&entry)

// Frees the temporaries, calls the program's error handler if there is an error, and returns the code.
int entry_point_leave(struct entry *entry);

#endif
