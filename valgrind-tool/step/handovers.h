// Tells the explorer which thread has the turn: for traces, and in full for a native replay.
#ifndef AISLINN_TOOL_HANDOVERS_H
#define AISLINN_TOOL_HANDOVERS_H

#include "base/base.h"
#include "protocol/threads.h"

void handovers_begin_step(void);

// Comes before each site.
void handovers_name_thread(void);

// The running thread comes to this point. Each is followed by a handovers_resume, or by a handovers_stay.
void handovers_note(enum turn_point point);
void handovers_stay(void);

void handovers_note_birth(uint32_t number);

// Gives the turn to a thread. One that has a time-out takes that to have expired.
void handovers_resume(uint32_t number);

// Lets the time-out of a thread expire, which can then run.
void handovers_expire(uint32_t number);

#endif
