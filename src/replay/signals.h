// The rank's signals are Linux's own, but its timer follows its clock. SIGSYS is kept for the traps.
#ifndef AISLINN_REPLAY_SIGNALS_H
#define AISLINN_REPLAY_SIGNALS_H

#include <stdbool.h>

#include "replay/linux.h"

extern const struct trap signals_traps[];

// The signal waits for signals_deliver. Returns whether it interrupts a sleep.
bool signals_raise(int signal);
void signals_deliver(void);

#endif
