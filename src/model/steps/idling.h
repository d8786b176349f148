// Polls that say no, one or many in a row.
#ifndef AISLINN_MODEL_STEPS_IDLING_H
#define AISLINN_MODEL_STEPS_IDLING_H

#include "model/state/state.h"

// For TRANSITION_NO and TRANSITION_NEWS.
void idling_say_no(struct cursor *cursor, const struct transition *no);

// A TRANSITION_IDLE: the polls that the bound has cut go on.
void idling_go_on(struct cursor *cursor);

#endif
