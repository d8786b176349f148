// What the lead knows of all explorers in a stint: who needs work, who can spare some, and whether all is done.
#ifndef AISLINN_EXPLORERS_LEAD_ROSTER_H
#define AISLINN_EXPLORERS_LEAD_ROSTER_H

#include "explorers/post/post.h"
#include "explorers/post/status.h"

struct member {
  struct status status; // its latest
  bool has_answered;    // the briefing
  bool is_held_back;
  uint32_t offers; // that were arranged for it
};

struct roster {
  struct post *post;
  uint32_t count;
  struct member *members;
  uint32_t roll_call;  // the last
  bool awaits_answers; // to that
  bool was_quiet;      // when that was last asked, since the last doubt
  uint64_t letters;    // that had been sent and received when it was made
};

void roster_init(struct roster *roster, struct post *post);
void roster_free(struct roster *roster);

// For TIDINGS_STATUS.
const struct status *roster_note(struct roster *roster, uint32_t from, struct unpacker *letter);

bool roster_is_ready(const struct roster *roster);

// Has explorers with states to spare give some to idle ones.
void roster_balance(struct roster *roster);

// Holds back each explorer that has far more than its share of the states, for as long as another has some to
// expand.
void roster_even_out(struct roster *roster);

// Whether all are idle, with no letter under way, and have obeyed all commands from before this was last so.
bool roster_is_quiet(struct roster *roster);

// For a command after which the statuses so far prove nothing.
static inline void roster_doubt(struct roster *roster) {
  roster->awaits_answers = roster->was_quiet = false;
}

// Adds all explorers' to it.
struct extent roster_extent(const struct roster *roster, struct extent all);

// What the explorers on the fullest machine have, beyond the lead's own memory.
uint64_t roster_others_memory(const struct roster *roster);

#endif
