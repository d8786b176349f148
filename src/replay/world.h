// The rank's clock, random bytes, process id and host, with the values that docs/process.md gives for the check.
#ifndef AISLINN_REPLAY_WORLD_H
#define AISLINN_REPLAY_WORLD_H

#include <stddef.h>
#include <stdint.h>

#include "protocol/guest.h"
#include "replay/traps.h"

#define WORLD_FIRST_SECOND (guest_rules()->first_second)

extern const struct trap world_traps[];

// Returns the size.
long world_fill_random(uint8_t *bytes, size_t size);

#endif
