// Catches system calls, also those that the C library makes for itself, with a seccomp filter that raises SIGSYS.
#ifndef AISLINN_REPLAY_TRAPS_H
#define AISLINN_REPLAY_TRAPS_H

#include "replay/linux.h"

void traps_start(void);

// Carries out a call of a kind that is caught.
long traps_serve(const struct trapped *call);

#endif
