// How remote writes reach a rank's real memory: only once the rank knows that the write is over. Before that it can't
// look without a race, so its steps don't depend on when accesses take effect.
#ifndef AISLINN_MODEL_WINDOWS_PATCHES_H
#define AISLINN_MODEL_WINDOWS_PATCHES_H

#include "model/order/uses.h"

// After an access has written. One that `overwrites` hides the earlier writes of the same bytes from readers.
void patches_note_write(struct cursor *cursor, uint32_t use, uint32_t clock, bool overwrites);

// The entry of a use among its target's remote writes, or NULL.
struct remote_write *patches_find_write(const struct cursor *cursor, uint32_t use);

// Adds a patch to the cursor's reply for the writes that the rank knows of. Returns how many.
uint32_t patches_add(struct cursor *cursor, int rank);
uint32_t patches_add_all(struct cursor *cursor, int rank); // known or not

void patches_collect(struct cursor *cursor, int rank);

// Reading the bytes of the use no longer teaches what earlier writes to just those would.
void patches_overwrite(struct cursor *cursor, const struct use *use);

#endif
