// How long a relay sleeps between its looks at MPI, which has no descriptor to wait for, and whose own waits spin.
#ifndef AISLINN_RELAY_PACE_H
#define AISLINN_RELAY_PACE_H

#include <poll.h>
#include <stdbool.h>
#include <stdint.h>

struct pace {
  int64_t last_move; // in nanoseconds
};

// Call it once the child has started, which would inherit the precision of the timers.
struct pace pace_start(void);

// Waits for the descriptors: not at all if something has just moved, and else the longer the longer nothing has.
void pace_wait(struct pace *pace, bool moved, struct pollfd *descriptors, nfds_t count);

#endif
