// What the passes on contrary platforms share, and one run of the program under other rules.
#ifndef AISLINN_PLATFORMS_LAB_H
#define AISLINN_PLATFORMS_LAB_H

#include "ranks/ranks.h"
#include "search/schedule.h"

struct lab {
  struct model *first; // of the first platform
  struct ranks *ranks;
  struct watch *watch;
  struct findings *findings; // of the check
};

static inline struct rules lab_first_rules(const struct lab *lab) {
  return *model_rules(lab->first);
}

// What has been run so far: a measure of cost that depends neither on the workers nor on the machine.
static inline uint64_t lab_work(const struct lab *lab) {
  return ranks_locals_met(lab->ranks);
}

static inline bool lab_must_stop(const struct lab *lab) {
  return lab->watch->reason || (findings_have_error(lab->findings) && !lab->findings->policy.keep_going);
}

// Ends the finding's message with a sentence on what it takes. Takes that.
void lab_add_sentence(struct finding *finding, char *sentence);

// Its findings are its own, until the check adopts one. It must stay where it was opened.
struct run {
  struct findings findings;
  struct model *model;
  struct follower follower;
};

// It goes on after errors if the check does.
void run_open(struct run *run, const struct lab *lab, struct rules rules);
void run_close(struct run *run);

// Follows a stored schedule as far as it fits, and says whether it did to the end.
bool run_follow(struct run *run, json_t *stored, struct observer observer);

// The index of an error that is like this one, or NO_FINDING. With NULL, any error will do.
uint32_t run_find_error(const struct run *run, const struct finding *like);

// Gives a finding that came while the run followed a schedule its trace, and the check the finding. Returns NULL if the
// check has it already.
struct finding *run_hand_over(struct run *run, const struct lab *lab, uint32_t index);

#endif
