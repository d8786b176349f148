#include "platforms/passes.h"

#include "platforms/branches.h"
#include "platforms/budget.h"
#include "platforms/fill.h"
#include "platforms/needs.h"

enum {
  SEARCH_FRACTION = 8, // of the first search, for a pass
  SAMPLE_FRACTION = 16,
  LEAST_WORK = 200, // so that a small program is searched in full
  LEAST_EDGES = 1000,
  POLLING_WORK = 3000, // for failed polls; one schedule may take half
  FEWEST_POLLS = 8,
  MOST_POLLS = 300,
};

// A slow rank's reading of the clock takes hours, as long as a program may leave between checkpoints; after a watchdog
// has fired, 10 ms.
static const uint64_t LONG_DRIFT = 10000000000, SHORT_DRIFT = 10000;

// One step may never end on another platform. So the passes get this many seconds, or times the first search's.
static const double LEAST_SECONDS = 20, MOST_TIMES = 8;

struct passes {
  const struct lab *lab;
  const struct search *first;
  struct basis *basis;
  struct platform platform;
  bool finished; // the last pass
};

static void note(const struct lab *lab, enum bound_kind kind, const char *subject) {
  findings_bound(lab->findings, kind, (struct location){.rank = NO_RANK}, subject);
}

static uint32_t failed_polls(const struct passes *passes) {
  uint64_t polls = (POLLING_WORK + passes->basis->work / SEARCH_FRACTION) / 2 / (passes->basis->choices + 1);
  return polls < FEWEST_POLLS ? FEWEST_POLLS : polls > MOST_POLLS ? MOST_POLLS : (uint32_t)polls;
}

// Says whether some schedule has ended.
static bool search_platform(struct passes *passes, struct run *run) {
  const struct lab *lab = passes->lab;
  const struct expansion *first = &passes->first->expansion;
  uint64_t polling = platform_has(passes->platform, DIFFERENCE_POLLS) ? POLLING_WORK : 0;
  struct budget budget = {passes->basis->work / SEARCH_FRACTION + LEAST_WORK + polling,
                          passes->basis->edges / SEARCH_FRACTION + LEAST_EDGES + polling,
                          .most_work = 2 * passes->basis->work + 10 * (uint64_t)POLLING_WORK};
  if (passes->basis->is_early) budget.most_work = UINT64_MAX; // one schedule may be longer than all until then
  bool adopted = model_adopt_lessons(run->model, passes->basis->lessons);
  assert(adopted);
  struct search_options options = first->options;
  options.max_states = options.twins_from = 0;
  struct search search;
  search_init(&search, options, run->model, &run->findings, lab->watch, budget_strategy(lab, &budget));
  search_run(&search);
  passes->finished = search.finished;
  search_free(&search);
  return passes->finished || budget.has_ended || findings_have_error(&run->findings);
}

enum pass_end { PASS_TRIED, PASS_WATCHDOG, PASS_FAILED };

static struct platform touched_by(const struct lab *lab, const struct findings *findings) {
  return (struct platform){platform_touched(&findings->bounds).contrary |
                               platform_touched(&lab->ranks->decoder.bounds).contrary,
                           FEWEST_POLLS, LONG_DRIFT};
}

static enum pass_end make_pass(struct passes *passes) {
  const struct lab *lab = passes->lab;
  struct run run;
  run_open(&run, lab, platform_rules_of_pass(passes->platform, lab_first_rules(lab)));
  enum pass_end outcome = search_platform(passes, &run) ? PASS_TRIED : PASS_FAILED;
  if (platform_has(touched_by(lab, &run.findings), DIFFERENCE_REGROUP))
    passes->platform = platform_with_reductions(passes->platform);
  if (outcome == PASS_FAILED && !lab->watch->reason) note(lab, BOUND_UNFINISHED, "no schedule came to an end");
  if (run.findings.undecided && !lab->watch->reason) note(lab, BOUND_UNFINISHED, run.findings.undecided);
  for (uint32_t i = 0; i < run.findings.all.count; i++) {
    const struct finding *error = run.findings.all.items[i];
    if (!error->is_error || error->ignored || findings_have_like(lab->findings, error)) continue;
    struct location where = error->locations.count ? error->locations.items[0] : (struct location){.rank = NO_RANK};
    if (needs_settle(lab, passes->platform, &run, i)) continue;
    findings_bound(lab->findings, BOUND_WATCHDOG, where, NULL);
    outcome = PASS_WATCHDOG;
  }
  run_close(&run);
  return outcome;
}

// A watchdog ends the pass, and would hide what else the platform shows. Each further pass leaves the ranks more time.
static void relent(struct platform *platform) {
  assert(platform_hurries(*platform));
  if (platform->drift == SHORT_DRIFT) *platform = platform_without(*platform, DIFFERENCE_SPEEDS);
  *platform = platform_without(*platform, DIFFERENCE_TIMEOUTS);
  platform->drift = SHORT_DRIFT;
}

// The first search's schedules are followed on the pass's platform, whose steps are cached by now, and only a suspect
// one with the fill byte as the sole difference. Other polls or ranks would make every schedule suspect.
static void compare_fills(struct passes *passes) {
  const struct lab *lab = passes->lab;
  struct platform platform = passes->platform;
  bool screens = !platform_has(platform, DIFFERENCE_POLLS) && !platform_has(platform, DIFFERENCE_REORDER) &&
                 !platform_has(platform, DIFFERENCE_THREADS);
  uint64_t until = lab_work(lab) + passes->basis->work / SAMPLE_FRACTION + LEAST_WORK;
  if (passes->basis->is_early) until = UINT64_MAX; // which steps are new depends on the explorers
  for (json_t *stored;
       !lab_must_stop(lab) && lab_work(lab) < until && (stored = basis_next_sample(passes->basis, lab));) {
    screens = screens && !fill_is_suspect(lab, platform, stored);
    if (!screens) fill_examine(lab, stored);
    json_decref(stored);
  }
}

// The polling bound stays, since no pass covers all that it has cut.
static void lift_bounds(const struct passes *passes, struct platform tried) {
  for (enum difference difference = 0; difference < DIFFERENCES; difference++) {
    enum bound_kind kind = difference_bound(difference);
    if (!platform_has(tried, difference)) continue;
    array_push(&passes->lab->findings->bounds.contraries,
               platform_text((struct platform){.contrary = 1U << difference}));
    if (kind == BOUND_POLLING) continue;
    bounds_lift(&passes->lab->findings->bounds, kind);
    bool is_whole = passes->finished && (difference != DIFFERENCE_FILL || basis_has_all_samples(passes->basis));
    if (!is_whole && !findings_have_error(passes->lab->findings))
      note(passes->lab, BOUND_PARTLY, difference_name(difference));
  }
}

// Other bytes in never-written memory would make an interpreter start all over again. BOUND_PYTHON says what that
// misses.
static bool tries_fill(const struct lab *lab) {
  return !lab->ranks->pool.launch->is_python;
}

bool passes_foresee(const struct lab *lab, struct rules *rules) {
  struct platform platform = touched_by(lab, lab->findings);
  if (tries_fill(lab)) platform.contrary |= 1U << DIFFERENCE_FILL;
  *rules = platform_rules_of_pass(platform, lab_first_rules(lab));
  return platform.contrary;
}

static void try_contraries(const struct lab *lab, const struct search *first, struct basis *basis,
                           struct herald herald) {
  if (tries_fill(lab)) note(lab, BOUND_FILL, NULL);
  struct platform touched = platform_touched(&lab->findings->bounds);
  if (!touched.contrary) return;
  if (!basis->lessons) basis_take(basis, lab, first);
  struct passes passes = {lab, first, basis, .platform = touched};
  passes.platform.drift = LONG_DRIFT;
  passes.platform.failed_polls = failed_polls(&passes);
  herald.announce(herald.context, platform_rules_of_pass(passes.platform, lab_first_rules(lab)));
  enum pass_end outcome;
  while ((outcome = make_pass(&passes)) == PASS_WATCHDOG && !lab_must_stop(lab)) relent(&passes.platform);
  if (tries_fill(lab)) compare_fills(&passes);
  if (!lab->watch->reason)
    lift_bounds(&passes, outcome == PASS_FAILED ? (struct platform){.contrary = 1U << DIFFERENCE_FILL} : touched);
}

// An error that is gone if never-written memory is zero has that memory as its cause.
static void blame_first_error(const struct lab *lab) {
  for (size_t i = 0; i < lab->findings->all.count; i++) {
    struct finding *error = lab->findings->all.items[i];
    if (!error->is_error || error->ignored) continue;
    const struct finding *branch = fill_blame(lab, lab_first_rules(lab), error->schedule);
    error->ignored = branch && !lab->findings->policy.keep_going;
    return;
  }
}

// The first search stands, so a limit that ends the passes is a bound. But who interrupts a check gets no verdict.
static void note_stop(const struct lab *lab, bool by_own_limit) {
  const struct watch *watch = lab->watch;
  if (watch->interrupted && *watch->interrupted)
    findings_undecided(lab->findings, alloc_format("%s", watch->reason), (struct location){.rank = NO_RANK});
  else
    note(lab, BOUND_UNFINISHED, by_own_limit ? "it took far longer than the first" : watch->reason);
}

static void hide_untried(const struct lab *lab) {
  for (enum difference difference = 0; difference < DIFFERENCES; difference++)
    if (difference_bound(difference) != BOUND_POLLING)
      bounds_lift(&lab->findings->bounds, difference_bound(difference));
}

void passes_run(const struct lab *lab, const struct search *first, struct basis *basis, struct herald herald) {
  struct watch *watch = lab->watch;
  if (watch->reason) return;
  double given = watch->time_limit, own = LEAST_SECONDS + MOST_TIMES * watch_spent(watch);
  if (given <= 0 || own < given) watch->time_limit = own;
  if (tries_fill(lab)) blame_first_error(lab);
  bool tries = first->finished && !lab->findings->undecided && !lab_must_stop(lab);
  if (tries) try_contraries(lab, first, basis, herald);
  if (tries && watch->reason) note_stop(lab, watch_spent(watch) >= own);
  if (!first->finished) hide_untried(lab); // an error has ended the check, which claims nothing else
  watch->time_limit = given;
}

void passes_skip(const struct lab *lab) {
  if (tries_fill(lab)) note(lab, BOUND_FILL, NULL);
}

void passes_repeat(const struct lab *lab, json_t *stored, const char *key) {
  bool is_branch = !strcmp(key, finding_type(FINDING_UNINITIALIZED)->key);
  if (!is_branch && strcmp(key, finding_type(FINDING_NEVER_WRITTEN)->key) != 0) return;
  struct rules rules = lab_first_rules(lab);
  if (!is_branch || !branches_find(lab, rules, platform_zeroed(rules), stored)) fill_examine(lab, stored);
}
