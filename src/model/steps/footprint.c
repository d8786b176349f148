#include "model/steps/footprint.h"

#include "model/messages/matching.h"
#include "model/state/lessons.h"

bool footprint_can_be_small(const struct cursor *cursor) {
  return !(cursor->features & (HAS_FACTS | HAS_WINDOWS | HAS_ASSUMED | HAS_FREED_SENDS | HAS_PROBED |
                               HAS_FILE_ACCESSES | HAS_FILE_USES | HAS_THREADS | HAS_SAMPLES)) &&
         !cursor->model->serves && !lessons_any(cursor, LESSON_CANCELLED) && !lessons_any(cursor, LESSON_READY_SENDS) &&
         !cursor->model->options.rules.overtaking;
}

static bool is_in_pair(const struct cursor *cursor, int rank) {
  return rank == cursor->pair.receiver || rank == cursor->pair.sender;
}

// Rounds leave wildcards alone, so they look only at the messages of the ranks that are named.
static bool looks_within_pair(const struct cursor *cursor, uint32_t record) {
  int source = pattern_of(cursor, record).source;
  return source == ANY_RANK || is_in_pair(cursor, source);
}

static bool is_confined(const struct cursor *cursor, int rank) {
  const struct rank_state *state = view(cursor, rank);
  array_each(request, &state->requests) {
    if ((request->kind != REQUEST_SEND && request->kind != REQUEST_RECEIVE) || request->freed) return false;
    if (is_open_receive(request) && !looks_within_pair(cursor, request->record)) return false;
  }
  return state->call_kind != CALL_PROBE || looks_within_pair(cursor, state->call);
}

void footprint_note_rank(struct cursor *cursor, int rank) {
  cursor->confined = cursor->confined && is_in_pair(cursor, rank) && is_confined(cursor, rank);
}

// A buffered send looks at all inboxes, a ready send at its receiver, and a claimed message may be anybody's.
void footprint_note_effect(struct cursor *cursor, enum record_kind kind, uint32_t record) {
  if (!cursor->confined) return;
  cursor->confined = record_traits(kind) & TRAIT_PLAIN &&
                     !(kind == RECORD_SEND && send_mode_consults_order(send_head(cursor, record)->mode)) &&
                     !(kind == RECORD_RECEIVE && receive_head(cursor, record)->claimed);
}
