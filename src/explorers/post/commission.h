// All that an assistant needs to start the program as the lead has, also on another machine.
#ifndef AISLINN_EXPLORERS_POST_COMMISSION_H
#define AISLINN_EXPLORERS_POST_COMMISSION_H

#include "explorers/post/links.h"
#include "ranks/ranks.h"
#include "ranks/worker_command.h"

struct commission {
  struct launch launch;
  uint32_t streams[STREAMS];
  int workers;
  uint64_t memory_limit;
  strings texts; // what the launch and the environment point into
};

// To all assistants. Each is to have so many workers.
void commission_send(struct links *links, const struct ranks *ranks, int workers);

// Waits for it, and takes on the lead's folder, environment and limits. If the links end first, says false. Otherwise
// *error is NULL, or says what has failed; the caller frees it.
bool commission_receive(struct commission *commission, struct links *links, char **error);
void commission_free(struct commission *commission);

#endif
