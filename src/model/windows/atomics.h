// Atomic instructions on shared memory. Each is a call, which is answered with all that others have written, and then
// the first touch of a step. A load is ordered after the store that it reads, so all are sequentially consistent.
#ifndef AISLINN_MODEL_WINDOWS_ATOMICS_H
#define AISLINN_MODEL_WINDOWS_ATOMICS_H

#include "model/state/state.h"

// Learns of the step's instructions that are atomic, and weren't known to be. That halts the schedule.
void atomics_foresee(struct cursor *cursor, int rank, struct word_list effects);

// Likewise of the plain loads that find a flag set, and so don't spin. That needs the order which the step's atomic
// instruction gives, and so comes before its first plain touch.
bool atomics_is_plain(const struct cursor *cursor, uint32_t record);
void atomics_foresee_flags(struct cursor *cursor, int rank, struct word_list effects);

// Whether an atomic instruction, or an access, has written what the rank hasn't seen.
bool atomics_have_news(const struct cursor *cursor, int rank);

// Applies a RECORD_TOUCH if it is that of an atomic instruction on a mirror, and says whether it is.
bool atomics_apply(struct cursor *cursor, struct effect touch);

#endif
