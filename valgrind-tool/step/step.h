// Ends a step, waits for the explorer, and starts the next one from whichever snapshot that names.
#ifndef AISLINN_TOOL_STEP_H
#define AISLINN_TOOL_STEP_H

#include "findings/bound_kinds.h"
#include "rank/rank.h"

extern struct profile_head step_profile;

// These return as the rank of the next step, so the caller must leave the guest alone afterwards. The first is for a
// request that has returned already. The second makes the guest repeat its system call.
void step_suspend(void);
void step_suspend_in_syscall(void);
void step_suspend_amid_code(void);
void step_suspend_between_turns(void); // after contexts_save
void step_end_rank(void);

// For work that takes long in few blocks: abandons the step if the explorer has asked for that.
void step_heed_interrupt(void);

// Says that something is assumed or skipped at the present stack. Each step tells of the first place of a kind.
void step_note_bound(enum bound_kind kind);

// The next bytes of the reply.
const void *step_reply(size_t size);
size_t step_reply_left(void);

// Valgrind calls these around each stretch of translated code.
void step_enter_guest(ThreadId thread, ULong blocks);
void step_leave_guest(ThreadId thread, ULong blocks);

#endif
