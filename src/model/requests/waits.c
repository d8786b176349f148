#include "model/requests/waits.h"

#include "model/requests/requests.h"
#include "model/state/groups.h"
#include "model/state/lessons.h"
#include "model/state/lookup.h"

enum { WAIT_HEAD, WAIT_SLOTS };
enum { LARGEST_SUBSET = 16 };

struct waits *waits_new(void) {
  return alloc_zeroed(1, sizeof(struct waits));
}

void waits_free(struct waits *waits) {
  free(waits->awaited.items);
  free(waits->places.items);
  free(waits);
}

static void place_slots(struct waits *waits) {
  if (!++waits->mark) {
    waits->places.count = 0;
    waits->mark = 1;
  }
  array_reserve(&waits->awaited, waits->slots.count);
  waits->awaited.count = waits->slots.count;
  waits->complete_before = 0;
  for (uint32_t i = 0; i < waits->slots.count; i++) {
    uint32_t slot = waits->slots.items[i];
    waits->awaited.items[i] = (struct awaited){.readiness = READY};
    waits->complete_before += slot == NO_SLOT;
    if (slot == NO_SLOT) continue;
    array_extend(&waits->places, (size_t)slot + 1);
    waits->places.items[slot] = (struct slot_place){waits->mark, i};
  }
}

static inline void evaluate_request(struct cursor *cursor, int rank, size_t index, struct awaited *awaited) {
  const struct request *request = &view(cursor, rank)->requests.items[index];
  cursor->waits->cancelling |= request->cancelling;
  enum readiness together = readiness_of_both(awaited->readiness, requests_readiness(cursor, rank, request));
  if (together != awaited->readiness) *awaited = (struct awaited){.readiness = together, .laggard = (uint32_t)index};
}

static void evaluate_slot(struct cursor *cursor, int rank, uint32_t slot, struct awaited *awaited) {
  for (size_t i = 0; slot != NO_SLOT && (i = lookup_slot(cursor, rank, slot, i)) != NONE; i++)
    evaluate_request(cursor, rank, i, awaited);
}

static void evaluate_requests(struct cursor *cursor, int rank) {
  struct waits *waits = cursor->waits;
  const request_list *requests = &view(cursor, rank)->requests;
  if (waits_are_for_few(waits, requests)) {
    for (size_t i = 0; i < waits->slots.count; i++)
      evaluate_slot(cursor, rank, waits->slots.items[i], &waits->awaited.items[i]);
    return;
  }
  for (size_t i = 0; i < requests->count; i++) {
    size_t position = requests->items[i].complete ? NONE : waits_position(waits, &requests->items[i]);
    if (position != NONE) evaluate_request(cursor, rank, i, &waits->awaited.items[position]);
  }
}

const struct waits *waits_evaluate(struct cursor *cursor, int rank, uint32_t call) {
  assert(record_kind(cursor->store, call) == RECORD_WAIT);
  struct waits *waits = cursor->waits;
  const struct wait_head *head = record_head(cursor->store, call);
  waits->slots = record_words(cursor->store, call, WAIT_SLOTS);
  waits->mode = waits->slots.count <= 1 ? WAIT_ALL : head->mode;
  waits->is_test = head->poll;
  waits->cancelling = false;
  place_slots(waits);
  evaluate_requests(cursor, rank);
  waits->of_all = READY;
  waits->of_any = BLOCKED;
  array_each(awaited, &waits->awaited) {
    waits->of_all = readiness_of_both(waits->of_all, awaited->readiness);
    waits->of_any = readiness_of_either(waits->of_any, awaited->readiness);
  }
  return waits;
}

// A test must say yes if requests that were complete before are enough for that.
static bool test_may_say_no(enum wait_mode mode, size_t complete_before, size_t count) {
  return mode == WAIT_ALL ? complete_before < count : !complete_before;
}

uint32_t waits_poll_flags(const struct cursor *cursor, uint32_t call) {
  const struct wait_head *head = record_head(cursor->store, call);
  if (!head->poll) return 0;
  struct word_list slots = record_words(cursor->store, call, WAIT_SLOTS);
  size_t complete_before = 0;
  for (size_t i = 0; i < slots.count; i++) complete_before += slots.items[i] == NO_SLOT;
  return test_may_say_no(head->mode, complete_before, slots.count) ? head->poll : 0;
}

// A rank is woken for each request that completes, so a long wait goes on from the slot that held it up last time.
static bool is_held_up(struct cursor *cursor, int rank) {
  struct word_list slots = record_words(cursor->store, view(cursor, rank)->call, WAIT_SLOTS);
  if (slots.count < LONG_LIST) return false;
  for (size_t *ready = &cursor->rank[rank].memo.waits.ready_slots; *ready < slots.count; ++*ready) {
    struct awaited awaited = {.readiness = READY};
    evaluate_slot(cursor, rank, slots.items[*ready], &awaited);
    if (awaited.readiness != READY) return true;
  }
  return false;
}

bool waits_forced(struct cursor *cursor, int rank) {
  if (is_held_up(cursor, rank)) return false;
  const struct waits *waits = waits_evaluate(cursor, rank, view(cursor, rank)->call);
  return waits->of_all == READY && waits->mode == WAIT_ALL && !waits->cancelling &&
         !(waits->is_test && test_may_say_no(waits->mode, waits->complete_before, waits->slots.count));
}

void waits_add_answer(struct choices *choices, int rank, enum readiness readiness, enum selection selection,
                      uint32_t which) {
  if (readiness == BLOCKED) return;
  uint8_t flags = readiness == REFUSABLE ? TRANSITION_REFUSABLE : 0;
  array_push(&choices->transitions,
             {TRANSITION_ANSWER, flags, rank, call_group(rank), .answer = {.selection = selection, .which = which}});
}

static void offer_each(const struct waits *waits, int rank, struct choices *choices) {
  for (uint32_t i = 0; i < waits->awaited.count; i++)
    waits_add_answer(choices, rank, waits->awaited.items[i].readiness, SELECT_ONE, i);
}

static void offer_some_subsets(struct cursor *cursor, int rank, uint32_t call, struct choices *choices) {
  if (cursor->model->options.reduces && !lessons_cover(cursor, LESSON_WIDE, call))
    lessons_note(cursor, LESSON_WIDE, call);
  else
    findings_undecided(
        cursor->findings,
        alloc_format("rank %d's %s has more than %d requests that can be complete, so only some of their "
                     "subsets were tried",
                     rank, state_function(cursor, call, "wait"), LARGEST_SUBSET),
        call_location(cursor, rank, "waits"));
  if (cursor->waits->of_any == READY) waits_add_answer(choices, rank, READY, SELECT_READY, 0);
  offer_each(cursor->waits, rank, choices);
}

static void offer_subsets(struct cursor *cursor, int rank, uint32_t call, struct choices *choices) {
  uint32_t count = 0, refusable = 0;
  array_each(awaited, &cursor->waits->awaited) {
    if (awaited->readiness == REFUSABLE && count < LARGEST_SUBSET) refusable |= 1U << count;
    count += awaited->readiness != BLOCKED;
  }
  if (count > LARGEST_SUBSET) {
    offer_some_subsets(cursor, rank, call, choices);
    return;
  }
  for (uint32_t subset = (1U << count) - 1; subset; subset--)
    waits_add_answer(choices, rank, subset & refusable ? REFUSABLE : READY, SELECT_SUBSET, subset);
}

void waits_offer(struct cursor *cursor, int rank, uint32_t call, struct choices *choices) {
  const struct waits *waits = waits_evaluate(cursor, rank, call);
  switch (waits->mode) {
  case WAIT_ALL: waits_add_answer(choices, rank, waits->of_all, SELECT_ALL, 0); return;
  case WAIT_ANY: offer_each(waits, rank, choices); return;
  case WAIT_SOME: offer_subsets(cursor, rank, call, choices); return;
  }
  UNREACHABLE();
}

// `ordinal` counts the slots before this one that aren't blocked.
static bool selects(struct answer answer, uint32_t position, enum readiness readiness, uint32_t ordinal) {
  switch (answer.selection) {
  case SELECT_ALL: return true;
  case SELECT_ONE: return position == answer.which;
  case SELECT_SUBSET: return readiness != BLOCKED && answer.which >> ordinal & 1;
  case SELECT_READY: return readiness == READY;
  case SELECT_OTHERS: return readiness == READY && position != answer.which;
  case SELECT_POSSIBLE: return readiness != BLOCKED;
  case SELECT_MESSAGE: break; // only a probe has that
  }
  UNREACHABLE();
}

const struct waits *waits_choose(struct cursor *cursor, int rank, uint32_t call, struct answer answer) {
  const struct waits *waits = waits_evaluate(cursor, rank, call);
  for (uint32_t i = 0, ordinal = 0; i < waits->awaited.count; i++) {
    struct awaited *awaited = &waits->awaited.items[i];
    awaited->chosen = selects(answer, i, awaited->readiness, ordinal);
    assert(!awaited->chosen || awaited->readiness != BLOCKED);
    ordinal += awaited->readiness != BLOCKED;
  }
  return waits;
}
