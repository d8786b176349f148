// Chooses the thread that runs. One keeps its turn until it waits, rests or ends, and then the next by number has it.
// But while a thread waits for a reply, or a span is watched (spans.h), every point at which a turn could end is the
// end of a step, and the model chooses.
//
// Each function finds the running thread's registers as they are to be when it goes on, and may return as another.
#ifndef AISLINN_TOOL_SCHEDULER_H
#define AISLINN_TOOL_SCHEDULER_H

#include "rank/contexts.h"

// For the requests of protocol/guest.h. Other threads may run during the wait only if it `gives_way`.
void scheduler_enter_call(enum call_manner manner);
void scheduler_leave_call(bool gives_way);
void scheduler_wait(bool gives_way);

// Likewise, where all registers and the red zone are live.
void scheduler_wait_amid_code(void);

// The thread spins, or has computed for long.
void scheduler_preempt(void);

void scheduler_stop_at_lock(void);

// The handler of a system call says which point it is. The turn ends once the call has its result.
void scheduler_begin_syscall(void);
void scheduler_expect(enum turn_point point);
void scheduler_end_syscall(void);

// For such a handler: the thread waits until the futex is woken, or until its time-out if it `is_timed`.
void scheduler_block(Addr futex, bool is_timed, uint64_t nanoseconds);

// Wakes all that wait for it, as a futex may, and returns their number.
int scheduler_wake(Addr futex);

void scheduler_end_thread(void);

#endif
