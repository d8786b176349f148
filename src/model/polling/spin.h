// Ranks that spin on their own window, with MPI_Win_sync or with any other poll that makes progress. The unified memory
// model allows that, so the loads of the bytes that such a loop reads on every lap are no races: they see another
// rank's write at some poll, and are then ordered after it. Any other MPI_Win_sync returns at once.
#ifndef AISLINN_MODEL_POLLING_SPIN_H
#define AISLINN_MODEL_POLLING_SPIN_H

#include "model/state/state.h"

// Remembers the bytes that each local state polls.
struct spins *spins_new(void);
void spins_free(struct spins *spins);

// Whether the rank's call is the poll of such a loop.
bool spin_is_polling(struct cursor *cursor, int rank);

// Whether bytes that the rank polls have been written since it last saw them.
bool spin_has_news(struct cursor *cursor, int rank);

// Has the rank see those writes with its next reply.
void spin_read_news(struct cursor *cursor, int rank);

// Applies the loads of a RECORD_TOUCH that belong to no such loop. The step is the one that has it.
void spin_apply_loads(struct cursor *cursor, struct effect touch, struct step step);

#endif
