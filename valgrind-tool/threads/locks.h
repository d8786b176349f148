// A thread that spins or sleeps may go on because of a plain store, which is no point (scheduler.h), and then take a
// lock before the thread that stored. So while one rests, a lock is a point too, if it has been the last before an MPI
// call or before another such lock.
#ifndef AISLINN_TOOL_LOCKS_H
#define AISLINN_TOOL_LOCKS_H

#include "base/base.h"

// At the entry of a function that takes one. Returns whether the thread is to stop there.
bool locks_arrive(void);

// The running thread calls MPI.
void locks_note_call(void);

#endif
