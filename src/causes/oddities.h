// Where a rank does something for the first time that parts from the other ranks, or from its own earlier rounds. Most
// programs have many such places, so one is no cause until it accounts for a debt (parting.h).
#ifndef AISLINN_CAUSES_ODDITIES_H
#define AISLINN_CAUSES_ODDITIES_H

#include "causes/trails.h"

struct oddity {
  enum cause_kind kind; // skipped, fewer, extra or departure
  struct stretch made;  // the rest of the rank's trail, from the odd call on
  struct stretch usual; // the calls that are missing; else only the one that was due. Another rank's, or earlier ones
  bool of_others;       // it parts from other ranks, rather than from its own rounds
  bool is_minority;     // likewise, and from more than do as it does
  bool is_shared;       // most ranks at its point part from their rounds alike
  bool breaks_routine;  // the rank has made the usual call before, or passed this point as the others do
};

typedef ARRAY(struct oddity) oddities;

// Adds them rank by rank, and each rank's in order.
void oddities_list(const struct scene *scene, const struct trails *trails, oddities *all);

#endif
