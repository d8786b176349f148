// Gives each new finding its trace and its stored schedule. The search keeps no trace, so the schedule is followed
// again from the start, and this time the model writes events.
#ifndef AISLINN_SEARCH_EXPLAINING_H
#define AISLINN_SEARCH_EXPLAINING_H

#include "search/schedule.h"

// For the findings from index `first` on, which were raised on this schedule or at its end.
void explaining_findings(struct model *model, struct findings *findings, struct watch *watch, const schedule *moves,
                         size_t first);

#endif
