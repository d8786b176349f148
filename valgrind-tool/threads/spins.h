// Finds the loops in which a thread waits without a system call. Once a worker has met a thread or a shared window,
// translated code counts blocks, and is interrupted now and then. A thread whose registers go round a cycle spins. One
// whose comparisons do is soon taken to, and any other once it has run for very long. Blocks follow from the guest's
// branches alone, so this is the same in every worker.
#ifndef AISLINN_TOOL_SPINS_H
#define AISLINN_TOOL_SPINS_H

#include "base/base.h"

extern bool spins_are_watched;

// Returns whether Valgrind must now drop all its translations.
bool spins_watch(void);

// The running thread gets a new turn, or company.
void spins_restart(void);

// It has done what loops do while they wait: it has read the clock, or run the instruction pause.
void spins_note_waiting(void);

// When the blocks have run out, at the start of the next. Returns whether the thread is to give way.
bool spins_interrupt(void);

#endif
