// The guest's stack. What is popped is filled with poison, so that dead frames neither keep states apart nor show
// through in the variables of later ones.
#ifndef AISLINN_TOOL_FRAMES_H
#define AISLINN_TOOL_FRAMES_H

#include "rank/rank.h"

// The lowest stack pointer since the last clearing. Translated code keeps it up to date.
extern Addr frames_lowest;

// An interpreter's own stores to the stack aren't checked one by one, nor are its frames poisoned before the step ends.
// A block of its code may store within FRAMES_REACH of a stack pointer that isn't below frames_marked, and otherwise
// calls frames_mark first. That returns false if the stack has overflowed.
enum { FRAMES_REACH = 1024 };
extern Addr frames_marked;
bool frames_mark(Addr sp);

// Maps the stack. To be called before the first instruction.
void frames_init(void);
void frames_boot(void);
void frames_refill(void);     // for a rank that starts with another fill byte than the launch has
void frames_begin_step(void); // or a thread's turn

// Poisons the stack of a new thread.
void frames_prepare(struct stack stack);

// Lets the rank's stack grow to this size, or to MOST_STACK. It never shrinks.
void frames_allow(size_t size);
size_t frames_size(void);

struct stack frames_of_first_thread(void);

// These are of the running thread.
Addr frames_bottom(void);
Addr frames_top(void);

// Where its frames end: for the first, the process's arguments begin there.
Addr frames_base(void);

void frames_clear_below(Addr address);
void frames_end_step(Addr live);

#endif
