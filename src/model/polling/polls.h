// When a poll may say no. A run of nos that leads back to the same local state is a cycle, which the search handles
// like any other. Those that keep changing the state are bounded while anything else can happen.
#ifndef AISLINN_MODEL_POLLING_POLLS_H
#define AISLINN_MODEL_POLLING_POLLS_H

#include "model/state/state.h"

// Whether a poll, if the rank made it now, could get a yes that can't be refused.
bool polls_can_say_yes(struct cursor *cursor, int rank, uint32_t call);

// Whether the rank's call is a poll, and not one for a message that a probe has shown to be there.
bool polls_may_say_no(const struct cursor *cursor, int rank);

// Whether the rank's call is a poll whose no the bound holds back.
bool polls_is_cut(const struct cursor *cursor, int rank);

// Likewise, or one of a cycle that only the standing of the clock closes. Both go on when nothing else can happen.
bool polls_may_idle(const struct cursor *cursor, int rank);

// Whether the platform has the rank's poll say no, whatever has arrived: see docs/platforms.md.
bool polls_withholds_yes(const struct cursor *cursor, int rank);

// For a rank whose call may say no: offers that, or adds the rank and its focus to `cut`.
void polls_offer_no(const struct cursor *cursor, int rank, struct choices *choices, words *cut);

// For a rank that is parked, likewise.
void polls_offer_parked(const struct cursor *cursor, int rank, struct choices *choices, words *cut);

// After all offers: lets the polls that were cut go on, if nothing else can happen.
void polls_close_offers(struct cursor *cursor, const words *cut, struct choices *choices);

// Counts a no of the rank's call towards the bound.
void polls_count_no(struct cursor *cursor, int rank);

#endif
