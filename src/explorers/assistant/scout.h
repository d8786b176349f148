// An assistant's end of scouting.h. It goes along the plain schedule under the rules that it is given, and sends the
// lead each new step. What it finds there counts for nothing.
#ifndef AISLINN_EXPLORERS_ASSISTANT_SCOUT_H
#define AISLINN_EXPLORERS_ASSISTANT_SCOUT_H

#include "explorers/post/post.h"
#include "platforms/lab.h"

// The two ends of a COMMAND_SCOUT. The second only reads it.
void scout_brief(const struct lab *lab, struct rules rules, bool reduces, struct packer *packer);
struct scout *scout_new(struct post *post, struct ranks *ranks, struct unpacker *briefing);

// Until the schedule ends, anything fails, or the lead writes again. None of that stops the explorer. Frees the scout.
void scout_run(struct scout *scout);
void scout_free(struct scout *scout);

// For TIDINGS_STEPS. Returns how many it has had.
uint32_t scout_unpack_steps(struct ranks *ranks, struct unpacker *letter, bool *is_last);

#endif
