// Ranks that spin on their own window with MPI_Win_sync. The unified memory model allows that, so the loads of the
// bytes that such a loop reads on every lap are no races: they see another rank's write at some MPI_Win_sync, and are
// then ordered after it. Any other MPI_Win_sync returns at once.
#ifndef AISLINN_MODEL_SPIN_H
#define AISLINN_MODEL_SPIN_H

#include "model/uses.h"

// For a rank whose call is a RECORD_WINDOW_POLL.
bool spin_is_polling(struct model *model, int rank);

// Whether bytes that the rank polls have been written since it last saw them.
bool spin_has_news(struct model *model, int rank);

// Has the rank see those writes with its next reply. Says whether there were any.
bool spin_read_news(struct model *model, int rank);

// Of the loads in the step that is being applied, those that belong to no such loop. Valid until the next call.
struct range_list spin_drop_polled(struct model *model, int rank, struct range_list loads);

#endif
