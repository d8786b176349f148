// Lets the rank's real threads run one at a time, in the order that they had in the check.
//
// The check may have preempted a thread amid its computation, which can't be repeated exactly. If the handovers then
// don't fit, the threads take turns freely until the next MPI call, which always comes in its order.
#ifndef AISLINN_REPLAY_TURNS_H
#define AISLINN_REPLAY_TURNS_H

#include <stdbool.h>

#include "protocol/threads.h"

struct turn_taker {
  bool is_alive;
  bool is_held; // in an MPI call, until the recording says that it is next
  bool has_timed_out;
  uint32_t has_turn;     // a futex
  const uint32_t *futex; // on which it waits
  uint32_t expected;     // there
};

extern struct turn_taker turn_takers[MOST_THREADS];

// Whether a second thread has started.
bool turns_have_begun(void);
uint32_t turns_own(void);

// That of the running thread when it got its turn in the check.
enum company turns_company(void);

// Returns the number of the thread that the running one is about to start. That calls turns_arrive.
uint32_t turns_admit(void);
void turns_arrive(uint32_t number);

// Whether the check's thread came to this point next. And whether the handovers have ceased to fit.
bool turns_is_next(enum turn_point point);
bool turns_is_lock_next(const void *caller);
bool turns_are_free(void);

// Returns when the thread has its turn again, or at once after TURN_END. False if the schedule ends here.
bool turns_pass(enum turn_point point);

// How many points have been passed; odd while one is.
uint64_t turns_progress(void);

#endif
