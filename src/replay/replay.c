#include "replay/replay.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "protocol/guest.h"
#include "replay/descriptors.h"
#include "replay/heap.h"
#include "replay/recording.h"
#include "replay/traps.h"

enum { EXIT_STOPPED = 1, EXIT_COULD_NOT_RUN = 2 };

struct start_reply replay_identity;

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

void replay_stop(const char *why) {
  replay_say("INFO", "Rank %d stops here: %s", replay_identity.rank, why);
  aislinn_replay_stop();
  _exit(EXIT_STOPPED);
}

void replay_fail(const char *what) {
  replay_say("ERROR", "cannot %s: %s", what, strerror(errno));
  _exit(EXIT_COULD_NOT_RUN);
}

// This runs before the C library's own initialisation, so getenv would find nothing.
static const char *variable(char **environment, const char *assignment) {
  for (; *environment; environment++)
    if (!strncmp(*environment, assignment, strlen(assignment))) return *environment + strlen(assignment);
  return NULL;
}

__attribute__((constructor)) static void start(int count, char **arguments, char **environment) {
  (void)count, (void)arguments;
  const char *descriptor = variable(environment, "AISLINN_REPLIES=");
  recording_open(descriptor ? atoi(descriptor) : -1);
  heap_start(variable(environment, "AISLINN_GUARD="), variable(environment, "AISLINN_HEAP_LIMIT="));
  setvbuf(stdout, NULL, _IONBF, 0);
  if (!recording_advance(RECORD_START)) replay_stop("the schedule ends before it starts");
  guest_take(&replay_identity, sizeof replay_identity);
  descriptors_start();
  traps_start();
}
