// Guesses which local states will behave alike, and tells whether two steps have. A wrong guess only costs time.
#ifndef AISLINN_MODEL_TWINS_LIKENESS_H
#define AISLINN_MODEL_TWINS_LIKENESS_H

#include "model/state/state.h"

// What must be equal, besides the call and all that the rank has under way. Each asks for more than the one before.
enum likeness {
  LIKE_IN_CALL,
  LIKE_IN_DATA,    // all that it has received, in any order and from anyone
  LIKE_IN_REPLIES, // in any order, and with any nos between
  LIKE_NEVER,
};

// Hashes of the way to a state, for the second and the third.
struct history {
  uint32_t data, replies;
};

// Whether a step with this reply may lead to a twin. A no doesn't, so that loops of polls stay as they are.
bool likeness_applies(const struct cursor *cursor, struct step_request request, struct step step);

// For a reply of which that holds.
struct history likeness_extend(const struct cursor *cursor, struct history history, struct step_request request);

// Equal for states that are alike. The cursor has given the step's reply, but not applied its effects.
uint64_t likeness_hash(const struct cursor *cursor, int rank, struct step step, enum likeness likeness,
                       struct history history);

// Whether the model would make the same of both.
bool likeness_of_effects(const struct cursor *cursor, struct step one, struct step other);
// Likewise, if their sends had the same data.
bool likeness_but_for_data(const struct cursor *cursor, struct step one, struct step other);

// Whether a loop of such steps only waits for a window to change, as one for a lock does.
bool likeness_is_spin(const struct cursor *cursor, struct step step);

#endif
