#include "model/steps/answers.h"

#include "model/explain/narration.h"
#include "model/messages/messages.h"
#include "model/messages/probes.h"
#include "model/order/file_uses.h"
#include "model/polling/spin.h"
#include "model/requests/requests.h"
#include "model/requests/waits.h"
#include "model/windows/patches.h"

// Freed receives come first, and then the call's slots in their order.
static int compare_reported(const void *left_item, const void *right_item) {
  const struct reported *left = left_item, *right = right_item;
  if (left->position != right->position) return left->position + 1 < right->position + 1 ? -1 : 1;
  return left->request < right->request ? -1 : 1;
}

// `waits` is NULL unless the answer is a wait's yes.
static void list_reported(struct cursor *cursor, int rank, const struct waits *waits) {
  const struct rank_state *state = view(cursor, rank);
  cursor->reported.count = 0;
  for (size_t i = 0; i < state->requests.count; i++) {
    const struct request *request = &state->requests.items[i];
    size_t position = waits ? waits_position(waits, request) : NONE;
    bool has_arrived = request->freed && request->complete && state->call_kind != CALL_WINDOW_POLL;
    if (position == NONE ? has_arrived : waits->awaited.items[position].chosen)
      array_push(&cursor->reported, {position, i});
  }
  for (size_t i = 0; waits && waits->complete_before && i < waits->slots.count; i++)
    if (waits->slots.items[i] == NO_SLOT && waits->awaited.items[i].chosen) array_push(&cursor->reported, {i, NONE});
  if (cursor->reported.count > 1)
    qsort(cursor->reported.items, cursor->reported.count, sizeof(struct reported), compare_reported);
}

static void retire_reported(struct cursor *cursor, int rank, bool synchronisations) {
  struct request *requests = change(cursor, rank)->requests.items;
  array_each(item, &cursor->reported) {
    if (item->request != NONE && (requests[item->request].kind == REQUEST_SYNCHRONISATION) == synchronisations)
      requests_retire(cursor, rank, &requests[item->request]);
  }
}

// Synchronisation calls come last, since they pass on what the rank has learnt from the others.
static void retire(struct cursor *cursor, const struct transition *answer) {
  const struct rank_state *state = view(cursor, answer->rank);
  bool waits = answer->kind == TRANSITION_ANSWER && state->call_kind == CALL_WAIT;
  if (waits) waits_choose(cursor, answer->rank, state->call, answer->answer);
  if (cursor->observer.trace) narration_answer(cursor, answer);
  list_reported(cursor, answer->rank, waits ? cursor->waits : NULL);
  retire_reported(cursor, answer->rank, false);
  if (cursor->features & HAS_WINDOWS) retire_reported(cursor, answer->rank, true);
}

// Adds their completions to the reply, and removes their requests.
static void add_reported(struct cursor *cursor, int rank) {
  request_list *requests = &change(cursor, rank)->requests;
  array_each(item, &cursor->reported) {
    if (item->request == NONE) {
      reply_add(&cursor->reply, &(struct completion){.index = (uint32_t)item->position}, sizeof(struct completion));
      continue;
    }
    requests_add_completion(cursor, (uint32_t)item->position, &requests->items[item->request]);
    requests->items[item->request].record = 0;
  }
  state_remove_if(cursor, rank, requests, request, !request->record);
}

static void answer_mpi(struct cursor *cursor, const struct transition *answer) {
  int rank = answer->rank;
  struct rank_state *state = change(cursor, rank);
  bool yes = answer->kind == TRANSITION_ANSWER, found = yes && state->call_kind == CALL_PROBE,
       spins = state->call_kind == CALL_WINDOW_POLL;
  retire(cursor, answer);
  struct completion probed = found ? probes_find(cursor, rank, answer->answer) : (struct completion){0};
  if (answer->flags & TRANSITION_ASSUMES) messages_note_assumption(cursor, rank, state->call);
  if (yes && (!spins || spin_read_news(cursor, rank))) state->failed_polls.count = 0;

  struct reply_head head = {yes && !spins, 0, (uint32_t)cursor->reported.count + found, yes ? 0 : answer->clock_jump};
  size_t head_at = reply_add(&cursor->reply, &head, sizeof head);
  if (cursor->features & HAS_WINDOWS) {
    head.patches = patches_add(cursor, rank);
    memcpy(cursor->reply.words.items + head_at, &head, sizeof head);
  }
  add_reported(cursor, rank);
  if (found) reply_add(&cursor->reply, &probed, sizeof probed);
}

static void answer_start(struct cursor *cursor, int rank) {
  const struct model_options *options = &cursor->model->options;
  reply_add(&cursor->reply, &(struct start_reply){rank, cursor->size}, sizeof(struct start_reply));
  if (options->restates_rules) reply_add(&cursor->reply, &options->rules, sizeof options->rules);
  reply_add(&cursor->reply, options->input.bytes, options->input.size);
}

uint32_t answers_give(struct cursor *cursor, const struct transition *answer) {
  assert(answer->kind == TRANSITION_ANSWER || answer->kind == TRANSITION_NO);
  cursor->reply.words.count = 0;
  switch (view(cursor, answer->rank)->call_kind) {
  case CALL_START: answer_start(cursor, answer->rank); break;
  case CALL_WAIT:
  case CALL_PROBE:
  case CALL_WINDOW_POLL: answer_mpi(cursor, answer); break;
  case CALL_FILE: file_uses_answer(cursor, answer->rank); break;
  case CALL_PAUSE: break;
  case CALL_NONE: UNREACHABLE();
  }
  return ranks_reply(cursor->model->ranks, &cursor->reply);
}
