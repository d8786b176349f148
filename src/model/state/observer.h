// Who uses a cursor, and what they hear of its moves.
#ifndef AISLINN_MODEL_STATE_OBSERVER_H
#define AISLINN_MODEL_STATE_OBSERVER_H

#include "findings/findings.h"

enum cursor_role {
  CURSOR_SEARCHES, // its findings and lessons count
  CURSOR_FOLLOWS,  // goes along a schedule that a search has taken
  CURSOR_TRIES,    // looks at what would happen, and leaves no trace in the search
};

struct observer {
  struct trace *trace; // gets the events, unless NULL
  // May be NULL. The call is a record; the reply begins with a piece for its thread if `names_thread`.
  void (*on_reply)(void *context, int rank, uint32_t call, uint32_t reply, bool names_thread);
  void (*on_effect)(void *context, int rank, uint32_t record, uint32_t event); // before it is applied; may be NULL
  void *context;
};

#endif
