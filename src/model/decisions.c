#include "model/decisions.h"

#include "model/messages/matching.h"
#include "model/polling/loops.h"
#include "model/requests/waits.h"
#include "model/state/groups.h"
#include "model/state/threads.h"

static uint32_t reported_positions(struct cursor *cursor, int rank, struct answer answer) {
  const struct waits *waits = waits_choose(cursor, rank, loops_calls(cursor, rank).items[answer.failed_polls], answer);
  words *positions = &cursor->scratch;
  positions->count = 0;
  for (uint32_t i = 0; i < waits->awaited.count; i++)
    if (waits->awaited.items[i].chosen) array_push(positions, i);
  return intern_add_words(&cursor->model->lists, positions->items, positions->count);
}

static void describe_answer(struct cursor *cursor, struct answer answer, struct decision *decision) {
  decision->failed_polls = answer.failed_polls;
  switch (answer.selection) {
  case SELECT_ALL: return;
  case SELECT_ONE:
  case SELECT_SUBSET:
  case SELECT_OTHERS:
  case SELECT_POSSIBLE:
  case SELECT_READY: decision->positions = reported_positions(cursor, decision->rank, answer); return;
  case SELECT_MESSAGE: decision->peer = view(cursor, decision->rank)->inbox.items[answer.which].sender; return;
  }
  UNREACHABLE();
}

static uint32_t count_overtaken(const struct cursor *cursor, const struct transition *match) {
  const struct rank_state *state = view(cursor, match->rank);
  struct pattern pattern = pattern_of(cursor, state->requests.items[match->request].record);
  if (!pattern.overtakes) return 0;
  pattern.source = state->inbox.items[match->message].sender;
  uint32_t count = 0;
  for (size_t at = NONE; (at = matching_next_candidate(cursor, match->rank, pattern, at)) < match->message;) count++;
  return count;
}

struct decision decisions_describe(struct cursor *cursor, const struct transition *transition) {
  const struct rank_state *state = view(cursor, transition->rank);
  struct decision decision = {transition->kind, transition->rank, state->steps + 1, .peer = NO_RANK,
                              .focus = transition->focus};
  switch (transition->kind) {
  case TRANSITION_MATCH:
    decision.number = state->requests.items[transition->request].number;
    decision.peer = state->inbox.items[transition->message].sender;
    decision.overtaken = count_overtaken(cursor, transition);
    return decision;
  case TRANSITION_CANCEL: decision.number = state->requests.items[transition->request].number; return decision;
  case TRANSITION_ANSWER:
    threads_focus(cursor, transition->rank, transition->focus);
    describe_answer(cursor, transition->answer, &decision);
    threads_focus(cursor, transition->rank, 0);
    return decision;
  case TRANSITION_NO:
  case TRANSITION_NEWS:
  case TRANSITION_IDLE: return decision;
  case TRANSITION_GRANT:
    decision.number = state->epochs.items[transition->epoch].number;
    decision.peer = state->epochs.items[transition->epoch].target;
    return decision;
  case TRANSITION_ACCESS: decision.number = state->accesses.items[transition->access].number; return decision;
  case TRANSITION_FILE: decision.number = state->file_accesses.items[transition->access].number; return decision;
  }
  UNREACHABLE();
}

const struct transition *decisions_find(struct cursor *cursor, const struct choices *choices,
                                        struct decision decision) {
  array_each(transition, &choices->transitions) {
    if (transition->rank != decision.rank || transition->kind != decision.kind) continue;
    struct decision own = decisions_describe(cursor, transition);
    if (!memcmp(&own, &decision, sizeof own)) return transition;
  }
  return NULL;
}

static enum group_kind group_kind_of(enum transition_kind kind) {
  switch (kind) {
  case TRANSITION_MATCH:
  case TRANSITION_CANCEL: return GROUP_REQUEST;
  case TRANSITION_ANSWER:
  case TRANSITION_NO:
  case TRANSITION_NEWS:
  case TRANSITION_IDLE: return GROUP_CALL;
  case TRANSITION_GRANT: return GROUP_EPOCH;
  case TRANSITION_FILE: return GROUP_FILE_ACCESS;
  case TRANSITION_ACCESS: return GROUP_ACCESS;
  }
  UNREACHABLE();
}

struct decision decisions_describe_by_state(struct cursor *cursor, const struct transition *transition) {
  struct decision decision = decisions_describe(cursor, transition);
  switch (group_kind_of(transition->kind)) {
  case GROUP_CALL: decision.number = 0; break;
  case GROUP_REQUEST: decision.number = transition->request; break;
  case GROUP_EPOCH: decision.number = transition->epoch; break;
  case GROUP_ACCESS:
  case GROUP_FILE_ACCESS: decision.number = transition->access; break;
  }
  return decision;
}

const struct transition *decisions_find_loosely(struct cursor *cursor, const struct choices *choices,
                                                struct decision decision) {
  if (group_kind_of(decision.kind) != GROUP_CALL) return decisions_find(cursor, choices, decision);
  array_each(transition, &choices->transitions) {
    if (transition->kind == TRANSITION_IDLE && decision.kind == TRANSITION_IDLE) return transition;
  }
  decision.number = view(cursor, decision.rank)->steps + 1;
  return decisions_find(cursor, choices, decision);
}

bool decisions_are_alternatives(struct decision one, struct decision other) {
  enum group_kind kind = group_kind_of(one.kind);
  return kind == group_kind_of(other.kind) && one.rank == other.rank && one.number == other.number &&
         (kind != GROUP_EPOCH || one.peer == other.peer);
}

// Stored reports hold these words. NULL for a number that is no kind.
static const char *name_of(enum transition_kind kind) {
  switch (kind) {
  case TRANSITION_MATCH: return "match";
  case TRANSITION_CANCEL: return "cancel";
  case TRANSITION_ANSWER: return "answer";
  case TRANSITION_NO: return "no";
  case TRANSITION_NEWS: return "news";
  case TRANSITION_IDLE: return "idle";
  case TRANSITION_GRANT: return "grant";
  case TRANSITION_ACCESS: return "access";
  case TRANSITION_FILE: return "file";
  }
  return NULL;
}

json_t *decisions_write(const struct model *model, struct decision decision) {
  json_t *stored = json_pack("{sssisI}", "kind", name_of(decision.kind), "rank", decision.rank, "number",
                             (json_int_t)decision.number);
  if (decision.peer != NO_RANK) json_object_set_new(stored, "peer", json_integer(decision.peer));
  if (decision.focus) json_object_set_new(stored, "thread", json_integer(decision.focus - 1));
  if (decision.overtaken) json_object_set_new(stored, "overtaken", json_integer(decision.overtaken));
  if (decision.failed_polls) json_object_set_new(stored, "failed_polls", json_integer(decision.failed_polls));
  struct word_list positions = intern_words(&model->lists, decision.positions);
  if (positions.count) json_object_set_new(stored, "positions", json_array());
  for (size_t i = 0; i < positions.count; i++)
    json_array_append_new(json_object_get(stored, "positions"), json_integer(positions.items[i]));
  return stored;
}

static bool read_word(const json_t *number, uint32_t *word) {
  *word = (uint32_t)json_integer_value(number);
  return json_is_integer(number) && json_integer_value(number) == *word;
}

static bool read_positions(struct model *model, const json_t *stored, uint32_t *list) {
  words positions = {0};
  array_extend(&positions, json_array_size(stored));
  bool fine = json_is_array(stored);
  for (size_t i = 0; fine && i < positions.count; i++) fine = read_word(json_array_get(stored, i), &positions.items[i]);
  *list = intern_add_words(&model->lists, positions.items, positions.count);
  free(positions.items);
  return fine;
}

bool decisions_read(struct model *model, json_t *stored, struct decision *decision) {
  const char *name;
  json_t *number, *overtaken = NULL, *failed_polls = NULL, *positions = NULL;
  int thread = -1;
  *decision = (struct decision){.peer = NO_RANK};
  if (json_unpack(stored, "{ss si so s?i s?o s?o s?o s?i !}", "kind", &name, "rank", &decision->rank, "number", &number,
                  "peer", &decision->peer, "overtaken", &overtaken, "failed_polls", &failed_polls, "positions",
                  &positions, "thread", &thread))
    return false;
  decision->focus = (uint32_t)thread + 1;
  while (name_of(decision->kind) && strcmp(name_of(decision->kind), name) != 0) decision->kind++;
  return name_of(decision->kind) && read_word(number, &decision->number) &&
         (!overtaken || read_word(overtaken, &decision->overtaken)) &&
         (!failed_polls || read_word(failed_polls, &decision->failed_polls)) &&
         (!positions || read_positions(model, positions, &decision->positions));
}
