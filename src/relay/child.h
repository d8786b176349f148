// A relay's one child: the command line for the lead, and an explorer for an assistant.
#ifndef AISLINN_RELAY_CHILD_H
#define AISLINN_RELAY_CHILD_H

#include <sys/types.h>

#include "relay/origin.h"

struct child {
  pid_t process; // 0 once it has ended, or if it could not be started
  int socket;
  int status; // once it has ended, as a shell gives it
};

// The arguments end with NULL.
struct child child_start_lead(struct origin *origin, int explorers, char **arguments);
struct child child_start_assistant(const struct origin *origin, int explorer, int explorers);

// Takes note if it has ended.
void child_look(struct child *child);

void child_interrupt(const struct child *child);

// Kills it if need be, and waits for that.
void child_end(struct child *child);

#endif
