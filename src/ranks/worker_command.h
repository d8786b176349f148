// The command line and the environment of a worker. They are the same for every worker of a launch.
#ifndef AISLINN_RANKS_WORKER_COMMAND_H
#define AISLINN_RANKS_WORKER_COMMAND_H

#include "ranks/launch.h"
#include "support/array.h"

typedef ARRAY(char *) strings;

// Both lists end with NULL, and own their strings.
struct worker_command {
  strings arguments, environment;
};

struct worker_command worker_command_make(const struct launch *launch);
void worker_command_free(struct worker_command *command);

// Adds the variables that a rank has in any check, and so in its replay. The caller frees them.
void worker_command_add_fixed(const struct rules *rules, strings *environment);

#endif
