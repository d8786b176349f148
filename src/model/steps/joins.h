// What follows from a join, across the rooms: the comparison with the other members, and the end of the collective,
// which for a fence is also that of an epoch.
#ifndef AISLINN_MODEL_STEPS_JOINS_H
#define AISLINN_MODEL_STEPS_JOINS_H

#include "model/state/state.h"

// An error is only noted, in cursor->mismatch_pending: members that are still to come make its report more complete.
void joins_apply(struct cursor *cursor, struct effect join);

bool joins_mismatch_awaits_members(struct cursor *cursor);
void joins_report_mismatches(struct cursor *cursor);

#endif
