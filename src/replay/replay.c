#include "replay/replay.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "world/world.h"

enum { EXIT_STOPPED = 1, EXIT_COULD_NOT_RUN = 2 };

#define LANDMARK(name)                                                                                                 \
  __attribute__((noinline)) void name(void) {                                                                          \
    __asm__ volatile("# " #name);                                                                                      \
  }

LANDMARK(aislinn_replay_call)
LANDMARK(aislinn_replay_last_step)
LANDMARK(aislinn_replay_stop)

void replay_say(const char *level, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  dprintf(STDERR_FILENO, "==AN== %s: ", level);
  vdprintf(STDERR_FILENO, format, arguments);
  dprintf(STDERR_FILENO, "\n");
  va_end(arguments);
}

void replay_stop(const char *why, ...) {
  va_list arguments;
  va_start(arguments, why);
  dprintf(STDERR_FILENO, "==AN== INFO: Rank %d stops here: ", host_world()->identity.rank);
  vdprintf(STDERR_FILENO, why, arguments);
  dprintf(STDERR_FILENO, "\n");
  va_end(arguments);
  aislinn_replay_stop();
  _exit(EXIT_STOPPED);
}

void replay_fail(const char *what) {
  replay_say("ERROR", "cannot %s: %s", what, strerror(errno));
  _exit(EXIT_COULD_NOT_RUN);
}
