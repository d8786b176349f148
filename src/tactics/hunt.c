#include "tactics/hunt.h"

#include "tactics/shrinking.h"

void hunt_open(struct hunt *hunt, struct lab lab, struct plans *plans, bool reduces, bool is_alone) {
  *hunt = (struct hunt){lab, plans, .is_alone = is_alone};
  walk_open(&hunt->walk, &lab, model_lessons(lab.first), reduces, true);
  plans_repeat(plans);
}

void hunt_close(struct hunt *hunt) {
  walk_close(&hunt->walk);
}

static void report_bounds(struct hunt *hunt) {
  const struct findings *own = &hunt->walk.run.findings;
  while (hunt->bounds < own->bounds.all.count)
    findings_take_bound(hunt->lab.findings, own->bounds.all.items[hunt->bounds++]);
  if (own->undecided && !hunt->lab.findings->undecided)
    findings_undecided(hunt->lab.findings, alloc_format("%s", own->undecided),
                       own->undecided_at.count ? own->undecided_at.items[0] : (struct location){.rank = NO_RANK});
}

static void report_findings(struct hunt *hunt) {
  struct findings *all = hunt->lab.findings;
  const struct findings *own = &hunt->walk.run.findings;
  for (; hunt->examined < own->all.count && !all->stop; hunt->examined++) {
    const struct finding *finding = own->all.items[hunt->examined];
    if (finding->ignored || !(finding->is_error || hunt->is_alone) || findings_have_like(all, finding)) continue;
    finding = shrinking_report(&hunt->lab, &hunt->walk, finding);
    all->stop = finding && finding->is_error && !all->policy.keep_going && !finding_is_symptom(finding);
  }
}

void hunt_advance(struct hunt *hunt) {
  struct walk *walk = &hunt->walk;
  uint64_t steps_before = hunt->lab.ranks->tally.steps;
  enum walk_status status = walk_move(walk, plans_choose, hunt->plans);
  report_findings(hunt);
  if (hunt->is_alone) report_bounds(hunt);
  hunt->steps += hunt->lab.ranks->tally.steps - steps_before;
  if (status == WALK_GOES_ON || hunt->lab.watch->reason) return;
  if (model_has_learnt(walk->run.model)) {
    model_adopt(walk->run.model);
    plans_reconsider(hunt->plans);
  } else {
    plans_finish(hunt->plans, walk, status);
  }
  walk_restart(walk);
}

json_t *hunt_coverage(const struct plans *plans) {
  return json_pack("{sIso?}", "schedules", (json_int_t)plans->schedules, "deviations",
                   plans->tried ? json_integer(plans->tried - 1) : NULL);
}
