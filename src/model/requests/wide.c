#include "model/requests/wide.h"

#include "model/messages/matching.h"
#include "model/requests/waits.h"
#include "model/state/lessons.h"

enum { PAIR = 2, MOST_STEPS = 1000 }; // that three requests may take

struct outcome {
  uint32_t local, sends;
};

struct wide {
  struct tuples pairs; // rank, origin, third
  ARRAY(struct outcome) outcomes;
};

struct wide *wide_new(void) {
  struct wide *wide = alloc_zeroed(1, sizeof *wide);
  tuples_init(&wide->pairs, 3);
  return wide;
}

void wide_free(struct wide *wide) {
  tuples_free(&wide->pairs);
  free(wide->outcomes.items);
  free(wide);
}

bool wide_covers(const struct cursor *cursor, uint32_t call) {
  return lessons_cover(cursor, LESSON_WIDE, call) && !lessons_cover(cursor, LESSON_ORDER_MATTERS, call);
}

// Of the requests in the evaluated call that aren't blocked.
struct candidates {
  uint32_t count, ready;
  uint32_t first, last; // positions
};

static struct candidates candidates_of(const struct waits *waits) {
  struct candidates candidates = {0};
  for (uint32_t i = 0; i < waits->awaited.count; i++) {
    if (waits->awaited.items[i].readiness == BLOCKED) continue;
    if (!candidates.count++) candidates.first = i;
    candidates.last = i;
    candidates.ready += waits->awaited.items[i].readiness == READY;
  }
  return candidates;
}

static bool has_sample(const struct cursor *cursor) {
  for (int rank = 0; rank < cursor->size; rank++)
    if (view(cursor, rank)->samples.count) return true;
  return false;
}

static bool may_come_alone(const struct sample *sample, struct candidates candidates, uint32_t position) {
  return !sample || sample->singles < PAIR ||
         ((sample->rises || sample->singles == PAIR) && position == candidates.first) ||
         (sample->falls && position == candidates.last);
}

// No two of the answers report the same requests.
void wide_offer(struct cursor *cursor, int rank, uint32_t call, struct choices *choices) {
  const struct waits *waits = waits_evaluate(cursor, rank, call);
  struct candidates candidates = candidates_of(waits);
  const struct sample *sample = view(cursor, rank)->samples.count ? view(cursor, rank)->samples.items : NULL;
  cursor->features |= HAS_SAMPLES;
  findings_bound(cursor->findings, BOUND_WIDE_WAITS, record_location(cursor, rank, call, 0, "waits"), NULL);
  if (candidates.ready) waits_add_answer(choices, rank, READY, SELECT_READY, 0);
  if (sample ? sample->is_closed : has_sample(cursor)) return;
  if (candidates.count > candidates.ready && candidates.count > 1)
    waits_add_answer(choices, rank, REFUSABLE, SELECT_POSSIBLE, 0);
  for (uint32_t i = 0; i < waits->awaited.count; i++) {
    enum readiness readiness = waits->awaited.items[i].readiness;
    if ((readiness != READY || candidates.ready > 1) && may_come_alone(sample, candidates, i))
      waits_add_answer(choices, rank, readiness, SELECT_ONE, i);
    if (!sample && readiness == READY && candidates.ready > PAIR)
      waits_add_answer(choices, rank, READY, SELECT_OTHERS, i);
  }
}

static void stop_comparing(struct sample *sample) {
  sample->origin = sample->sends = sample->third = sample->steps = 0;
}

static void close_sample(struct sample *sample) {
  *sample = (struct sample){sample->call, .is_closed = true};
}

static void note_unusual(struct cursor *cursor, struct rank_state *state, struct answer answer) {
  struct candidates candidates = candidates_of(cursor->waits);
  if (!state->samples.count) deque_push(&state->samples, {state->call, state->local, .rises = true, .falls = true});
  struct sample *sample = state->samples.items;
  sample->singles += sample->singles <= PAIR;
  sample->rises &= answer.which == candidates.first;
  sample->falls &= answer.which == candidates.last;
  if (answer.selection != SELECT_ONE || cursor->waits->awaited.count == 1) close_sample(sample);
}

// What the unusual answers have left in the rank's arrays goes with the next usual one, and only then does the sample.
// Until then its states get no twins, which would all take each other's samples.
static void note_usual(struct rank_state *state) {
  struct sample *sample = state->samples.items;
  if (sample->is_over) {
    state->samples.count = 0;
    return;
  }
  close_sample(sample);
  sample->is_over = true;
}

void wide_note_answer(struct cursor *cursor, const struct transition *answer) {
  struct rank_state *state = change(cursor, answer->rank);
  if (state->call_kind != CALL_WAIT || !wide_covers(cursor, state->call)) return;
  if (answer->kind != TRANSITION_ANSWER) {
    if (state->samples.count && !(answer->flags & TRANSITION_SPINS) && !state->samples.items->is_closed)
      close_sample(state->samples.items);
    return;
  }
  if (answer->answer.selection == SELECT_ONE || answer->answer.selection == SELECT_OTHERS ||
      answer->answer.selection == SELECT_POSSIBLE)
    note_unusual(cursor, state, answer->answer);
  else if (state->samples.count)
    note_usual(state);
  else
    return;
  cursor->has_new_lesson |= cursor->role == CURSOR_TRIES; // it changes what other ranks are offered
}

// Whether the first comes before the second in a list in which only messages that can't overtake keep their order.
static bool sorts_before(const struct cursor *cursor, uint32_t send, uint32_t other) {
  const struct send_head *one = send_head(cursor, send), *two = send_head(cursor, other);
  if (one->destination != two->destination) return one->destination < two->destination;
  return !cursor->model->has_any_tag && one->tag < two->tag;
}

// Says whether the step has done nothing else whose order others could tell.
static bool note_effects(const struct cursor *cursor, struct sample *sample, struct step step) {
  struct word_list effects = ranks_effects(cursor->model->ranks, step);
  struct word_list before = intern_words(&cursor->model->lists, sample->sends);
  words sends = {0};
  for (size_t i = 0; i < before.count; i++) array_push(&sends, before.items[i]);
  bool is_quiet = true;
  for (size_t i = 0; i < effects.count; i++) {
    uint32_t record = effect_record(effects.items[i]);
    enum record_kind kind = record_kind(cursor->store, record);
    is_quiet &= kind == RECORD_SEND || kind == RECORD_RECEIVE || record_traits(kind) & TRAIT_SILENT;
    if (kind != RECORD_SEND) continue;
    size_t at = sends.count;
    while (at && sorts_before(cursor, record, sends.items[at - 1])) at--;
    array_insert(&sends, at, record);
  }
  sample->sends = intern_add_words(&cursor->model->lists, sends.items, sends.count);
  free(sends.items);
  return is_quiet;
}

static bool is_as_in_other_order(const struct cursor *cursor, int rank, const struct sample *sample) {
  struct wide *wide = cursor->model->wide;
  struct outcome outcome = {view(cursor, rank)->local, sample->sends};
  uint32_t pair = tuples_add(&wide->pairs, (uint32_t[]){(uint32_t)rank, sample->origin, sample->third});
  if (pair == wide->outcomes.count) array_push(&wide->outcomes, outcome);
  return !memcmp(&wide->outcomes.items[pair], &outcome, sizeof outcome);
}

// A rank that doesn't come back for the other requests does something that can't be compared.
void wide_watch(struct cursor *cursor, struct taken_step taken, bool is_no) {
  struct rank_state *state = change(cursor, taken.rank);
  struct sample *sample = state->samples.items;
  if (has_ended(cursor, taken.rank)) state->samples.count = 0;
  if (is_no || !goes_on(cursor) || !sample->origin) return;
  if (sample->singles > PAIR && !sample->third)
    sample->third = intern_add_words(&cursor->model->lists, (uint32_t[]){taken.call, taken.reply}, 2);
  bool is_same = note_effects(cursor, sample, taken.step) && ++sample->steps < MOST_STEPS;
  if (is_same && sample->third && wide_covers(cursor, state->call)) {
    is_same = is_as_in_other_order(cursor, taken.rank, sample);
    stop_comparing(sample);
  }
  if (!is_same) lessons_note(cursor, LESSON_ORDER_MATTERS, sample->call);
}
