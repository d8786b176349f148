// The frames of a stack, as a reader is shown them.
#ifndef AISLINN_FINDINGS_FRAMES_H
#define AISLINN_FINDINGS_FRAMES_H

#include "debuginfo/places.h"
#include "protocol/store.h"

typedef ARRAY(struct place) place_list;

// Innermost first, without those inside Aislinn. The caller frees the items.
place_list frames_of(const struct store *store, struct places *places, uint32_t stack);

// Tells stacks apart as their frames do: by place in the source, or by address where there is none. The caller frees
// it.
char *frames_text(const struct store *store, struct places *places, uint32_t stack);

// The innermost frame in the user's own code, or NULL. One with a line is preferred, and then one of the executable.
const struct place *frames_own(const place_list *frames);

// The text of a frame's line, which the caller frees; NULL if it can't be read.
char *frames_line(const struct place *frame);

#endif
