#include "explorers/dividing.h"

#include "explorers/lead/leading.h"

enum {
  HEAD_START = 4,    // assistants boot the program when the search has this fraction of the states
  LEAST_BREADTH = 4, // states that wait; a search with fewer would only lose by being divided
  COSTLY = 64,       // a search whose steps are costly is large at this fraction
};

static const uint64_t MUCH_WORK = 1 << 27; // in blocks: a second or two

// While each explorer has one worker, the lead needs no more.
static void divide(struct team *team, const struct lab *lab, struct search *search) {
  struct pool *pool = &team->ranks->pool;
  int workers = pool->count;
  team_start(team);
  team->has_divided = true;
  journal_end(&team->ranks->journal);
  if (team->relay < 0) pool_use(pool, 1);
  if (search->expansion.options.twins_from) model_begin_twins(lab->first);
  team->obstacle = leading_search(team, lab, search);
  pool_use(pool, workers);
}

static bool is_broad(const struct expansion *expansion) {
  return expansion->options.scatters || expansion->walked ||
         expansion->strategy->count(expansion->strategy) >= LEAST_BREADTH;
}

// It pauses at each doubling, so that the place doesn't depend on anything but the search.
static void run_until_large(struct team *team, struct search *search, bool divides) {
  uint64_t large = search->expansion.options.large_from, work_before = team->ranks->tally.work;
  for (uint64_t states = (large + COSTLY - 1) / COSTLY;; states *= 2) {
    search_run_until(search, states);
    if (!search->has_paused) return;
    if (!is_broad(&search->expansion)) continue;
    if (states >= large || team->ranks->tally.work - work_before >= MUCH_WORK) return;
    if (divides && states * HEAD_START >= large) team_start(team);
  }
}

void dividing_search(struct team *team, const struct lab *lab, struct search *search, struct basis *basis) {
  bool only_hunts = search->expansion.options.order == ORDER_HUNT;
  const struct frontiers *frontiers = &team->frontiers;
  bool has_checkpoint = frontiers->on_saved || frontiers->open_work.size || frontiers_are_stored(frontiers);
  bool divides =
      !team->obstacle && (only_hunts ? team->count > 1 && !has_checkpoint : team->count > 1 || has_checkpoint);
  run_until_large(team, search, divides);
  if (!search->has_paused) lab->watch->awaits_frontier = false;
  if (!search->has_paused) return;
  if (basis && !only_hunts) basis_take_early(basis, lab, search);
  if (divides) divide(team, lab, search);
  if (!search->is_divided) search_run(search);
}

static void add_to(json_t *stats, const char *name, uint64_t more) {
  json_t *count = json_object_get(stats, name);
  json_integer_set(count, json_integer_value(count) + (json_int_t)more);
}

void dividing_add_stats(const struct team *team, const struct search *search, json_t *stats, struct plans *plans) {
  if (team->frontiers.was_dropped) json_object_set_new(stats, "frontier_dropped", json_true());
  if (team->obstacle) json_object_set_new(stats, "undivided", json_string(team->obstacle));
  bool only_hunts = search->expansion.options.order == ORDER_HUNT;
  if (!search->is_divided && !(only_hunts && team->has_divided)) return;
  json_t *explorers = json_array();
  for (const struct status *status = team->statuses; status < team->statuses + team->count; status++) {
    json_array_append_new(explorers,
                          json_pack("{sIsIsIsIsI}", "states", (json_int_t)status->extent.states, "transitions",
                                    (json_int_t)status->extent.transitions, "steps_run", (json_int_t)status->steps_run,
                                    "bytes_sent", (json_int_t)status->bytes_sent, "jobs_refused",
                                    (json_int_t)status->refused));
    if (status == team->statuses) continue;
    if (only_hunts) add_to(stats, "states", status->hunted);
    plans->schedules += status->schedules;
    add_to(stats, "steps_run", status->steps_run);
    add_to(stats, "steps_cached", status->steps_cached);
  }
  json_object_set_new(stats, "explorers", explorers);
}
