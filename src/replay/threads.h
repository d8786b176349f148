// The calls by which the rank's threads start, end and wait, which all become points of turns.h.
#ifndef AISLINN_REPLAY_THREADS_H
#define AISLINN_REPLAY_THREADS_H

#include <stdbool.h>

#include "replay/linux.h"

extern const struct trap threads_traps[];

// Returns whether the recording has threads. Only then are the traps needed.
bool threads_start(void);

// Around each system call that is caught. One that has slept is a point.
void threads_begin_trap(void);
void threads_end_trap(void);

#endif
