#include "model/explain/pending.h"

#include "findings/wording.h"
#include "model/collectives/gathering.h"
#include "model/messages/matching.h"

// Opens the message with the call, and the caller closes it.
static struct finding *raise_at(struct cursor *cursor, enum finding_kind kind, struct effect start, struct text *text) {
  struct finding *finding = state_raise(cursor, kind, entry_location(cursor, start.rank, &start, "starts it"));
  if (!finding) return NULL;
  fprintf(text_open(text), "Rank %d's ", start.rank);
  wording_site(cursor->store, record_site(cursor->store, start.record), text->out);
  return finding;
}

static void raise_message(struct cursor *cursor, int rank, const struct message *message) {
  struct text text;
  struct effect send = {message->sender, message->record, .event = message->event};
  struct finding *finding = raise_at(cursor, FINDING_PENDING_MESSAGE, send, &text);
  if (!finding) return;
  fprintf(text.out, " sends a message that rank %d never receives.", rank);
  finding->message = text_close(&text);
}

static void raise_receive(struct cursor *cursor, int rank, const struct request *request) {
  struct text text;
  struct effect receive = {rank, request->record, .event = request->event};
  struct finding *finding = raise_at(cursor, FINDING_PENDING_RECEIVE, receive, &text);
  if (!finding) return;
  fputs(" is still waiting for a message when all ranks have ended; its request was freed.", text.out);
  finding->message = text_close(&text);
}

static void raise_missing_members(struct cursor *cursor, int rank, const struct join *join) {
  struct text text;
  struct effect call = {rank, join->record, .event = join->event};
  struct finding *finding = raise_at(cursor, FINDING_COLLECTIVE_MISSING, call, &text);
  if (!finding) return;
  words missing = {0};
  gathering_add_missing(gathering_of(cursor, rank, join), &missing);
  assert(missing.count);
  words_sort(&missing);
  fputs(" is never called by ", text.out);
  wording_ranks(&missing, text.out);
  fputc('.', text.out);
  finding->message = text_close(&text);
  free(missing.items);
}

// A request that wasn't freed has been reported by its own rank.
void pending_raise(struct cursor *cursor) {
  for (int rank = 0; rank < cursor->size; rank++) {
    const struct rank_state *state = view(cursor, rank);
    assert(has_ended(cursor, rank));
    array_each(message, &state->inbox) raise_message(cursor, rank, message);
    array_each(request, &state->requests) {
      if (is_open_receive(request) && request->freed) raise_receive(cursor, rank, request);
    }
    array_each(join, &state->joins) raise_missing_members(cursor, rank, join);
  }
}
