// Who the rank is, and the machine that it seems to run on.
#ifndef AISLINN_WORLD_IDENTITY_H
#define AISLINN_WORLD_IDENTITY_H

#include "world/calls.h"
#include "world/world.h"

extern const struct syscall_row identity_syscalls[];

// Also the id of its thread. It has no row here, since a replay's C library needs the real one to raise signals.
long identity_process(void);

#endif
