// The choices that lead to the states which a divided search is still to expand, in a form that any later build can
// read. docs/checkpoints.md has it: a line of JSON for each explorer.
#ifndef AISLINN_EXPLORERS_STATES_OPEN_WORK_H
#define AISLINN_EXPLORERS_STATES_OPEN_WORK_H

#include "model/decisions.h"
#include "search/expansion.h"

// The explorer's line, which the caller frees.
char *open_work_write(struct expansion *expansion);

// The ways of all lines, as one tree. Way 0 is the start, and each other is an earlier one and a decision.
struct open_work {
  struct tuples ways;
  ARRAY(bool) goes_on; // by way; if not, it ends in an open state
};

#define NO_WAY NO_TUPLE

// Takes the lines for the model's layout of nodes, as far as it understands them.
void open_work_read(struct open_work *work, struct model *model, struct bytes lines);
void open_work_free(struct open_work *work);

// For a transition of the cursor's state, to which `way` leads. May be NO_WAY.
uint32_t open_work_next(const struct open_work *work, uint32_t way, struct cursor *cursor,
                        const struct transition *transition);

#endif
