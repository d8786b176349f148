#include "tactics/plans.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum kind { SYSTEMATIC, PRIORITIES, RANDOM, KINDS, OPPOSITE };
enum { MOST_CHANGES = 3 };

void plans_free(struct plans *plans) {
  free(plans->skips.items);
}

static enum kind kind_of(const struct plans *plans) {
  if (plans->are_random) return plans->number % 2 ? PRIORITIES : RANDOM;
  return plans->number == 1 ? OPPOSITE : plans->number % KINDS;
}

// The same for the same schedule, purpose and subject.
static uint64_t draw(const struct plans *plans, uint64_t purpose, uint64_t subject) {
  const uint64_t key[] = {plans->number, purpose, subject};
  return XXH3_64bits_withSeed(key, sizeof key, plans->seed);
}

static uint32_t choose_systematically(struct plans *plans, uint32_t count) {
  if (plans->placed == plans->skips.count) return 0;
  uint32_t left = plans->skips.items[plans->placed] - plans->passed;
  plans->passed += count - 1;
  if (left >= count - 1) return 0;
  plans->placed++;
  plans->passed = 0;
  return left + 1;
}

static uint32_t choose_by_priority(const struct plans *plans, const struct walk *walk) {
  enum { CHANGES, CHANGE, PRIORITY };
  uint64_t era = 0, changes = draw(plans, CHANGES, 0) % (MOST_CHANGES + 1), highest = 0;
  for (uint64_t i = 0; i < changes; i++) era += walk->position > draw(plans, CHANGE, i) % (plans->longest + 1);
  uint32_t best = 0;
  for (uint32_t i = 0; i < walk->alternatives.count; i++) {
    const struct transition *transition = walk_alternative(walk, i);
    if (transition->flags & TRANSITION_SPINS) continue;
    uint64_t priority = draw(plans, PRIORITY + era, cursor_favoured(walk->run.follower.cursor, transition));
    priority ^= draw(plans, PRIORITY + era, UINT64_MAX - transition->kind) & 1;
    if (priority <= highest) continue;
    highest = priority;
    best = i;
  }
  return best;
}

uint32_t plans_choose(void *context, const struct walk *walk) {
  struct plans *plans = context;
  uint32_t count = (uint32_t)walk->alternatives.count;
  switch (kind_of(plans)) {
  case SYSTEMATIC: return choose_systematically(plans, count);
  case OPPOSITE: return walk->unrefusable ? (uint32_t)walk->unrefusable - 1 : 0;
  case PRIORITIES: return choose_by_priority(plans, walk);
  case RANDOM: return (uint32_t)(draw(plans, 0, walk->position) % count);
  case KINDS: break;
  }
  UNREACHABLE();
}

// The skips count as an odometer does. A deviation that has found no place is the carry.
static void count_on(struct plans *plans) {
  words *skips = &plans->skips;
  plans->has_found |= plans->placed == skips->count;
  for (size_t i = plans->placed; i < skips->count; i++) skips->items[i] = 0;
  if (plans->placed) {
    skips->items[plans->placed - 1]++;
    return;
  }
  plans->is_exhausted = !plans->has_found;
  plans->has_found = false;
  if (!plans->has_gap && !plans->is_exhausted) plans->tried = (uint32_t)skips->count + 1;
  array_push(skips, 0);
}

void plans_finish(struct plans *plans, const struct walk *walk, enum walk_status status) {
  bool is_systematic = kind_of(plans) == SYSTEMATIC;
  bool is_repeat = is_systematic ? plans->placed < plans->skips.count : !walk->made.count;
  plans->schedules += status == WALK_COMPLETE && !is_repeat;
  if (status == WALK_COMPLETE && walk->position > plans->longest) plans->longest = walk->position;
  plans->has_gap |= is_systematic && status != WALK_COMPLETE;
  if (is_systematic) count_on(plans);
  plans->number++;
  plans_repeat(plans);
}

void plans_repeat(struct plans *plans) {
  plans->placed = plans->passed = 0;
}

void plans_reconsider(struct plans *plans) {
  plans->skips.count = plans->tried = 0;
  plans->has_found = plans->has_gap = false;
  plans_repeat(plans);
}
