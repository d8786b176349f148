#include "model/laps.h"

#include "model/effects.h"
#include "model/waits.h"

enum {
  PEEKED_ROUNDS = 4, // a longer cycle counts as changing the state, until nothing else can happen
  PEEKED_STEPS = 1024,
  MOST_PARKED_CALLS = 128,
};

struct outlook {
  bool known, cyclic;
  uint32_t parked_calls; // a list
};

struct laps {
  uint32_t no;                    // the reply
  ARRAY(struct outlook) outlooks; // by local state
  words path;
};

struct laps *laps_new(struct model *model) {
  struct laps *laps = alloc_zeroed(1, sizeof *laps);
  model->reply.words.count = 0;
  reply_add(&model->reply, &(struct reply_head){0}, sizeof(struct reply_head));
  laps->no = ranks_reply(model->ranks, &model->reply);
  return laps;
}

void laps_free(struct laps *laps) {
  free(laps->outlooks.items);
  free(laps->path.items);
  free(laps);
}

struct step laps_peek(struct model *model, int rank, uint32_t local) {
  ranks_keep(model->ranks, local);
  return ranks_step(model->ranks, rank, local, model->laps->no);
}

// Whether the step only leads to another poll. Clears `silent` if it does anything else, such as printing.
static bool is_idle(const struct model *model, struct step step, bool *silent) {
  struct word_list effects = ranks_effects(model->ranks, step);
  for (size_t i = 0; i < effects.count; i++) {
    enum record_kind kind = record_kind(model->store, effect_record(effects.items[i]));
    if (effects_communicate(kind)) return false;
    *silent &= kind == RECORD_WAIT || kind == RECORD_PROBE || kind == RECORD_PROFILE;
  }
  return waits_poll_flags(model, ranks_call(model->ranks, step.next));
}

static size_t index_of(const uint32_t *items, size_t count, uint32_t item) {
  for (size_t i = 0; i < count; i++)
    if (items[i] == item) return i;
  return NONE;
}

// Leaves the local states on the way in laps->path. Returns the index of the one that comes again, or NONE.
static size_t find_cycle(struct model *model, int rank, uint32_t start, bool *silent) {
  words *path = &model->laps->path;
  path->count = 0;
  for (uint32_t local = start, rounds = 0; rounds < PEEKED_ROUNDS && path->count < PEEKED_STEPS;) {
    array_push(path, local);
    struct step step = laps_peek(model, rank, local);
    if (!is_idle(model, step, silent)) break;
    local = step.next;
    size_t again = index_of(path->items, path->count, local);
    if (again != NONE) return again;
    rounds += ranks_call(model->ranks, local) == ranks_call(model->ranks, start);
  }
  return NONE;
}

// A call that comes only on the way into the cycle can be missed for good, which makes its no a choice.
static uint32_t list_parked_calls(struct model *model, size_t cycle) {
  words *calls = &model->laps->path;
  array_each(local, calls) *local = ranks_call(model->ranks, *local);
  for (size_t i = 0; i < cycle; i++)
    if (index_of(calls->items + cycle, calls->count - cycle, calls->items[i]) == NONE) return 0;
  return calls->count > MOST_PARKED_CALLS ? 0 : intern_add_words(&model->lists, calls->items, calls->count);
}

static struct outlook outlook_of(struct model *model, int rank) {
  struct laps *laps = model->laps;
  uint32_t start = model->rank[rank].local;
  array_extend(&laps->outlooks, (size_t)start + 1);
  if (laps->outlooks.items[start].known) return laps->outlooks.items[start];
  bool silent = true;
  size_t cycle = find_cycle(model, rank, start, &silent);
  return laps->outlooks.items[start] =
             (struct outlook){true, cycle == 0, cycle != NONE && silent ? list_parked_calls(model, cycle) : 0};
}

bool laps_is_cyclic(struct model *model, int rank) {
  return outlook_of(model, rank).cyclic;
}

struct word_list laps_parked_calls(struct model *model, int rank) {
  if (!model->options.reduces || !waits_poll_flags(model, model->rank[rank].call)) return (struct word_list){0};
  array_each(request, view(model, rank, REQUESTS)) {
    if (request->flags & RELEASED) return (struct word_list){0}; // a no could then bring its message
  }
  return intern_words(&model->lists, outlook_of(model, rank).parked_calls);
}
