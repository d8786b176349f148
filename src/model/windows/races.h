// What a conflict between two uses of a rank's windows means: nothing, a choice, or a finding.
#ifndef AISLINN_MODEL_WINDOWS_RACES_H
#define AISLINN_MODEL_WINDOWS_RACES_H

#include "model/order/conflicts.h"

// Raises the races of a use that begins with this knowledge, and learns where the order of uses is a choice.
// Says whether it races on memory.
bool races_check(struct cursor *cursor, struct traced_use use, uint32_t clock);

// Learns that the timing of this use is a choice.
void races_note_contention(struct cursor *cursor, const struct use *use);

// Only learns whether this plain load is that of a flag.
void races_learn_flag(struct cursor *cursor, uint32_t load);

// For a load or store that comes after another rank's store, but without the syncs.
void races_raise_unsynced(struct cursor *cursor, uint32_t use, uint32_t store);

#endif
