// How a program that runs by itself is ended: with a message on its standard error, and a failing status.
#ifndef AISLINN_MPI_STANDALONE_FAILURE_H
#define AISLINN_MPI_STANDALONE_FAILURE_H

#include <stdbool.h>
#include <stdnoreturn.h>

#include "findings/kinds.h"

// The statuses of the aislinn command.
enum { FAILED_BY_MISTAKE = 1, FAILED_TO_START = 2, FAILED_BY_LIMIT = 3 };

bool failure_is_error(enum finding_kind kind);

// A mistake of the program's.
noreturn void failure_mistake(enum finding_kind kind, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Any other end.
noreturn void failure_stop(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Returns a block that has just been allocated, unless that has failed.
void *failure_unless_allocated(void *block);

#endif
