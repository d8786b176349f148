#include "tactics/remedies.h"

#include <math.h>

#include "search/stored.h"

enum { RARE = 32 }; // what fewer than one step in so many does keeps few states apart

struct rules remedies_rules(struct remedies *remedies, const struct ranks *ranks, struct rules rules) {
  remedies->before = ranks->tally;
  rules.still_clock |= remedies->still_clock && !remedies->is_wary;
  rules.answer_slots |= remedies->answer_slots;
  rules.arenas |= remedies->arenas;
  return rules;
}

void remedies_resume(struct remedies *remedies, const struct model_options *options) {
  *remedies = (struct remedies){options->rules.still_clock, options->rules.arenas, options->rules.answer_slots,
                                .is_wary = !options->cuts_spins};
}

bool remedies_extend(struct remedies *remedies, const struct lab *lab) {
  struct twinning twinning = model_twinning(lab->first);
  if (!twinning.has_begun) return false;
  struct tally now = lab->ranks->tally, before = remedies->before;
  uint64_t few = (now.steps - before.steps) / RARE + 2 * model_width(lab->first);
  bool stills = !remedies->still_clock && !remedies->is_wary && now.with_clock - before.with_clock > few;
  bool parts = !remedies->arenas && twinning.has_overflowed && now.with_allocation - before.with_allocation > few;
  bool places = !remedies->answer_slots && twinning.wants_answer_slots;
  if (!(stills || parts || places) || findings_have_error(lab->findings)) return false;
  remedies->still_clock |= stills;
  remedies->arenas |= parts;
  remedies->answer_slots |= places;
  return true;
}

// Following a livelock's schedule doesn't prove that it is one.
static bool recurs(const struct lab *lab, const struct finding *error) {
  if (error->kind == FINDING_LIVELOCK) return false;
  struct rules rules = lab_first_rules(lab);
  rules.still_clock = false;
  struct run run;
  run_open(&run, lab, rules);
  run.findings.policy = lab->findings->policy;
  run.findings.policy.keep_going = true;
  stored_follow_loosely(run.model, &run.follower, error->schedule);
  bool does = run_find_error(&run, error) != NO_FINDING;
  run_close(&run);
  return does;
}

// Says whether all do. The others are ignored from now on.
static bool keep_those_that_recur(const struct lab *lab) {
  bool all_recur = true;
  array_each(each, &lab->findings->all) {
    struct finding *error = *each;
    if (!error->is_error || error->ignored || recurs(lab, error)) continue;
    error->ignored = true;
    all_recur = false;
  }
  return all_recur;
}

// Under --keep-going, a limit may have ended the search after its errors, so they get some time of their own.
bool remedies_confirm(struct remedies *remedies, const struct lab *lab) {
  if (!model_rules(lab->first)->still_clock && !model_twinning(lab->first).was_cut) return true;
  struct watch *watch = lab->watch;
  char *stopped = watch->reason;
  double time_limit = watch->time_limit;
  watch->reason = NULL;
  if (time_limit > 0) watch->time_limit = fmax(time_limit, watch_spent(watch) * 1.25 + 1);
  remedies->is_wary |= !keep_those_that_recur(lab);
  watch->time_limit = time_limit;
  if (stopped) {
    free(watch->reason);
    watch->reason = stopped;
  }
  if (remedies->is_wary && watch->reason)
    findings_undecided(lab->findings, alloc_format("%s", watch->reason), (struct location){.rank = NO_RANK});
  return !remedies->is_wary || watch->reason;
}

void remedies_note(const struct lab *lab) {
  if (!model_rules(lab->first)->still_clock) return;
  array_each(bound, &lab->ranks->decoder.bounds.all) {
    if (bound->kind == BOUND_CLOCKS) findings_bound(lab->findings, BOUND_STILL_CLOCK, bound->where, NULL);
  }
}
