// Atomic accesses to shared windows. A step ends before each instruction of which there is a lesson; the reply brings
// the rank's mirrors up to date, and the instruction then runs as the first of the next step.
#ifndef AISLINN_TOOL_ATOMICS_H
#define AISLINN_TOOL_ATOMICS_H

#include "base/base.h"

// After the rank has got its lessons. Returns whether Valgrind must now drop all its translations.
bool atomics_watch(void);

// Whether some rank of this worker has a lesson for the instruction.
bool atomics_may_stop_at(Addr pc);

// Runs before such an instruction. If it returns true, atomics_stop is to run in its place.
bool atomics_arrive(uint64_t length);
bool atomics_are_due(void);
void atomics_stop(void);

// The thread rests. Returns whether it has been loading the same few words of a mirror since it last did: the model
// then learns that those loads are atomic, and the rank has ended.
bool atomics_find_spin(void);

#endif
