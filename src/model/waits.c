#include "model/waits.h"

#include "findings/wording.h"
#include "model/collectives.h"
#include "model/delivery.h"
#include "model/laps.h"
#include "model/polling.h"
#include "model/spin.h"
#include "model/windows.h"

// The `second` of a wait's answer says what its `first` is.
enum selection {
  SELECT_ALL,
  SELECT_ONE,    // a position
  SELECT_SUBSET, // a bit for each request that isn't blocked
  SELECT_READY,
};

enum { LARGEST_SUBSET = 16 };

struct waits *waits_new(void) {
  return alloc_zeroed(1, sizeof(struct waits));
}

void waits_free(struct waits *waits) {
  free(waits->awaited.items);
  free(waits->places.items);
  free(waits->reported.items);
  free(waits->ranks.items);
  free(waits);
}

enum readiness waits_readiness(struct model *model, int rank, const struct entry *request) {
  if (request->flags & COMPLETE) return READY;
  switch (request->kind) {
  case REQUEST_SEND: return messages_send_readiness(model, request);
  case REQUEST_RECEIVE: return BLOCKED;
  case REQUEST_JOIN: return collectives_readiness(model, rank, request);
  case REQUEST_DRAIN: return delivery_drain_readiness(model, rank, request);
  default: return windows_readiness(model, rank, request);
  }
}

static void place_slots(struct waits *waits) {
  if (!++waits->mark) {
    waits->places.count = 0;
    waits->mark = 1;
  }
  array_reserve(&waits->awaited, waits->slots.count);
  waits->awaited.count = waits->slots.count;
  waits->local = 0;
  for (uint32_t i = 0; i < waits->slots.count; i++) {
    uint32_t slot = waits->slots.items[i];
    waits->awaited.items[i] = (struct awaited){.readiness = READY};
    waits->local += slot == NO_SLOT;
    if (slot == NO_SLOT) continue;
    array_extend(&waits->places, (size_t)slot + 1);
    waits->places.items[slot] = (struct slot_place){waits->mark, i};
  }
}

const struct waits *waits_evaluate(struct model *model, int rank, uint32_t call) {
  struct waits *waits = model->waits;
  waits->head = *(const struct wait_head *)record_head(model->store, call);
  waits->slots = record_words(model->store, call, 1);
  if (waits->slots.count <= 1) waits->head.mode = WAIT_ALL;
  place_slots(waits);
  waits->cancelling = false;
  const entries *requests = view(model, rank, REQUESTS);
  for (uint32_t i = 0; i < requests->count; i++) {
    const struct entry *request = &requests->items[i];
    size_t position = request->flags & COMPLETE ? NONE : waits_position(waits, request);
    if (position == NONE) continue;
    if (request->flags & CANCELLING) waits->cancelling = true;
    enum readiness readiness = waits_readiness(model, rank, request);
    if (readiness < waits->awaited.items[position].readiness)
      waits->awaited.items[position] = (struct awaited){.readiness = readiness, .laggard = i};
  }
  waits->least = READY;
  waits->most = BLOCKED;
  array_each(awaited, &waits->awaited) {
    if (awaited->readiness < waits->least) waits->least = awaited->readiness;
    if (awaited->readiness > waits->most) waits->most = awaited->readiness;
  }
  return waits;
}

// A test must say yes if requests that were complete before are enough for that.
static bool wait_may_say_no(const struct waits *waits) {
  return waits->head.poll && (waits->head.mode == WAIT_ALL ? waits->local < waits->slots.count : !waits->local);
}

uint32_t waits_poll_flags(const struct model *model, uint32_t call) {
  const struct store *store = model->store;
  enum record_kind kind = record_kind(store, call);
  if (kind == RECORD_PROBE) return ((const struct probe_head *)record_head(store, call))->poll;
  if (kind == RECORD_WINDOW_POLL) return record_words(store, call, 0).items[0] | POLL;
  if (kind != RECORD_WAIT) return 0;
  struct waits wait = {*(const struct wait_head *)record_head(store, call), .slots = record_words(store, call, 1)};
  for (size_t i = 0; wait.head.poll && i < wait.slots.count; i++) wait.local += wait.slots.items[i] == NO_SLOT;
  return wait_may_say_no(&wait) ? wait.head.poll : 0;
}

// Walks over the messages that a probe can find.
static size_t next_visible(const struct model *model, int rank, struct pattern pattern, size_t at) {
  size_t requests = view(model, rank, REQUESTS)->count;
  do at = messages_next_candidate(model, rank, pattern, at);
  while (at != NONE && messages_first_taker(model, rank, requests, &view(model, rank, INBOX)->items[at]) != NONE);
  return at;
}

bool waits_can_say_yes(struct model *model, int rank, uint32_t call) {
  enum record_kind kind = record_kind(model->store, call);
  if (kind == RECORD_PROBE) return next_visible(model, rank, pattern_of(model, call), NONE) != NONE;
  if (kind == RECORD_WINDOW_POLL) return spin_has_news(model, rank);
  const struct waits *waits = waits_evaluate(model, rank, call);
  return (waits->head.mode == WAIT_ALL ? waits->least : waits->most) == READY;
}

size_t waits_released_match(struct model *model, int rank) {
  const entries *requests = view(model, rank, REQUESTS), *inbox = view(model, rank, INBOX);
  for (size_t i = 0; inbox->count && i < requests->count; i++) {
    if (!(requests->items[i].flags & RELEASED) || !is_open_receive(&requests->items[i])) continue;
    struct pattern pattern = pattern_of(model, requests->items[i].record);
    size_t at = pattern.source == ANY_RANK ? NONE : messages_next_candidate(model, rank, pattern, NONE);
    if (at != NONE && messages_first_taker(model, rank, i, &inbox->items[at]) == NONE &&
        !messages_may_vanish(model, &inbox->items[at]))
      return i;
  }
  return NONE;
}

static bool probe_is_forced(struct model *model, int rank, struct transition *answer) {
  uint32_t call = model->rank[rank].call;
  struct pattern pattern = pattern_of(model, call);
  if (waits_poll_flags(model, call) || pattern.source == ANY_RANK) return false;
  size_t found = next_visible(model, rank, pattern, NONE);
  answer->first = (uint32_t)found;
  return found != NONE && !messages_may_vanish(model, &view(model, rank, INBOX)->items[found]);
}

static bool wait_is_forced(struct model *model, int rank) {
  const struct waits *waits = waits_evaluate(model, rank, model->rank[rank].call);
  return waits->least == READY && waits->head.mode == WAIT_ALL && !waits->cancelling && !wait_may_say_no(waits);
}

bool waits_forced(struct model *model, int rank, struct transition *answer) {
  *answer = (struct transition){TRANSITION_ANSWER, .rank = rank, .group = (uint32_t)rank};
  enum record_kind kind = call_kind(model, rank);
  switch (kind) {
  case RECORD_WAIT: return wait_is_forced(model, rank) && waits_released_match(model, rank) == NONE;
  case RECORD_PROBE: return probe_is_forced(model, rank, answer) && waits_released_match(model, rank) == NONE;
  case RECORD_WINDOW_POLL: return !spin_is_polling(model, rank);
  default: return !record_ends_rank(kind);
  }
}

static void offer(struct choices *choices, int rank, enum readiness readiness, uint32_t first, uint32_t second) {
  if (readiness == BLOCKED) return;
  uint8_t flags = readiness == REFUSABLE ? TRANSITION_REFUSABLE : 0;
  array_push(&choices->transitions, {TRANSITION_ANSWER, flags, rank, (uint32_t)rank, first, second, 0});
}

static void offer_each(const struct waits *waits, int rank, struct choices *choices) {
  for (uint32_t i = 0; i < waits->awaited.count; i++)
    offer(choices, rank, waits->awaited.items[i].readiness, i, SELECT_ONE);
}

static void offer_some_subsets(struct model *model, int rank, struct choices *choices) {
  const char *function = wording_function(model->store, record_site(model->store, model->rank[rank].call), "wait");
  findings_undecided(model->findings,
                     alloc_format("rank %d's %s has more than %d requests that can be complete, so only some of their "
                                  "subsets were tried",
                                  rank, function, LARGEST_SUBSET),
                     call_location(model, rank, "waits"));
  if (model->waits->most == READY) offer(choices, rank, READY, 0, SELECT_READY);
  offer_each(model->waits, rank, choices);
}

static void offer_subsets(struct model *model, int rank, struct choices *choices) {
  uint32_t count = 0, refusable = 0;
  array_each(awaited, &model->waits->awaited) {
    if (awaited->readiness == REFUSABLE && count < LARGEST_SUBSET) refusable |= 1U << count;
    count += awaited->readiness != BLOCKED;
  }
  if (count > LARGEST_SUBSET) {
    offer_some_subsets(model, rank, choices);
    return;
  }
  for (uint32_t subset = (1U << count) - 1; subset; subset--)
    offer(choices, rank, subset & refusable ? REFUSABLE : READY, subset, SELECT_SUBSET);
}

static void offer_wait(struct model *model, int rank, uint32_t call, struct choices *choices) {
  const struct waits *waits = waits_evaluate(model, rank, call);
  if (waits->head.mode == WAIT_ALL)
    offer(choices, rank, waits->least, 0, SELECT_ALL);
  else if (waits->head.mode == WAIT_ANY)
    offer_each(waits, rank, choices);
  else
    offer_subsets(model, rank, choices);
}

// For a wait or a probe.
static void offer_yes(struct model *model, int rank, uint32_t call, struct choices *choices) {
  if (record_kind(model->store, call) == RECORD_WAIT) {
    offer_wait(model, rank, call, choices);
    return;
  }
  for (size_t at = NONE; (at = next_visible(model, rank, pattern_of(model, call), at)) != NONE;)
    offer(choices, rank, READY, (uint32_t)at, 0);
}

static void offer_parked(struct model *model, int rank, struct word_list calls, struct choices *choices) {
  for (uint32_t detour = 0; detour < calls.count; detour++) {
    size_t first = choices->transitions.count;
    offer_yes(model, rank, calls.items[detour], choices);
    while (first < choices->transitions.count) choices->transitions.items[first++].detour = detour;
  }
  array_push(&choices->transitions,
             {TRANSITION_NO, TRANSITION_SPINS | TRANSITION_PARKED, rank, .group = (uint32_t)rank});
}

void waits_offer(struct model *model, int rank, struct choices *choices) {
  uint32_t call = model->rank[rank].call;
  enum record_kind kind = call_kind(model, rank);
  struct word_list parked = laps_parked_calls(model, rank);
  if (parked.count) {
    offer_parked(model, rank, parked, choices);
  } else if (kind == RECORD_WAIT || kind == RECORD_PROBE) {
    if (waits_released_match(model, rank) != NONE) return;
    offer_yes(model, rank, call, choices);
    if (waits_poll_flags(model, call)) polling_offer(model, rank, choices);
  } else if (kind == RECORD_WINDOW_POLL && spin_is_polling(model, rank)) {
    if (spin_has_news(model, rank)) offer(choices, rank, READY, 0, 0);
    polling_offer(model, rank, choices);
  } else if (!record_ends_rank(kind)) {
    offer(choices, rank, READY, 0, 0);
  }
}

static bool selects(const struct transition *answer, uint32_t position, enum readiness readiness, uint32_t ordinal) {
  switch (answer->second) {
  case SELECT_ONE: return position == answer->first;
  case SELECT_SUBSET: return readiness != BLOCKED && answer->first >> ordinal & 1;
  case SELECT_READY: return readiness == READY;
  default: return true;
  }
}

void waits_choose(struct model *model, const struct transition *answer) {
  const struct waits *waits = waits_evaluate(model, answer->rank, model->rank[answer->rank].call);
  for (uint32_t i = 0, ordinal = 0; i < waits->awaited.count; i++) {
    struct awaited *awaited = &waits->awaited.items[i];
    awaited->chosen = selects(answer, i, awaited->readiness, ordinal);
    ordinal += awaited->readiness != BLOCKED;
  }
}
