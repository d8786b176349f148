// A decision says what a transition chooses, in terms that outlast the state that offers it: "rank 0's fifth operation
// takes rank 2's message". Stored schedules are made of them, and the self-check follows them from state to state.
//
// Calls and operations are counted from the start of the program, or else anew from the state that was loaded.
#ifndef AISLINN_MODEL_DECISIONS_H
#define AISLINN_MODEL_DECISIONS_H

#include "model/cursor.h"

// Equal decisions are equal bytes.
struct decision {
  uint32_t kind; // an enum transition_kind
  int32_t rank;
  uint32_t number;       // of the rank's call, or of its operation
  int32_t peer;          // the sender of the message, or the target of the epoch; else NO_RANK
  uint32_t overtaken;    // the messages of that sender which a match passes over, where a hint allows that
  uint32_t failed_polls; // before an answer
  uint32_t focus;        // see state/threads.h
  uint32_t positions;    // a list: those in the call's array that a wait for any or some reports
};

// For a transition of the cursor's state.
struct decision decisions_describe(struct cursor *cursor, const struct transition *transition);

// Likewise, but what it says depends on the state alone. Its `number` is 0 for a call, and else the operation's place
// among those of its kind that the rank has pending.
struct decision decisions_describe_by_state(struct cursor *cursor, const struct transition *transition);

// The transition that makes the decision, among the choices of the cursor's state; or NULL.
const struct transition *decisions_find(struct cursor *cursor, const struct choices *choices, struct decision decision);

// Likewise, however many polls its rank has made before.
const struct transition *decisions_find_loosely(struct cursor *cursor, const struct choices *choices,
                                                struct decision decision);

// Whether the two belong to one group.
bool decisions_are_alternatives(struct decision one, struct decision other);

// docs/report-format.md has the form. Reading fails if it is damaged.
json_t *decisions_write(const struct model *model, struct decision decision);
bool decisions_read(struct model *model, json_t *stored, struct decision *decision);

#endif
