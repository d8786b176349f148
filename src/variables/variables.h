// Compares MPI buffers with the variables that the program's debug information has at their addresses.
#ifndef AISLINN_VARIABLES_VARIABLES_H
#define AISLINN_VARIABLES_VARIABLES_H

#include "debuginfo/places.h"
#include "protocol/buffers.h"
#include "support/intern.h"
#include "variables/verdict.h"

struct variables *variables_open(struct places *places, uint64_t edition);
void variables_close(struct variables *variables);

// The verdict on a RECORD_BUFFER in a call of `function`, from a worker's process. It stays valid until the next one is
// asked for. Unless it is passing, its key is settled.
const struct verdict *variables_judge(struct variables *variables, const struct bytes fields[BUFFER_FIELDS],
                                      const char *function, pid_t worker);

#endif
