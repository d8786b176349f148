// A schedule is the list of moves from the start of the program. Following one again, which the step cache makes
// cheap, yields the trace of a finding or the replies for a native replay.
#ifndef AISLINN_SEARCH_SCHEDULE_H
#define AISLINN_SEARCH_SCHEDULE_H

#include "search/graph.h"

typedef ARRAY(struct move) schedule;

// Sets `moves` to those by which the state was first reached.
void schedule_to(const struct graph *graph, uint32_t state, schedule *moves);

// Gives the finding, which was raised on this schedule or at its end, its trace and its stored schedule. Leaves the
// model in some state.
void schedule_explain(struct model *model, struct findings *findings, const schedule *moves, uint32_t index);

// Follows a stored schedule with a new model. False if it is damaged, or doesn't fit the program.
bool schedule_follow_stored(struct model *model, const json_t *stored);

#endif
