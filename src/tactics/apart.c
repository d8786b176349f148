#include "tactics/apart.h"

#include "ranks/comparison.h"
#include "support/text_json.h"

enum {
  MOST_STATES = 4096, // that are looked at
  MOST_PAIRS = 200,   // of each rank
  FEWEST_PAIRS = 4,
  MOST_RANKS = 2,
  MOST_CAUSES = 4, // of each
  LEAST_PERCENT = 10,
};

struct pair_of_locals {
  uint32_t one, other;
};

typedef ARRAY(struct pair_of_locals) pair_list;

// A variable has an entry, a block has a stack, and the clock has neither.
struct reason {
  const char *name;
  Dwarf_Die entry;
  uint32_t stack;
  unsigned pairs, last_pair;
};

struct causes {
  ARRAY(struct reason) all;
  unsigned pairs;
};

// By local state: the steps on the way to it that weren't only polls.
static uint32_t *measure_progress(const struct ranks *ranks) {
  uint32_t *progress = alloc_zeroed(ranks->cache.locals.count, sizeof *progress);
  for (uint32_t local = BOOT_LOCAL + 1; local < ranks->cache.locals.count; local++) {
    struct origin origin = cache_origin(&ranks->cache, local);
    struct word_list effects = ranks_effects(ranks, cache_find(&ranks->cache, origin));
    bool acts = false;
    for (size_t i = 0; i < effects.count && !acts; i++) {
      enum record_kind kind = record_kind(ranks->store, effect_record(effects.items[i]));
      acts = kind >= RECORD_SEND && kind <= RECORD_EPOCH;
    }
    progress[local] = progress[origin.local] + acts;
  }
  return progress;
}

// Pairs each local state that is met with the last one like it.
static pair_list *find_pairs(const struct search *search, const struct ranks *ranks, int size) {
  const struct graph *graph = &search->expansion.graph;
  pair_list *pairs = alloc_zeroed((size_t)size, sizeof *pairs);
  uint32_t *progress = measure_progress(ranks);
  bool *is_met = alloc_zeroed(ranks->cache.locals.count, sizeof *is_met);
  struct tuples groups;
  tuples_init(&groups, 3);
  words latest = {0};
  for (size_t state = graph_states(graph), i = 0; state > ROOT && i < MOST_STATES; i++) {
    cursor_load(search->expansion.cursor, graph_state(graph, (uint32_t)state), true);
    for (int rank = 0; rank < size; rank++) {
      uint32_t local = cursor_local(search->expansion.cursor, rank);
      if (is_met[local]) continue;
      is_met[local] = true;
      uint32_t group = tuples_add(&groups, (uint32_t[]){(uint32_t)rank, ranks_call(ranks, local), progress[local]});
      array_extend(&latest, (size_t)group + 1);
      if (latest.items[group]) array_push(&pairs[rank], {local, latest.items[group]});
      latest.items[group] = local;
    }
    size_t stride = i < MOST_STATES / 2 ? 1 : state / (MOST_STATES - i) + 1;
    state -= stride < state ? stride : state;
  }
  tuples_free(&groups);
  free(latest.items);
  free(is_met);
  free(progress);
  return pairs;
}

static void count(struct causes *causes, struct reason cause) {
  struct reason *known = causes->all.items, *end = known + causes->all.count;
  while (known < end && (known->entry.addr != cause.entry.addr || known->stack != cause.stack)) known++;
  if (known == end) {
    array_push(&causes->all, cause);
    known = &causes->all.items[causes->all.count - 1];
  }
  known->pairs += known->last_pair != causes->pairs + 1;
  known->last_pair = causes->pairs + 1;
}

static void on_variable(void *causes, const char *name, Dwarf_Die *entry) {
  count(causes, (struct reason){name, .entry = *entry});
}

static void on_block(void *causes, uint32_t allocated_at) {
  count(causes, (struct reason){.stack = allocated_at});
}

static void on_clock(void *causes) {
  count(causes, (struct reason){0});
}

static int compare_causes(const void *left, const void *right) {
  return (int)((const struct reason *)right)->pairs - (int)((const struct reason *)left)->pairs;
}

static json_t *cause_json(struct report *report, int rank, struct reason *cause, unsigned percent) {
  json_t *location = report_location(report, (struct location){rank, .stack = cause->stack});
  if (cause->name) {
    struct place declared = places_declaration(&cause->entry);
    json_object_set_new(location, "file", string_json(declared.file));
    json_object_set_new(location, "line", declared.line ? json_integer(declared.line) : json_null());
    free((char *)declared.file);
  }
  return json_pack("{sssososi}", "kind",
                   cause->name    ? "variable"
                   : cause->stack ? "block"
                                  : "clock",
                   "name", string_json(cause->name), "location", location, "percent", percent);
}

static void add_causes(json_t *list, struct report *report, struct ranks *ranks, int rank, const pair_list *pairs) {
  struct causes causes = {0};
  struct difference_visitor visitor = {on_variable, on_block, on_clock, &causes};
  for (size_t i = 0; i < pairs->count && causes.pairs < MOST_PAIRS; i += pairs->count / MOST_PAIRS + 1)
    causes.pairs += comparison_run(ranks, pairs->items[i].one, pairs->items[i].other, visitor);
  if (causes.all.count) qsort(causes.all.items, causes.all.count, sizeof *causes.all.items, compare_causes);
  for (size_t i = 0; causes.pairs >= FEWEST_PAIRS && i < causes.all.count && i < MOST_CAUSES; i++) {
    unsigned percent = 100 * causes.all.items[i].pairs / causes.pairs;
    if (percent >= LEAST_PERCENT) json_array_append_new(list, cause_json(report, rank, &causes.all.items[i], percent));
  }
  free(causes.all.items);
}

json_t *apart_report(const struct search *search, struct ranks *ranks, struct report *report) {
  int size = (int)model_width(search->expansion.model) - 1;
  pair_list *pairs = find_pairs(search, ranks, size);
  json_t *list = json_array();
  for (int i = 0; i < MOST_RANKS; i++) {
    int worst = 0;
    for (int rank = 1; rank < size; rank++)
      if (pairs[rank].count > pairs[worst].count) worst = rank;
    add_causes(list, report, ranks, worst, &pairs[worst]);
    pairs[worst].count = 0;
  }
  for (int rank = 0; rank < size; rank++) free(pairs[rank].items);
  free(pairs);
  return list;
}
