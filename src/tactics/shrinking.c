#include "tactics/shrinking.h"

enum { LEAST_STEPS = 100000 }; // that it may take, or as many as the check has so far

struct script {
  const struct deviation *next, *end;
};

static uint32_t choose(void *context, const struct walk *walk) {
  struct script *script = context;
  if (script->next == script->end || script->next->position != walk->position) return 0;
  uint32_t alternative = script->next++->alternative;
  return alternative < walk->alternatives.count ? alternative : 0;
}

static uint32_t find_like(const struct findings *findings, const struct finding *like) {
  for (uint32_t i = 0; i < findings->all.count; i++)
    if (!findings->all.items[i]->ignored && finding_is_like(findings->all.items[i], like)) return i;
  return NO_FINDING;
}

// Opens `trial`. Returns the index of the finding there, if these deviations lead to it.
static uint32_t follow(struct walk *trial, const struct lab *lab, const struct walk *original, const deviations *list,
                       const struct finding *finding) {
  walk_open(trial, lab, model_lessons(original->run.model), original->reduces, false);
  struct script script = {list->items, list->items + list->count};
  size_t longest = 2 * original->run.follower.done.count;
  uint32_t index = NO_FINDING;
  for (bool goes_on = true; goes_on && index == NO_FINDING && trial->run.follower.done.count <= longest;) {
    goes_on = walk_move(trial, choose, &script) == WALK_GOES_ON;
    index = find_like(&trial->run.findings, finding);
  }
  return lab->watch->reason ? NO_FINDING : index;
}

static void copy_without(deviations *copy, const deviations *list, size_t first, size_t count) {
  copy->count = 0;
  array_reserve(copy, list->count);
  for (size_t i = 0; i < list->count; i++)
    if (i - first >= count) copy->items[copy->count++] = list->items[i];
}

// Stretches of ever fewer go, from the last on, since the steps before a change are known.
static void shrink(const struct lab *lab, const struct walk *walk, const struct finding *finding, deviations *best) {
  uint64_t until = 2 * lab->ranks->tally.steps + LEAST_STEPS, work = 0;
  deviations fewer = {0};
  for (size_t width = best->count; width; width /= 2) {
    for (size_t end = best->count; end && lab->ranks->tally.steps + work / 16 < until && !watch_look(lab->watch);) {
      size_t first = end > width ? end - width : 0;
      copy_without(&fewer, best, first, end - first);
      struct walk trial;
      if (follow(&trial, lab, walk, &fewer, finding) != NO_FINDING) copy_without(best, &trial.made, 0, 0);
      work += trial.work;
      walk_close(&trial);
      end = first < best->count ? first : best->count;
    }
  }
  free(fewer.items);
}

// The last walk needs no new step, and so goes on even if the check was stopped meanwhile.
struct finding *shrinking_report(const struct lab *lab, const struct walk *walk, const struct finding *finding) {
  deviations best = {0};
  copy_without(&best, &walk->made, 0, 0);
  if (finding->is_error) shrink(lab, walk, finding, &best);
  struct lab endless = *lab;
  endless.watch = &(struct watch){0};
  struct walk last;
  uint32_t index = follow(&last, &endless, walk, &best, finding);
  struct finding *reported = index == NO_FINDING ? NULL : run_hand_over(&last.run, &endless, index);
  walk_close(&last);
  free(best.items);
  return reported;
}
