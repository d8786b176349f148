// Tests a stubborn set against the model itself, for --self-check. From its state, random walks take transitions
// outside the set. All along a walk, the set's transitions must stay enabled and get no new alternative; and one of
// them must lead to a like state whether it comes before the walk or after it.
#ifndef AISLINN_SEARCH_AUDIT_H
#define AISLINN_SEARCH_AUDIT_H

#include "model/decisions.h"
#include "search/trial.h"

typedef ARRAY(struct decision) decision_list;

// It must stay where it was initialised.
struct audit {
  struct trial trial;
  struct choices choices;
  decision_list set, walk;
  const struct decision *assumed; // a member of the set that may get a late sender, or NULL
  words outside;
  words before, after; // the likenesses of the states that the two orders lead to
  unsigned short random[3];
};

void audit_init(struct audit *audit, struct model *model, const struct findings *heard, struct watch *watch);
void audit_free(struct audit *audit);

// Rounds look only at the ranks that were woken. In a state where they have ended, no other may have a forced
// transition.
void audit_settled(struct audit *audit, const uint32_t *state);

// `chosen` are indices among the state's choices. A fault fails an assertion.
void audit_set(struct audit *audit, const uint32_t *state, const struct choices *choices, const words *chosen);

#endif
