// Random bytes: a fixed sequence for each rank.
#ifndef AISLINN_WORLD_CHANCE_H
#define AISLINN_WORLD_CHANCE_H

#include "world/calls.h"
#include "world/world.h"

extern const struct syscall_row chance_syscalls[];

uint64_t chance_draw(void);
void chance_fill(uint8_t *bytes, size_t size);

// Replaces those that Linux gives a new process (AT_RANDOM), before the rank is known.
void chance_fix_seed(uint8_t *seed);

#endif
