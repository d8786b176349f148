// The lead's end of telling.h. It follows each schedule that is told on a model without twins, and what that raises are
// the check's findings.
#ifndef AISLINN_EXPLORERS_STATES_JUDGING_H
#define AISLINN_EXPLORERS_STATES_JUDGING_H

#include "platforms/lab.h"
#include "protocol/parcel.h"

// For one stint.
struct judging {
  const struct lab *lab; // whose model is the judge
  uint32_t explorers;
  struct intern identities; // of the findings that were told
  words *told;              // by explorer: those, by the index that it gives them; and then those of a checkpoint
  words recurring;          // those to which a schedule leads; a checkpoint may have others from the lead's hunt
  struct packer schedules;  // all that were told, if `keeps_schedules`
  uint32_t schedule_count;
  bool keeps_schedules;
  bool has_lacked; // an explorer needs another briefing
  bool has_doubt;  // a schedule didn't lead to what was told of it
};

void judging_init(struct judging *judging, const struct lab *lab, uint32_t explorers);
void judging_free(struct judging *judging);

// For the tidings of these names.
void judging_follow_schedule(struct judging *judging, struct unpacker *letter);
void judging_note_finding(struct judging *judging, uint32_t from, struct unpacker *letter);
void judging_note_undecided(struct judging *judging, struct unpacker *letter);

// The index among the check's findings of one that an explorer has told. If it isn't there, that is a doubt.
uint32_t judging_finding(struct judging *judging, uint32_t explorer, uint32_t index);

// Once no schedule is under way: all that were told must be there.
void judging_confirm_all(struct judging *judging);

// For a checkpoint: the schedules, the bounds, and the identities of the check's findings. The heir follows the
// schedules, and knows the identities as those of an explorer after the last. One that was told and doesn't recur is a
// doubt.
void judging_bequeath(const struct judging *judging, struct packer *packer);
void judging_inherit(struct judging *judging, struct unpacker *unpacker);

#endif
