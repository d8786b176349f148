// A schedule is the list of moves from the start of the program. Following one again, which the step cache makes
// cheap, yields the trace of a finding or the replies for a native replay.
#ifndef AISLINN_SEARCH_SCHEDULE_H
#define AISLINN_SEARCH_SCHEDULE_H

#include "model/cursor.h"
#include "search/graph.h"

typedef ARRAY(struct move) schedule;

// Sets `moves` to those by which the state was first reached.
void schedule_to(const struct graph *graph, uint32_t state, schedule *moves);

// Goes along a schedule with a cursor of its own.
struct follower {
  struct cursor *cursor;
  uint32_t *state;
  struct choices choices;
  schedule done; // the moves so far, up to the round that was interrupted
};

struct follower follower_new(struct model *model, struct findings *findings, struct watch *watch);
struct follower follower_that_learns(struct model *model, struct findings *findings, struct watch *watch);
void follower_free(struct follower *follower);

// A move has two halves. The first makes the state that the search had, and with `chooses` lists its choices. The
// second says whether the choice and all the rounds were there.
void follower_begin_move(struct follower *follower, bool chooses);
bool follower_end_move(struct follower *follower, struct move move);

// Both, for each move until one fails or the cursor is interrupted.
bool follower_follow(struct follower *follower, const struct move *moves, size_t count);

// Raises the findings of the state that it has come to.
void follower_judge(struct follower *follower);

#endif
