#include "model/steps/answers.h"

#include "model/collectives/gathering.h"
#include "model/collectives/routes.h"
#include "model/explain/narration.h"
#include "model/files/file_calls.h"
#include "model/messages/freed.h"
#include "model/messages/messages.h"
#include "model/messages/probes.h"
#include "model/polling/loops.h"
#include "model/polling/spin.h"
#include "model/requests/requests.h"
#include "model/requests/waits.h"
#include "model/requests/wide.h"
#include "model/state/lessons.h"
#include "model/state/lookup.h"
#include "model/state/threads.h"
#include "model/windows/atomics.h"
#include "model/windows/mirrors.h"
#include "model/windows/patches.h"

// Freed requests come first, and then the call's slots in their order.
static int compare_reported(const void *left_item, const void *right_item) {
  const struct reported *left = left_item, *right = right_item;
  if (left->position != right->position) return left->position + 1 < right->position + 1 ? -1 : 1;
  return left->request < right->request ? -1 : 1;
}

static void list_chosen(struct cursor *cursor, int rank, const struct waits *waits) {
  const request_list *requests = &view(cursor, rank)->requests;
  bool few = waits_are_for_few(waits, requests);
  for (size_t i = 0; !few && i < requests->count; i++) {
    size_t position = waits_position(waits, &requests->items[i]);
    if (position != NONE && waits->awaited.items[position].chosen) array_push(&cursor->reported, {position, i});
  }
  for (size_t position = 0; (few || waits->complete_before) && position < waits->slots.count; position++) {
    uint32_t slot = waits->slots.items[position];
    if (!waits->awaited.items[position].chosen) continue;
    if (slot == NO_SLOT) array_push(&cursor->reported, {position, NONE});
    for (size_t i = 0; few && slot != NO_SLOT && (i = lookup_slot(cursor, rank, slot, i)) != NONE; i++)
      array_push(&cursor->reported, {position, i});
  }
}

static void sort_reported(struct cursor *cursor) {
  if (cursor->reported.count > 1)
    qsort(cursor->reported.items, cursor->reported.count, sizeof(struct reported), compare_reported);
}

static void retire_chosen(struct cursor *cursor, int rank, bool synchronisations) {
  struct request *requests = change(cursor, rank)->requests.items;
  array_each(item, &cursor->reported) {
    if (item->request != NONE && (requests[item->request].kind == REQUEST_SYNCHRONISATION) == synchronisations)
      requests_retire(cursor, rank, &requests[item->request]);
  }
}

// Synchronisation calls come last, since they pass on what the rank has learnt from the others.
static void retire_wait(struct cursor *cursor, int rank) {
  list_chosen(cursor, rank, cursor->waits);
  sort_reported(cursor);
  retire_chosen(cursor, rank, false);
  if (cursor->features & HAS_WINDOWS) retire_chosen(cursor, rank, true);
}

// After all else that the rank learns from the answer. `clock` is what it knew before.
static void retire_freed(struct cursor *cursor, int rank, uint32_t clock) {
  struct rank_state *state = change(cursor, rank);
  if (cursor->features & HAS_FREED_SENDS && state->clock != clock) freed_review_sends(cursor, rank);
  if (state->call_kind == CALL_WINDOW_POLL || state->call_kind == CALL_ATOMIC) return;
  for (size_t i = 0; i < state->requests.count; i++) {
    struct request *request = &state->requests.items[i];
    if (!request->freed || !freed_is_over(cursor, rank, request)) continue;
    requests_retire(cursor, rank, request);
    array_push(&cursor->reported, {NONE, i});
  }
  sort_reported(cursor);
}

// Adds their completions to the reply, and removes their requests.
static void add_reported(struct cursor *cursor, int rank) {
  request_list *requests = &change(cursor, rank)->requests;
  size_t first = requests->count, end = 0;
  array_each(item, &cursor->reported) {
    if (item->request == NONE) {
      reply_add(&cursor->reply, &(struct completion){.index = (uint32_t)item->position}, sizeof(struct completion));
      continue;
    }
    requests_add_completion(cursor, (uint32_t)item->position, &requests->items[item->request]);
    requests->items[item->request].record = 0;
    if (item->request < first) first = item->request;
    if (item->request >= end) end = item->request + 1;
  }
  for (size_t i = first; i < end; i++)
    if (requests->items[i].record) requests->items[first++] = requests->items[i];
  if (end) deque_remove_range(requests, first, end);
}

// Whether the call that is being answered synchronises windows.
static bool is_sync(const struct cursor *cursor, int rank) {
  array_each(item, &cursor->reported) {
    const struct request *request = item->request == NONE ? NULL : &view(cursor, rank)->requests.items[item->request];
    if (request && (request->kind == REQUEST_SYNCHRONISATION ||
                    (request->kind == REQUEST_JOIN && join_head(cursor, request->record)->flags & JOIN_FENCE)))
      return true;
  }
  return view(cursor, rank)->call_kind == CALL_WINDOW_POLL;
}

static void note_assumptions(struct cursor *cursor, int rank) {
  uint32_t test = loops_test_among_probes(cursor, rank);
  struct word_list calls = loops_calls(cursor, rank);
  for (size_t i = 0; i < calls.count; i++)
    if (record_kind(cursor->store, calls.items[i]) == RECORD_PROBE)
      messages_note_assumption(cursor, rank, calls.items[i], test ? test : calls.items[i]);
}

static void answer_mpi(struct cursor *cursor, const struct transition *answer) {
  int rank = answer->rank;
  struct rank_state *state = change(cursor, rank);
  uint32_t clock = state->clock;
  bool yes = answer->kind == TRANSITION_ANSWER && state->call_kind != CALL_WINDOW_POLL;
  bool waited = yes && state->call_kind == CALL_WAIT, found = yes && state->call_kind == CALL_PROBE;
  cursor->reported.count = 0;
  if (answer->flags & TRANSITION_ASSUMES) note_assumptions(cursor, rank);
  if (waited) waits_choose(cursor, rank, state->call, answer->answer);
  if (cursor->features & HAS_SAMPLES) wide_note_answer(cursor, answer);
  if (cursor->observer.trace) narration_answer(cursor, answer);
  if (waited) retire_wait(cursor, rank);
  struct completion probed = found ? probes_find(cursor, rank, answer->answer) : (struct completion){0};
  if (answer->kind == TRANSITION_NEWS && state->call_kind != CALL_ATOMIC) spin_read_news(cursor, rank);
  if (cursor->features & HAS_MIRRORS && is_sync(cursor, rank)) mirrors_sync(cursor, rank);
  if (cursor->features & (HAS_FREED_SENDS | HAS_FREED_RECEIVES)) retire_freed(cursor, rank, clock);
  if (yes || answer->kind == TRANSITION_NEWS) state->failed_polls.count = 0;

  struct reply_head head = {yes, 0, (uint32_t)cursor->reported.count + found,
                            answer->kind == TRANSITION_NO ? answer->clock_jump : 0};
  size_t head_at = reply_add(&cursor->reply, &head, sizeof head);
  if (cursor->features & HAS_WINDOWS) {
    bool is_atomic_news = answer->kind == TRANSITION_NEWS && state->call_kind == CALL_ATOMIC;
    head.patches = is_atomic_news ? patches_add_all(cursor, rank) : patches_add(cursor, rank);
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
  assert(answer->kind == TRANSITION_ANSWER || answer->kind == TRANSITION_NO || answer->kind == TRANSITION_NEWS);
  cursor->reply.words.count = 0;
  if (answer->focus) threads_focus(cursor, answer->rank, answer->focus);
  assert(view(cursor, answer->rank)->focus == answer->focus);
  threads_address(&cursor->reply, answer->focus);
  switch (view(cursor, answer->rank)->call_kind) {
  case CALL_START: answer_start(cursor, answer->rank); break;
  case CALL_WAIT:
  case CALL_PROBE:
  case CALL_ATOMIC:
  case CALL_WINDOW_POLL: answer_mpi(cursor, answer); break;
  case CALL_FILE: file_calls_answer(cursor, answer->rank); break;
  case CALL_STUDY:
    lessons_tell(cursor, record_words(cursor->store, view(cursor, answer->rank)->call, 0).items[0]);
    break;
  case CALL_REST:
  case CALL_TIMED:
  case CALL_PAUSE: break;
  case CALL_BLOCKED:
  case CALL_SWITCH:
  case CALL_NONE: UNREACHABLE();
  }
  return ranks_reply(cursor->model->ranks, &cursor->reply);
}
