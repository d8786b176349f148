// The strategy of a check's first search: it shares the work out between another and a hunt, and looks for remedies.
#ifndef AISLINN_TACTICS_SHARES_H
#define AISLINN_TACTICS_SHARES_H

#include "tactics/hunt.h"
#include "tactics/remedies.h"

struct shares {
  struct lab lab;
  struct plans *plans;
  struct remedies *remedies; // may be NULL
  uint64_t *hunted;          // the states that hunts have passed through
  bool *asks_for_rerun;      // is set if it stops the search for another, on an empty store if it is alone
};

// With ORDER_HUNT it only hunts, and never lets the search finish.
struct strategy *shares_strategy(struct shares shares, struct search_options options);

#endif
