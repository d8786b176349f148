// The process as its launcher made it. MPI libraries set variables and signal handlers as soon as they are loaded.
#ifndef AISLINN_RELAY_ORIGIN_H
#define AISLINN_RELAY_ORIGIN_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>

struct origin {
  char **variables; // with room for one more, and for the NULL after it
  size_t variable_count;
  sigset_t interrupts; // they and SIGCHLD are blocked in all threads
  bool ignores_hangups;
};

// It lives as long as the process.
struct origin *origin_get(void);

// A descriptor that reads the interrupts and SIGCHLD, and never blocks.
int origin_open_signals(const struct origin *origin);

#endif
