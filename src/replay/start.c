// Sets the replay up, before any other code of the process runs.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

#include "protocol/guest.h"
#include "replay/descriptors.h"
#include "replay/heap.h"
#include "replay/recording.h"
#include "replay/replay.h"
#include "replay/traps.h"
#include "world/chance.h"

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
  guest_take(&host_world()->identity, sizeof(struct start_reply));
  if (recording_left()) guest_take(&host_world()->rules, sizeof(struct rules));
  chance_fix_seed((uint8_t *)getauxval(AT_RANDOM));
  descriptors_start();
  traps_start();
}
