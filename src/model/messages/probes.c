#include "model/messages/probes.h"

#include "model/messages/matching.h"
#include "model/messages/messages.h"
#include "model/order/order.h"
#include "model/state/groups.h"
#include "model/state/lessons.h"

// Walks over the messages that the probe can find.
static size_t next_visible(const struct cursor *cursor, int rank, uint32_t probe, size_t previous) {
  return matching_next_available(cursor, rank, pattern_of(cursor, probe), view(cursor, rank)->requests.count, previous);
}

static struct answer finding(size_t message) {
  return (struct answer){.selection = SELECT_MESSAGE, .which = (uint32_t)message};
}

bool probes_can_find(const struct cursor *cursor, int rank, uint32_t probe) {
  return next_visible(cursor, rank, probe, NONE) != NONE;
}

bool probes_must_find(const struct cursor *cursor, int rank, uint32_t probe) {
  if (!(cursor->features & HAS_PROBED)) return false;
  array_each(message, &view(cursor, rank)->inbox) {
    if (message->probed &&
        pattern_accepts(pattern_of(cursor, probe), message->sender, send_head(cursor, message->record)))
      return true;
  }
  return false;
}

bool probes_forced(const struct cursor *cursor, int rank, uint32_t probe, struct answer *answer) {
  size_t found = matching_certain(cursor, rank, pattern_of(cursor, probe), view(cursor, rank)->requests.count);
  *answer = finding(found);
  return found != NONE;
}

void probes_offer(const struct cursor *cursor, int rank, uint32_t probe, struct choices *choices) {
  for (size_t at = NONE; (at = next_visible(cursor, rank, probe, at)) != NONE;)
    array_push(&choices->transitions, {TRANSITION_ANSWER, 0, rank, call_group(rank), .answer = finding(at)});
}

struct completion probes_find(struct cursor *cursor, int rank, struct answer answer) {
  const struct rank_state *state = view(cursor, rank);
  assert(state->call_kind == CALL_PROBE && answer.selection == SELECT_MESSAGE && answer.which < state->inbox.count);
  const struct message *message = &state->inbox.items[answer.which];
  uint32_t slot = ((const struct probe_head *)record_head(cursor->store, state->call))->slot;
  assert(!message->claimed);
  order_learn(cursor, rank, message->clock);
  if (slot != NO_SLOT) {
    struct message *claimed = &change_inbox(cursor, rank, message->sender)->items[answer.which];
    claimed->claimed = true;
    claimed->probed = false;
    claimed->claimed_for = slot;
  } else if (cursor->model->options.rules.edition != FIRST_EDITION &&
             !lessons_cover(cursor, LESSON_CANCELLED, message->record)) {
    change_inbox(cursor, rank, message->sender)->items[answer.which].probed = true;
    cursor->features |= HAS_PROBED;
  }
  return messages_describe(cursor, message->record, message->sender);
}
