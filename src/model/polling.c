#include "model/polling.h"

#include "findings/wording.h"
#include "model/answers.h"
#include "model/effects.h"
#include "model/laps.h"
#include "model/waits.h"

enum {
  MOST_POLLS = 256, // different ones in a row that are counted each on its own
  IDLE_LIMIT = 100000,
  IDLE_LIMIT_AGAIN = 1000, // once the check is incomplete anyway
  FIRST_JUMP = 10,         // a microsecond
  LAST_JUMP = 56,          // two years
};

// An entry of POLLS counts in its `result` how often its call has said no.
static struct entry *count_of(const struct model *model, int rank) {
  array_each(poll, view(model, rank, POLLS)) {
    if (poll->record == model->rank[rank].call) return poll;
  }
  return NULL;
}

static bool is_cut(struct model *model, int rank) {
  const struct entry *count = count_of(model, rank);
  bool spent = count ? count->result > model->options.max_polls : view(model, rank, POLLS)->count == MOST_POLLS;
  return spent && !laps_is_cyclic(model, rank);
}

void polling_offer(struct model *model, int rank, struct choices *choices) {
  if (is_cut(model, rank)) {
    array_push(&model->cut_polls, (uint32_t)rank);
    return;
  }
  uint8_t flags = laps_is_cyclic(model, rank) ? TRANSITION_SPINS : 0;
  array_push(&choices->transitions, {TRANSITION_NO, flags, rank, .group = (uint32_t)rank});
}

static bool cycle_can_say_yes(struct model *model, int rank) {
  uint32_t local = model->rank[rank].local;
  do {
    if (waits_can_say_yes(model, rank, ranks_call(model->ranks, local))) return true;
    local = laps_peek(model, rank, local).next;
  } while (local != model->rank[rank].local && !model_interrupted(model));
  return false;
}

static bool something_can_happen(struct model *model, const struct choices *choices) {
  array_each(transition, &choices->transitions) {
    if (transition->flags & (TRANSITION_REFUSABLE | TRANSITION_PARKED)) continue;
    if (!(transition->flags & TRANSITION_SPINS) || cycle_can_say_yes(model, transition->rank)) return true;
  }
  return false;
}

void polling_close_offers(struct model *model, struct choices *choices) {
  words *cut = &model->cut_polls;
  if (!cut->count) return;
  bool idles = !choices->open && !something_can_happen(model, choices);
  bool alone = idles && cut->count == 1 && !choices->transitions.count;
  array_each(rank, cut) {
    if (!alone) findings_bounded(model->findings, call_location(model, (int)*rank, "polls"));
  }
  if (idles) array_push(&choices->transitions, {TRANSITION_IDLE, 0, cut->items[0], .group = cut->items[0]});
  choices->open |= !idles;
  cut->count = 0;
}

void polling_make_detour(struct model *model, const struct transition *answer) {
  struct transition no = {TRANSITION_NO, TRANSITION_SPINS, .rank = answer->rank};
  for (uint32_t i = 0; i < answer->detour; i++) polling_say_no(model, &no);
}

void polling_say_no(struct model *model, const struct transition *no) {
  int rank = no->rank;
  entries *polls = edit(model, rank, POLLS);
  if (!(no->flags & TRANSITION_SPINS)) {
    struct entry *count = count_of(model, rank);
    if (count && count->result <= model->options.max_polls) count->result++;
    if (!count && polls->count < MOST_POLLS) array_push(polls, {model->rank[rank].call, .result = 1});
  }
  effects_step(model, rank, answers_give(model, no));
}

struct idler {
  int rank;
  uint32_t jump;
  uint32_t landmark; // an earlier local state, to which it may come back
};

// Says whether the rank is still idle afterwards.
static bool idle_once(struct model *model, struct idler *idler) {
  int rank = idler->rank;
  struct transition no = {TRANSITION_NO, .rank = rank};
  if (waits_poll_flags(model, model->rank[rank].call) & POLL_READ_CLOCK && idler->jump <= LAST_JUMP)
    no.first = idler->jump++;
  polling_say_no(model, &no);
  uint32_t call = model->rank[rank].call;
  return view(model, rank, POLLS)->count && waits_poll_flags(model, call) && !waits_can_say_yes(model, rank, call);
}

static void give_up(struct model *model, int rank, size_t polls) {
  const char *function = wording_function(model->store, record_site(model->store, model->rank[rank].call), "a call");
  findings_undecided(
      model->findings,
      alloc_format("rank %d has polled %zu times with %s while nothing else could happen; it may wait for "
                   "ever, but its state keeps changing, so that can't be proved",
                   rank, polls, function),
      call_location(model, rank, "polls"));
  model->gave_up_polling = model->halted = true;
}

// The ranks poll in turn, until a turn in which one does something else, or until all have gone round a
// cycle (Brent's method).
static void idle(struct model *model, struct idler *idlers, size_t count) {
  size_t limit = model->gave_up_polling && !model->observer.trace ? IDLE_LIMIT_AGAIN : IDLE_LIMIT;
  for (size_t polls = 1; polls <= limit; polls++) {
    size_t returned = 0;
    bool still_idle = true;
    for (struct idler *idler = idlers; idler < idlers + count && goes_on(model); idler++) {
      if (!(polls & (polls - 1))) idler->landmark = model->rank[idler->rank].local;
      still_idle &= idle_once(model, idler);
      returned += idler->landmark == model->rank[idler->rank].local;
    }
    if (!still_idle || !goes_on(model) || returned == count || watch_glance(model->ranks->pool.watch)) return;
  }
  give_up(model, idlers->rank, limit);
}

void polling_idle(struct model *model) {
  ARRAY(struct idler) idlers = {0};
  for (int rank = 0; rank < model->size; rank++)
    if (waits_poll_flags(model, model->rank[rank].call) && is_cut(model, rank))
      array_push(&idlers, {.rank = rank, .jump = FIRST_JUMP});
  if (idlers.count) idle(model, idlers.items, idlers.count);
  free(idlers.items);
}
