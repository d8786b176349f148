// Where a rank goes if its polls keep saying no. Steps are only peeked at: nothing is applied.
#ifndef AISLINN_MODEL_POLLING_LOOPS_H
#define AISLINN_MODEL_POLLING_LOOPS_H

#include "model/state/threads.h"

// Remembers that for each local state.
struct loops *loops_new(struct ranks *ranks);
void loops_free(struct loops *loops);

// The POLL_ flags of a call; 0 if it can't say no.
uint32_t loops_poll_flags(const struct cursor *cursor, uint32_t call);

// Equal for the calls that count as one poll: all places where a thread is preempted do.
uint32_t loops_poll_name(const struct cursor *cursor, uint32_t call);

// Whether that is the call's record, and not a number that stands for a thread.
static inline bool loops_poll_is_call(uint32_t name) {
  return name < UINT32_MAX - NO_THREAD;
}

// The step that this poll takes when it says no.
struct step loops_peek(const struct cursor *cursor, int rank, struct outset from);

// Whether the rank comes back to its local state, with nothing sent or received on the way.
bool loops_is_cyclic(const struct cursor *cursor, int rank);

// Whether it comes to the same poll again in another local state, likewise.
bool loops_repeats(const struct cursor *cursor, int rank);
// Whether a no does more than lead to the next poll.
bool loops_is_exit(const struct cursor *cursor, struct step no);
// Whether the rank's call is a poll whose nos lead into a cycle in which nobody can notice it, or whose no is an exit.
bool loops_rests(const struct cursor *cursor, int rank);
// The reply that says no, and nothing else.
uint32_t loops_no(const struct cursor *cursor);

// A rank is parked if it would go round a cycle of polls in which nobody can notice it. Its nos can then be put off
// until a yes follows, so it acts as if it waited in all those polls at once. Returns their calls, beginning with the
// present one and as they come after each no; none if the rank isn't parked.
struct word_list loops_parked_calls(const struct cursor *cursor, int rank);

// Those, or else the rank's one call.
struct word_list loops_calls(const struct cursor *cursor, int rank);

// If a parked rank has both probes and tests, one of the tests: the same wherever the rank is in its loop. Else 0.
uint32_t loops_test_among_probes(const struct cursor *cursor, int rank);

#endif
