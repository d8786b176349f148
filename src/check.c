#include "check.h"

#include "causes/causes.h"
#include "explorers/dividing.h"
#include "explorers/scouting.h"
#include "findings/report.h"
#include "platforms/layouts.h"
#include "platforms/passes.h"
#include "ranks/worker_command.h"
#include "recorder.h"
#include "search/stored.h"
#include "summary.h"
#include "tactics/shares.h"

static const double INPUTS_SECONDS = 60; // between two that go to a checkpoint

struct check {
  struct check_setup setup;
  struct watch watch;
  struct store store;
  struct ranks ranks;
  struct team team;
  const struct search *search; // while one runs
  const struct lab *scouted;   // its lab, if passes are to follow
  double boot_seconds, inputs_due;
  bool has_run;
};

static void tell_progress(struct check *check) {
  if (!check->setup.on_progress) return;
  journal_flush(&check->ranks.journal);
  struct progress progress = {.steps_run = check->ranks.steps_run, .memory = check->watch.memory};
  progress.seconds = watch_seconds(&check->watch);
  progress.advances = check->watch.advances;
  progress.catches_up = watch_catches_up(&check->watch);
  if (check->search) {
    progress.states = search_extent(check->search).states;
    progress.depth = search_extent(check->search).depth;
  }
  check->setup.on_progress(check->setup.context, progress);
}

static void tick(void *context) {
  struct check *check = context;
  if (check->scouted) scouting_review(&check->team, check->scouted, check->search);
  if (check->search && watch_seconds(&check->watch) >= check->inputs_due) {
    frontiers_save_inputs(&check->team.frontiers, check->search->expansion.model);
    check->inputs_due = watch_seconds(&check->watch) + INPUTS_SECONDS;
  }
  tell_progress(check);
}

static void tell_text(void *context, int rank, uint32_t record) {
  const struct check *check = context;
  check->setup.on_text(check->setup.context, rank, record_words(&check->store, record, 0).items[0],
                       record_bytes(&check->store, record, 1));
}

struct check *check_open(const struct check_setup *setup, char **error) {
  struct check *check = alloc_zeroed(1, sizeof *check);
  check->setup = *setup;
  check->setup.launch.workers = setup->workers;
  check->watch = (struct watch){setup->time_limit,  setup->memory_limit,
                                setup->interrupted, tick,
                                .context = check,   .advances_known = setup->advances_known};
  watch_start(&check->watch);
  store_init(&check->store);
  if (!ranks_init(&check->ranks, &check->store, &check->setup.launch, &check->watch, setup->workers, setup->streams)) {
    *error = alloc_format("%s", check->ranks.pool.failure);
    check_close(check);
    return NULL;
  }
  check->ranks.on_text = setup->on_text ? tell_text : NULL;
  check->ranks.context = check;
  if (setup->journal_fd >= 0) ranks_keep_journal(&check->ranks, setup->journal_fd);
  team_init(&check->team, &check->ranks, setup->cluster_fd, setup->explorers);
  check->boot_seconds = watch_seconds(&check->watch);
  return check;
}

void check_close(struct check *check) {
  team_free(&check->team);
  ranks_free(&check->ranks);
  store_free(&check->store);
  watch_free(&check->watch);
  free(check);
}

static void start_watch(struct check *check) {
  if (check->has_run) watch_start(&check->watch);
  check->has_run = true;
}

static struct model *begin_model(struct check *check, const struct check_options *chosen) {
  struct model_options options = chosen->model;
  options.reduces = chosen->search.reduction;
  options.rules = check->setup.launch.rules;
  options.self_check = chosen->search.self_check;
  return model_new(options, &check->store, &check->ranks, check->ranks.places);
}

static void take_bounds(struct check *check, struct findings *findings) {
  array_each(bound, &check->ranks.decoder.bounds.all) findings_take_bound(findings, *bound);
}

static void search_with_team(void *team, const struct lab *lab, struct search *search) {
  ((struct team *)team)->frontiers.is_past_first = true;
  dividing_search(team, lab, search, NULL);
}

static void collect_scouted(void *team, struct rules rules) {
  scouting_collect(team, rules);
}

// Other platforms, and the detours in search of causes. What the ranks print there is not the program's output.
static void try_platforms(struct check *check, const struct check_options *options, const struct search *search,
                          struct layouts *layouts, struct basis *basis) {
  struct lab lab = {search->expansion.model, &check->ranks, &check->watch, search->expansion.findings};
  take_bounds(check, lab.findings);
  check->ranks.on_text = NULL;
  layouts_search_others(layouts, &lab, search, options->all_platforms,
                        (struct searcher){search_with_team, &check->team});
  take_bounds(check, lab.findings);
  if (options->all_platforms)
    passes_run(&lab, search, basis, (struct herald){collect_scouted, &check->team});
  else
    passes_skip(&lab);
  causes_find(&lab);
  check->ranks.on_text = check->setup.on_text ? tell_text : NULL;
}

// What outlasts the attempts at the first search.
struct attempts {
  struct model *origin; // has standard input
  struct layouts layouts;
  struct remedies remedies;
  struct plans plans;
  struct basis basis;
  uint64_t hunted;
  bool asks_for_rerun;
};

// Says whether the search stands.
static bool attempt(struct check *check, const struct check_options *options, struct attempts *attempts,
                    struct findings *findings, struct search *search) {
  struct rules rules = remedies_rules(&attempts->remedies, &check->ranks, check->setup.launch.rules);
  rules.nodes = layouts_present(&attempts->layouts);
  ranks_begin_findings(&check->ranks, options->policy, findings);
  struct lab lab = {model_new_beside(attempts->origin, rules, &check->ranks), &check->ranks, &check->watch, findings};
  if (!attempts->remedies.is_wary) model_cut_spins(lab.first);
  struct shares shares = {lab, &attempts->plans, &attempts->remedies, &attempts->hunted, &attempts->asks_for_rerun};
  struct search_options chosen = options->search;
  if (options->search.order == ORDER_HUNT) chosen.twins_from = 0;
  search_init(search, chosen, lab.first, findings, &check->watch, shares_strategy(shares, chosen));
  check->search = search;
  attempts->asks_for_rerun = false;
  basis_free(&attempts->basis);
  check->scouted = options->all_platforms ? &lab : NULL;
  dividing_search(&check->team, &lab, search, options->all_platforms ? &attempts->basis : NULL);
  check->scouted = NULL;
  if (attempts->asks_for_rerun || !remedies_confirm(&attempts->remedies, &lab) ||
      layouts_pass_over(&attempts->layouts, findings))
    return false;
  remedies_note(&lab);
  return true;
}

static void end_search(struct check *check, struct search *search) {
  struct model *model = search->expansion.model;
  struct findings *findings = search->expansion.findings;
  check->search = NULL;
  search_free(search);
  model_free(model);
  findings_free(findings);
}

// The first search is that on the first layout on which the program can run.
static void search_first(struct check *check, const struct check_options *options, struct attempts *attempts,
                         struct findings *findings, struct search *search) {
  while (!attempt(check, options, attempts, findings, search)) {
    end_search(check, search);
    if (options->search.order != ORDER_HUNT || !attempts->asks_for_rerun) {
      plans_reconsider(&attempts->plans);
      continue;
    }
    ranks_forget(&check->ranks);
    layouts_forget_places(&attempts->layouts);
  }
}

static void resume(struct check *check, const struct frontiers *frontiers, struct attempts *attempts) {
  check->team.frontiers = *frontiers;
  check->watch.awaits_frontier = frontiers_are_stored(frontiers);
  char *changed = frontiers_take_inputs(frontiers, attempts->origin, &check->watch);
  if (changed)
    journal_refuse(&check->ranks.journal,
                   alloc_format("the program's input has changed since it was written: %s", changed));
  free(changed);
  struct model_options saved = {0};
  if (frontiers_first_options(frontiers, &saved)) remedies_resume(&attempts->remedies, &saved);
}

json_t *check_run(struct check *check, const struct check_options *options) {
  struct findings findings;
  struct search search;
  struct attempts attempts = {begin_model(check, options),
                              layouts_list(options->model.size, check->setup.launch.rules.nodes),
                              .plans.seed = options->search.seed};
  start_watch(check);
  check->team.obstacle = NULL;
  resume(check, &options->frontiers, &attempts);
  search_first(check, options, &attempts, &findings, &search);
  struct first_search first = summary_note(&search, &check->ranks, check->boot_seconds);
  if (options->search.order == ORDER_HUNT)
    json_object_set_new(first.stats, "states", json_integer((json_int_t)attempts.hunted));
  dividing_add_stats(&check->team, &search, first.stats, &attempts.plans);
  json_t *files = options->files_folder < 0 ? NULL : model_write_files(search.expansion.model, options->files_folder);
  try_platforms(check, options, &search, &attempts.layouts, &attempts.basis);
  if (check->team.steps_scouted)
    json_object_set_new(first.stats, "steps_scouted", json_integer((json_int_t)check->team.steps_scouted));
  team_look_for_losses(&check->team);
  char *loss = team_loss(&check->team);
  if (loss) findings_undecided(&findings, loss, (struct location){.rank = NO_RANK});
  if (options->dot) graph_print(&search.expansion.graph, options->dot);
  json_t *report = summary_report(&search, &check->ranks, &options->model, options->samples, first);
  if (files) json_object_set_new(report, "written_files", files);
  if (!search.finished) json_object_set_new(report, "hunt", hunt_coverage(&attempts.plans));
  if (check->watch.has_stopped) frontiers_save_inputs(&check->team.frontiers, attempts.origin);
  end_search(check, &search);
  plans_free(&attempts.plans);
  basis_free(&attempts.basis);
  model_free(attempts.origin);
  if (check->setup.journal_fd >= 0) tell_progress(check);
  return report;
}

const char *check_refusal(const struct check *check) {
  return check->ranks.journal.refusal;
}

static const char *replay_failure(const struct check *check, bool followed, FILE *out) {
  if (fflush(out) || ferror(out)) return "there is no room for its messages";
  if (check->watch.reason) return check->watch.reason;
  return followed ? NULL : "the program now takes another way; its input or its libraries may have changed";
}

static json_t *fixed_variables(const struct rules *rules) {
  json_t *variables = json_object();
  strings fixed = {0};
  worker_command_add_fixed(rules, &fixed);
  array_each(variable, &fixed) {
    char *value = *variable;
    const char *name = strsep(&value, "=");
    json_object_set_new(variables, name, json_string(value));
    free(*variable);
  }
  free(fixed.items);
  return variables;
}

json_t *check_replay(struct check *check, const struct check_options *options, const struct replay *replay, FILE *out) {
  struct findings findings;
  struct finding_policy policy = options->policy;
  policy.keep_going = true;
  start_watch(check);
  ranks_begin_findings(&check->ranks, policy, &findings);
  struct model *model = begin_model(check, options);
  struct recorder recorder;
  struct follower follower = follower_new(model, &findings, &check->watch);
  cursor_observe(follower.cursor, recorder_begin(&recorder, &check->ranks, replay->rank, out));
  bool followed = stored_follow(model, &follower, replay->schedule);
  cursor_observe(follower.cursor, (struct observer){0});
  recorder_end(&recorder);
  if (followed && !strcmp(replay->key, finding_type(FINDING_LIVELOCK)->key) && follower.choices.transitions.count)
    cursor_raise_livelock(follower.cursor);
  if (followed)
    passes_repeat(&(struct lab){model, &check->ranks, &check->watch, &findings}, replay->schedule, replay->key);
  json_t *outcome = report_of_replay(&findings, replay_failure(check, followed, out));
  json_object_set_new(outcome, "variables", fixed_variables(&check->setup.launch.rules));
  follower_free(&follower);
  model_free(model);
  findings_free(&findings);
  return outcome;
}
