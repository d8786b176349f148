#include "explorers/scouting.h"

#include "explorers/assistant/scout.h"
#include "platforms/passes.h"

enum { SCOUT = LEAD + 1, WAIT_MILLISECONDS = 20, RARELY = 4 };
enum { SHORT_STEP = 5000 }; // in blocks

static const double READING_SHARE = 0.125; // of the first search's time, to read what the scout has done meanwhile

// With short steps, an explorer and its worker keep two cores busy.
static bool has_idle_core(const struct team *team, const struct lab *lab) {
  const struct ranks *ranks = team->ranks;
  if (team->relay >= 0) return true;
  if (ranks->tally.work < SHORT_STEP * ranks->steps_run) return ranks->pool.count >= 4;
  return (size_t)ranks->pool.count >= model_width(lab->first) || ranks->work_beside < ranks->tally.work / RARELY;
}

static bool has_scout(const struct team *team) {
  return team->has_started && team->scouted_stint && team->scouted_stint == team->own.post.stint;
}

static bool is_scouting(const struct team *team, struct rules rules) {
  rules = rules_for_ranks(rules);
  return has_scout(team) && !memcmp(&team->scouted_rules, &rules, sizeof rules);
}

// A large search's pass is small beside it.
void scouting_review(struct team *team, const struct lab *lab, const struct search *search) {
  struct rules rules;
  if (team->count == 1 || search->is_divided || search->finished || model_twinning(lab->first).has_begun ||
      search->expansion.options.order == ORDER_HUNT || !passes_foresee(lab, &rules))
    return;
  if (!is_scouting(team, rules)) {
    if (!has_idle_core(team, lab)) return;
    team_start(team);
    post_begin_stint(&team->own.post);
    scout_brief(lab, rules, search->expansion.options.reduction, post_command(&team->own.post, SCOUT, COMMAND_SCOUT));
    team->scouted_stint = team->own.post.stint;
    team->scouted_rules = rules_for_ranks(rules);
  }
  post_flush(&team->own.post, 0);
}

struct collection {
  struct ranks *ranks;
  uint64_t steps;
  bool is_over;
};

static void hear(void *context, uint32_t from, enum tidings tidings, struct unpacker *letter) {
  struct collection *collection = context;
  assert(from == SCOUT && tidings == TIDINGS_STEPS);
  collection->steps += scout_unpack_steps(collection->ranks, letter, &collection->is_over);
}

// The loss that follows is what counts.
static void hear_last_words(void *context, uint32_t from, struct unpacker *note) {
  (void)context;
  (void)from;
  (void)note;
}

// Steps that end short of the schedule's end are of little use, since the lead must run them again to get there.
void scouting_collect(struct team *team, struct rules rules) {
  if (!has_scout(team)) return;
  struct ranks *ranks = team->ranks;
  journal_end(&ranks->journal);
  struct collection collection = {ranks, .is_over = !is_scouting(team, rules)};
  struct readers readers = {.tidings = hear, .note = hear_last_words, .context = &collection};
  size_t known = ranks->cache.locals.count;
  struct watch *watch = ranks->pool.watch;
  double read_by = watch_seconds(watch) * (1 + READING_SHARE);
  while (!collection.is_over && team->links.lost == NOBODY && !watch_look(watch)) {
    post_flush(&team->own.post, WAIT_MILLISECONDS);
    if (!post_read(&team->own.post, &readers)) team_look_for_losses(team);
    collection.is_over |= collection.steps > 2 * ranks->tally.steps ||
                          (collection.steps < ranks->tally.steps / 2 && watch_seconds(watch) > read_by);
  }
  ranks_note_unmet(ranks, known);
  team->steps_scouted += collection.steps;
  team_dismiss(team);
}
