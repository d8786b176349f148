// The explorers of a check, as the lead has them. On one machine it starts the assistants itself, once a search grows.
// On a cluster they are there from the beginning, behind a relay (src/relay/).
#ifndef AISLINN_EXPLORERS_LEAD_TEAM_H
#define AISLINN_EXPLORERS_LEAD_TEAM_H

#include "explorers/assistant/assistant.h"
#include "explorers/lead/frontiers.h"
#include "explorers/post/status.h"

// It must stay where it was initialised.
struct team {
  struct ranks *ranks;
  uint32_t count;       // with the lead
  int relay;            // a socket, or -1
  const char *obstacle; // why searches are no longer divided; or NULL
  struct frontiers frontiers;
  bool evens_out; // the explorers' shares of the states
  bool has_started, has_divided;

  // Since then.
  struct links links;
  struct assistant own;
  ARRAY(pid_t) processes; // by explorer; 0 for the lead, and for one that has ended
  uint32_t scouted_stint; // see scouting.h; or 0
  struct rules scouted_rules;
  uint64_t steps_scouted;
  struct status *statuses; // the latest of each
};

// With a relay, there are so many explorers. Without, each worker may become one.
void team_init(struct team *team, struct ranks *ranks, int relay, uint32_t explorers);
void team_free(struct team *team);

// Has the assistants boot the program, unless they have. A failure stops the watch.
void team_start(struct team *team);

// Ends the stint, and begins no other.
void team_dismiss(struct team *team);

// Notes in the links whether an assistant has ended. No letter may be being read.
void team_look_for_losses(struct team *team);

// In words, which the caller frees; or NULL.
char *team_loss(const struct team *team);

#endif
