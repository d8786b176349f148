#include "model/loose_ends.h"

#include "model/messages/matching.h"

static void add_probe(const struct cursor *cursor, int rank, uint32_t call, uint32_t event, loose_ends *ends) {
  if (record_kind(cursor->store, call) == RECORD_PROBE) array_push(ends, {rank, call, event});
}

void loose_ends_list(const struct cursor *cursor, loose_ends *ends) {
  for (int rank = 0; rank < cursor->size; rank++) {
    const struct rank_state *state = view(cursor, rank);
    array_each(message, &state->inbox) array_push(ends, {message->sender, message->record, message->event});
    array_each(request, &state->requests) {
      if (is_open_receive(request)) array_push(ends, {rank, request->record, request->event});
    }
    array_each(join, &state->joins) array_push(ends, {rank, join->record, join->event});
    array_each(thread, &state->threads) add_probe(cursor, rank, thread->call, thread->event, ends);
    add_probe(cursor, rank, state->call, state->event, ends);
  }
}
