#include "model/state/state.h"

#include "findings/wording.h"

static uint64_t *new_rank_set(const struct cursor *cursor) {
  return alloc_zeroed(bits_words(cursor->size), sizeof(uint64_t));
}

void state_init(struct cursor *cursor) {
  assert(cursor->size > 0 && cursor->size <= UINT16_MAX);
  cursor->rank = alloc_zeroed((size_t)cursor->size, sizeof *cursor->rank);
  for (int rank = 0; rank < cursor->size; rank++) change(cursor, rank)->sent_to = new_rank_set(cursor);
  cursor->awake_to_match = new_rank_set(cursor);
  cursor->awake_to_answer = new_rank_set(cursor);
  array_extend(&cursor->first_group, (size_t)cursor->size);
  state_clear(cursor);
}

void state_free(struct cursor *cursor) {
  for (struct rank_state *state = cursor->rank; state < cursor->rank + cursor->size; state++) {
#define FREE_LIST(type, name, saved) deque_free(&state->name);
    LISTS(FREE_LIST)
    deque_free(&state->inbox);
    free(state->sent_to);
  }
  free(cursor->rank);
  free(cursor->awake_to_match);
  free(cursor->awake_to_answer);
  free(cursor->label.items);
  free(cursor->first_group.items);
  free(cursor->scratch.items);
  free(cursor->reply.words.items);
  free(cursor->departures.items);
  free(cursor->reported.items);
  free(cursor->bytes.items);
  free(cursor->listed.items);
}

void state_clear(struct cursor *cursor) {
  for (int rank = 0; rank < cursor->size; rank++) {
    struct rank_state *state = change(cursor, rank);
    state_set_local(cursor, state, BOOT_LOCAL);
    state->clock = state->memory = state->event = state->latest_call = state->steps = state->operations = 0;
#define CLEAR_LIST(type, name, saved) state->name.count = 0;
    LISTS(CLEAR_LIST)
    state->inbox.count = state->running = state->traced = 0;
    state->memo = (struct rank_memo){0};
  }
  cursor->files = 0;
  cursor->features = cursor->model->features;
  cursor->halted = cursor->mismatch_pending = cursor->has_garbage = false;
  cursor->moves_until_collection = 0;
  cursor->label.count = 0;
  wake_all(cursor);
}

size_t state_weight(const struct cursor *cursor) {
  size_t longest = 0;
  for (const struct rank_state *state = cursor->rank; state < cursor->rank + cursor->size; state++) {
#define WEIGH_LIST(type, name, saved) longest = state->name.count > longest ? state->name.count : longest;
    LISTS(WEIGH_LIST)
    WEIGH_LIST(message, inbox, 0)
  }
  return longest;
}

struct step_request state_request(const struct cursor *cursor, int rank, uint32_t local, uint32_t reply) {
  return (struct step_request){rank, local, reply, cursor->size, &cursor->model->options.rules};
}

struct step state_step(const struct cursor *cursor, struct step_request request) {
  struct step step = ranks_step(cursor->model->ranks, request);
  bool checks = cursor->model->options.self_check && cursor->role == CURSOR_SEARCHES && !watch_look(cursor->watch);
  return checks ? ranks_step_again(cursor->model->ranks, request) : step;
}

void wake_all(struct cursor *cursor) {
  for (int rank = 0; rank < cursor->size; rank++) wake(cursor, rank);
}

const char *state_function(const struct cursor *cursor, uint32_t record, const char *otherwise) {
  return wording_function(cursor->store, record_site(cursor->store, record), otherwise);
}

struct finding *state_raise(struct cursor *cursor, enum finding_kind kind, struct location where) {
  findings_draft(cursor->findings, kind, false);
  findings_locate(cursor->findings, where);
  return findings_admit(cursor->findings);
}

struct finding *state_raise_between(struct cursor *cursor, enum finding_kind kind, struct location first,
                                    struct location second) {
  findings_draft(cursor->findings, kind, false);
  findings_locate(cursor->findings, first);
  findings_locate(cursor->findings, second);
  return findings_admit(cursor->findings);
}

void state_halt(struct cursor *cursor) {
  cursor->halted = true;
  findings_end_schedule(cursor->findings);
}

void state_give_up(struct cursor *cursor, char *reason, struct location where) {
  cursor->halted = true;
  findings_undecided(cursor->findings, reason, where);
}
