// What a relay can't go on after. The launcher then ends the whole job.
#ifndef AISLINN_RELAY_FAILURE_H
#define AISLINN_RELAY_FAILURE_H

#include <stddef.h>

enum { EXIT_COULD_NOT_RUN = 2 };

// The message gets the cause that errno names.
_Noreturn void failure_exit(const char *message);

// Zeroed memory, which the caller frees.
void *failure_allocate(size_t count, size_t size);

#endif
