#include "model/cursor.h"

#include "model/collectives/gathering.h"
#include "model/explain/pending.h"
#include "model/explain/stuck.h"
#include "model/order/nearby.h"
#include "model/requests/waits.h"
#include "model/sanity.h"
#include "model/services/services.h"
#include "model/state/groups.h"
#include "model/state/lookup.h"
#include "model/state/saving.h"
#include "model/state/threads.h"
#include "model/steps/effects.h"
#include "model/steps/footprint.h"
#include "model/steps/moves.h"
#include "model/steps/offers.h"
#include "model/twins/twins.h"

struct cursor *cursor_new(struct model *model, enum cursor_role role, struct findings *findings, struct watch *watch) {
  struct cursor *cursor = alloc_zeroed(1, sizeof *cursor);
  *cursor = (struct cursor){model, model->store, model->options.size, role, findings, .watch = watch};
  state_init(cursor);
  cursor->lookups = lookups_new();
  cursor->nearby = nearby_new();
  cursor->gathering = gathering_new();
  cursor->waits = waits_new();
  return cursor;
}

void cursor_free(struct cursor *cursor) {
  waits_free(cursor->waits);
  gathering_free(cursor->gathering);
  nearby_free(cursor->nearby);
  lookups_free(cursor->lookups);
  state_free(cursor);
  free(cursor);
}

void cursor_observe(struct cursor *cursor, struct observer observer) {
  cursor->observer = observer;
}

void cursor_start(struct cursor *cursor) {
  state_clear(cursor);
  lookups_forget(cursor->lookups);
  for (int rank = 0; rank < cursor->size; rank++) effects_boot(cursor, rank);
}

void cursor_save(struct cursor *cursor, uint32_t *state) {
  moves_collect(cursor);
  if (cursor->model->options.self_check && goes_on(cursor)) sanity_check(cursor);
  saving_save(cursor, state);
}

void cursor_load(struct cursor *cursor, const uint32_t *state, bool settled) {
  saving_load(cursor, state);
  cursor->label.count = 0;
  cursor->has_new_lesson = false;
  for (size_t i = 0; i < bits_words(cursor->size); i++) cursor->awake_to_match[i] = cursor->awake_to_answer[i] = 0;
  if (!settled) wake_all(cursor);
}

uint64_t cursor_fingerprint(const struct cursor *cursor, bool by_content) {
  uint64_t hash = 0;
  for (int rank = 0; rank < cursor->size; rank++) {
    uint32_t local = view(cursor, rank)->local;
    hash = (hash + (by_content ? *ranks_local_hash(cursor->model->ranks, local) : local)) * 0x9e3779b97f4a7c15U;
    hash ^= hash >> 29;
  }
  return hash;
}

uint32_t cursor_local(const struct cursor *cursor, int rank) {
  return view(cursor, rank)->local;
}

size_t cursor_weight(const struct cursor *cursor) {
  return state_weight(cursor);
}

bool cursor_round(struct cursor *cursor) {
  return moves_round(cursor);
}

void cursor_choices(struct cursor *cursor, struct choices *choices) {
  offers_list(cursor, choices);
}

void cursor_take(struct cursor *cursor, const struct transition *transition) {
  moves_take(cursor, transition);
}

struct transition *cursor_find_service(struct cursor *cursor, const struct choices *choices) {
  return services_find(cursor, choices);
}

bool cursor_find_pair(const struct cursor *cursor, const struct transition *transition, struct pair *pair) {
  if (transition->kind != TRANSITION_MATCH || transition->flags || !footprint_can_be_small(cursor)) return false;
  *pair = (struct pair){transition->rank, view(cursor, transition->rank)->inbox.items[transition->message].sender};
  return true;
}

void cursor_confine(struct cursor *cursor, struct pair pair) {
  cursor->pair = pair;
  cursor->confined = true;
}

bool cursor_was_confined(struct cursor *cursor) {
  bool confined = cursor->confined && footprint_can_be_small(cursor);
  cursor->confined = false;
  return confined;
}

void cursor_keep(const struct cursor *cursor) {
  for (int rank = 0; rank < cursor->size; rank++) ranks_keep(cursor->model->ranks, view(cursor, rank)->local);
}

static uint32_t call_of(const struct cursor *cursor, const struct transition *transition) {
  array_each(thread, &view(cursor, transition->rank)->threads) {
    if (thread_head(cursor, thread->record)->number + 1 == transition->focus) return thread->call;
  }
  return view(cursor, transition->rank)->call;
}

uint32_t cursor_choice_site(const struct cursor *cursor, const struct transition *transition) {
  const struct rank_state *state = view(cursor, transition->rank);
  switch (transition->kind) {
  case TRANSITION_MATCH:
  case TRANSITION_CANCEL: return record_site(cursor->store, state->requests.items[transition->request].record);
  case TRANSITION_ANSWER:
  case TRANSITION_NO:
  case TRANSITION_NEWS:
  case TRANSITION_IDLE: return record_site(cursor->store, call_of(cursor, transition));
  case TRANSITION_GRANT: return record_site(cursor->store, state->epochs.items[transition->epoch].record);
  case TRANSITION_ACCESS: return record_site(cursor->store, state->accesses.items[transition->access].record);
  case TRANSITION_FILE: return record_site(cursor->store, state->file_accesses.items[transition->access].record);
  }
  UNREACHABLE();
}

uint32_t cursor_favoured(const struct cursor *cursor, const struct transition *transition) {
  const message_list *inbox = &view(cursor, transition->rank)->inbox;
  if (transition->kind == TRANSITION_MATCH) return inbox->items[transition->message].sender;
  if (transition->kind != TRANSITION_ANSWER || transition->answer.selection == SELECT_ALL) return transition->rank;
  if (transition->answer.selection == SELECT_MESSAGE) return inbox->items[transition->answer.which].sender;
  return (uint32_t)cursor->size + transition->answer.which;
}

enum ending cursor_judge(struct cursor *cursor, const struct choices *choices) {
  if (cursor->halted || (cursor->role != CURSOR_FOLLOWS && twins_need_restart(cursor->model->twins)))
    return ENDING_STOPPED;
  array_each(transition, &choices->transitions) {
    if (!(transition->flags & TRANSITION_REFUSABLE)) return ENDING_NONE;
  }
  if (choices->open || stuck_give_up(cursor)) return ENDING_STOPPED;
  for (int rank = 0; rank < cursor->size; rank++) {
    if (has_ended(cursor, rank)) continue;
    stuck_raise_deadlock(cursor);
    return ENDING_DEADLOCK;
  }
  pending_raise(cursor);
  if (cursor->role == CURSOR_SEARCHES && !cursor->model->has_ending) {
    cursor->model->has_ending = true;
    cursor->model->insights++;
    cursor->model->final_files = cursor->files;
  }
  return ENDING_COMPLETE;
}

struct finding *cursor_raise_livelock(struct cursor *cursor) {
  return stuck_raise_livelock(cursor);
}

void cursor_locate_ranks(const struct cursor *cursor, locations *where) {
  for (int rank = 0; rank < cursor->size; rank++)
    if (!has_ended(cursor, rank) && record_stack(cursor->store, view(cursor, rank)->call))
      array_push(where, call_location(cursor, rank, "is here"));
}

const label_items *cursor_label(const struct cursor *cursor) {
  return &cursor->label;
}

uint64_t cursor_calls(const struct cursor *cursor) {
  return cursor->calls;
}

bool cursor_interrupted(const struct cursor *cursor) {
  return is_interrupted(cursor);
}

bool cursor_has_halted(const struct cursor *cursor) {
  return !goes_on(cursor);
}

bool cursor_has_strayed(const struct cursor *cursor) {
  return cursor->has_new_lesson || !goes_on(cursor);
}
