// A *wide* wait is an MPI_Waitsome or MPI_Testsome with too many subsets to try. Its usual answer reports all requests
// that are complete. One rank at a time gets a sample of the others: any request first, any two in turn, all one by one
// from either end, and any request last.
//
// That is a bound. It holds only while the order is seen to make no difference: after two requests and a third, the
// rank must have the same memory and have sent the same, whichever came first. Else the wait is no longer wide.
#ifndef AISLINN_MODEL_REQUESTS_WIDE_H
#define AISLINN_MODEL_REQUESTS_WIDE_H

#include "model/state/state.h"

// Remembers where each pair has led.
struct wide *wide_new(void);
void wide_free(struct wide *wide);

// Whether the RECORD_WAIT is wide.
bool wide_covers(const struct cursor *cursor, uint32_t call);
// In place of waits_offer.
void wide_offer(struct cursor *cursor, int rank, uint32_t call, struct choices *choices);

// Before each answer or no of an MPI call; for a wait's yes, after waits_choose.
void wide_note_answer(struct cursor *cursor, const struct transition *answer);
// For each step of a rank that has a sample.
void wide_watch(struct cursor *cursor, struct taken_step taken, bool is_no);

#endif
