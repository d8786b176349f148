// Compares MPI buffers with the variables that the program's debug information has at their addresses.
#ifndef AISLINN_VARIABLES_VARIABLES_H
#define AISLINN_VARIABLES_VARIABLES_H

#include "debuginfo/places.h"
#include "protocol/buffers.h"
#include "protocol/functions.h"
#include "support/intern.h"
#include "variables/differing.h"
#include "variables/verdict.h"

struct variables *variables_open(struct places *places, uint64_t edition);
void variables_close(struct variables *variables);

// The verdict on a RECORD_BUFFER in a call, or outside any if that is NULL, from a worker's process. It stays valid
// until the next one is asked for. Unless it is passing, its key is settled.
const struct verdict *variables_judge(struct variables *variables, const struct bytes fields[BUFFER_FIELDS],
                                      const struct call *call, pid_t worker);

// The message for an access to a pending buffer if a Fortran compiler has made it, for a copy of an argument; or NULL.
// The stacks are those of the access and of the operation's start. The caller frees the message.
char *variables_explain_access(struct variables *variables, struct bytes access, struct bytes begun, pid_t worker);

// As differing_find.
void variables_compare(struct variables *variables, const struct bytes *one, const struct bytes *other, pid_t worker,
                       differing_visitor *visit, void *context);

// How many different buffers it has judged. It reads the worker's memory only for a new one.
size_t variables_judged(const struct variables *variables);

#endif
