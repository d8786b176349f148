#include "causes/oddities.h"

enum {
  WINDOW = 64,        // calls that a rank may skip or add in a row
  LONGEST_ROW = 4096, // of equal calls that are told apart
  HABIT_ROUNDS = 2,   // in which it must have done the same, if no other rank bears witness
};

// What a rank has done so far. Its calls are told apart by place, and with `by_peer` also by whom they are for, and
// by their number in a row of equal ones.
struct habits {
  const struct store *store;
  bool by_peer;
  uint32_t repeats; // how many like it came right before the latest call
  struct tuples keys, pairs;
  words latest; // by key: an index into the trail
  words times;  // by pair of keys: how often the second has followed the first
};

static void habits_init(struct habits *habits, const struct store *store, bool by_peer) {
  *habits = (struct habits){.store = store, .by_peer = by_peer};
  tuples_init(&habits->keys, 4);
  tuples_init(&habits->pairs, 2);
}

static void habits_free(struct habits *habits) {
  tuples_free(&habits->keys);
  tuples_free(&habits->pairs);
  free(habits->latest.items);
  free(habits->times.items);
}

static uint32_t key_in_row(struct habits *habits, const struct entry *call, uint32_t repeats) {
  uint32_t key[] = {call->place, !call->event, 0, repeats};
  for (enum role role = ROLE_SEND; habits->by_peer && role <= ROLE_RECEIVE; role++)
    if (call->records[role]) key[1 + role] = (uint32_t)envelope_of(habits->store, call->records[role]).peer;
  uint32_t id = tuples_add(&habits->keys, key);
  array_extend(&habits->latest, (size_t)id + 1);
  return id;
}

static uint32_t key_of(struct habits *habits, const struct entry *call) {
  return key_in_row(habits, call, 0);
}

static uint32_t *times_of(struct habits *habits, const struct entry *before, const struct entry *call) {
  uint32_t pair =
      tuples_add(&habits->pairs, (uint32_t[]){key_in_row(habits, before, habits->repeats), key_of(habits, call)});
  array_extend(&habits->times, (size_t)pair + 1);
  return &habits->times.items[pair];
}

// 0 if there is none. The call before the present one doesn't count yet.
static uint32_t *latest_like(struct habits *habits, const struct entry *call) {
  uint32_t key = key_in_row(habits, call, habits->repeats);
  return &habits->latest.items[key];
}

// How many calls of the stretch come before one like `wanted`, within a round that ends with one like `last`. 0 if
// none.
static size_t distance_to(struct habits *habits, struct stretch stretch, const struct entry *wanted,
                          const struct entry *last) {
  uint32_t wanted_key = key_of(habits, wanted), last_key = key_of(habits, last);
  for (size_t i = 1; i < stretch.count && i <= WINDOW; i++) {
    if (key_of(habits, stretch.calls[i]) == wanted_key) return i;
    if (key_of(habits, stretch.calls[i]) == last_key) break;
  }
  return 0;
}

// A rank, at one call of its trail.
struct walker {
  const struct trails *trails;
  int rank;
  const struct entry *before;
  struct stretch made;
  struct habits places, peers;
  struct tuples forks; // the places of a call, the next and the usual one, where it has parted from the others
};

// A rank that comes back to the usual call has added some. If it has also gone ahead, it may have made a call twice,
// skipped the rest of a round or swapped two, and only the debts tell which: so each reading is an oddity.
static void add_readings(struct oddity oddity, size_t skipped, bool comes_back, oddities *all) {
  struct oddity skip = oddity;
  skip.kind = CAUSE_SKIPPED;
  skip.usual.count = skipped;
  if (skipped) array_push(all, skip);
  if (comes_back) oddity.kind = CAUSE_EXTRA;
  oddity.usual.count = 1;
  if (comes_back || !skipped) array_push(all, oddity);
}

static void compare_with_own_rounds(struct walker *walker, oddities *all) {
  struct habits *habits = &walker->peers;
  const struct entry *call = walker->made.calls[0];
  uint32_t earlier = *latest_like(habits, walker->before);
  if (!earlier || *times_of(habits, walker->before, call)) return;
  struct stretch usual = trails_from(walker->trails, walker->rank, earlier + 1);
  if (*times_of(habits, walker->before, usual.calls[0]) < HABIT_ROUNDS) return;
  usual.count -= walker->made.count;
  bool is_repeat = habits->repeats && key_of(habits, call) == key_of(habits, walker->before);
  size_t skipped = is_repeat ? 0 : distance_to(habits, usual, call, walker->before);
  size_t added = distance_to(habits, walker->made, usual.calls[0], walker->before);
  const struct way *way = trails_way(walker->trails, walker->before, call);
  const struct way *other = trails_other_way(walker->trails, way);
  bool is_common = way->ranks > 1 && (!other || other->ranks < way->ranks);
  struct oddity oddity = {CAUSE_DEPARTURE, walker->made, usual, .breaks_routine = true,
                          .is_shared = is_common && call->place != usual.calls[0]->place};
  add_readings(oddity, skipped, added > 0, all);
}

// How many of the others' calls the rank has gone past. If they are stuck in the first, it shows by its own last round,
// by beginning a new one, or by ending.
static size_t count_skipped(struct walker *walker, struct stretch usual) {
  struct habits *habits = &walker->places;
  const struct entry *call = walker->made.calls[0];
  size_t skipped = distance_to(habits, usual, call, walker->before);
  if (skipped || !usual.calls[0]->site) return skipped;
  if (!call->site) return 1;
  uint32_t own = *latest_like(habits, usual.calls[0]);
  if (!own) return call->ordinal > 1 && !*times_of(habits, walker->before, call);
  struct stretch round = trails_from(walker->trails, walker->rank, own);
  round.count -= walker->made.count;
  return distance_to(habits, round, call, walker->before) > 0;
}

static void compare_with_others(struct walker *walker, oddities *all) {
  struct habits *habits = &walker->places;
  const struct entry *before = walker->before, *call = walker->made.calls[0];
  const struct way *way = trails_way(walker->trails, before, call), *other = trails_other_way(walker->trails, way);
  if (!other) return;
  struct stretch usual = other->longest;
  size_t known = walker->forks.count;
  if (tuples_add(&walker->forks, (uint32_t[]){before->place, call->place, usual.calls[0]->place}) < known) return;
  bool is_new = !*times_of(habits, before, call), is_due = *times_of(habits, before, usual.calls[0]);
  if (way->ranks > other->ranks ? !is_new || !is_due : way->ranks == other->ranks && !is_new) return;
  bool repeats = usual.calls[0]->site && usual.calls[0]->place == before->place;
  size_t skipped = repeats ? 0 : count_skipped(walker, usual);
  if (way->ranks > other->ranks && !(skipped && call->site)) return; // most have left a loop, and the rest are odd
  struct oddity oddity = {
      repeats && is_new ? CAUSE_FEWER : CAUSE_DEPARTURE,           walker->made, usual, true, way->ranks < other->ranks,
      .breaks_routine = is_due || (before->ordinal > 1 && skipped)};
  add_readings(oddity, skipped, distance_to(habits, walker->made, usual.calls[0], before) > 0, all);
}

static void remember(struct habits *habits, const struct walker *walker, uint32_t index) {
  ++*times_of(habits, walker->before, walker->made.calls[0]);
  *latest_like(habits, walker->before) = index - 1;
  bool is_repeat = habits->by_peer && key_of(habits, walker->before) == key_of(habits, walker->made.calls[0]);
  habits->repeats = is_repeat ? habits->repeats + (habits->repeats < LONGEST_ROW) : 0;
}

void oddities_list(const struct scene *scene, const struct trails *trails, oddities *all) {
  for (int rank = 0; rank < scene->size; rank++) {
    struct walker walker = {trails, .rank = rank};
    habits_init(&walker.places, scene->store, false);
    habits_init(&walker.peers, scene->store, true);
    tuples_init(&walker.forks, 3);
    for (uint32_t i = 1; i < trails->of[rank].count && !watch_glance(scene->lab->watch); i++) {
      walker.before = trails->of[rank].items[i - 1];
      walker.made = trails_from(trails, rank, i);
      compare_with_others(&walker, all);
      compare_with_own_rounds(&walker, all);
      remember(&walker.places, &walker, i);
      remember(&walker.peers, &walker, i);
    }
    tuples_free(&walker.forks);
    habits_free(&walker.peers);
    habits_free(&walker.places);
  }
}
