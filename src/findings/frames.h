// The frames of a stack, as a reader is shown them.
#ifndef AISLINN_FINDINGS_FRAMES_H
#define AISLINN_FINDINGS_FRAMES_H

#include "debuginfo/places.h"
#include "protocol/store.h"

typedef ARRAY(struct place) place_list;

// Innermost first, without those inside Aislinn. The caller frees the items.
place_list frames_of(const struct store *store, struct places *places, uint32_t stack);

// The innermost frame in the user's own code, or NULL. One with a line is preferred, and then one of the executable.
const struct place *frames_own(const place_list *frames);

#endif
