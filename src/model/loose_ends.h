// What a state has begun and not finished between ranks.
#ifndef AISLINN_MODEL_LOOSE_ENDS_H
#define AISLINN_MODEL_LOOSE_ENDS_H

#include "model/cursor.h"

// A send that no receive has taken, a receive or a probe that has no message, or a share of a collective that not all
// have joined.
struct loose_end {
  int rank; // whose call it is
  uint32_t record, event;
};

typedef ARRAY(struct loose_end) loose_ends;

// Adds those of the cursor's state. A rank's messages to another come in the order of sending.
void loose_ends_list(const struct cursor *cursor, loose_ends *ends);

#endif
