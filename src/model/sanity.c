#include "model/sanity.h"

#include "model/collectives/gathering.h"
#include "model/files/file_accesses.h"
#include "model/messages/matching.h"
#include "model/order/order.h"
#include "model/order/uses.h"
#include "model/state/lookup.h"
#include "model/windows/accesses.h"

// No clock knows of a fact that isn't there.
static void check_clock(const struct cursor *cursor, uint32_t clock) {
  for (int owner = 0; clock && owner < cursor->size; owner++)
    assert(order_known(cursor, clock, owner) <= view(cursor, owner)->facts.count);
}

static void check_order(const struct cursor *cursor, int rank) {
  const struct rank_state *state = view(cursor, rank);
  assert(order_known(cursor, state->clock, rank) == state->facts.count);
  assert(!state->facts.count || cursor->features & HAS_FACTS);
  check_clock(cursor, state->clock);
#define CHECK_CLOCKS(type, name, saved) array_each(entry, &state->name) check_clock(cursor, entry->clock);
  LISTS_WITH_CLOCKS(CHECK_CLOCKS)
  array_each(message, &state->inbox) check_clock(cursor, message->clock);
  array_each(fact, &state->facts) assert(fact->kind != FACT_DROPPED);
}

// The functions that find the other end assert that it is there.
static void check_request(struct cursor *cursor, int rank, const struct request *request) {
  assert(request->record && request->slot != NO_SLOT);
  assert(request->complete ? !request->cancelling
                           : !request->cancelled && !request->assumed && !request->awaits_receipt);
  assert(request->keeps_slot ? request->freed : !request->known_over);
  if (request->complete) return;
  switch (request->kind) {
  case REQUEST_SEND: matching_message_of(cursor, rank, request); return;
  case REQUEST_JOIN: gathering_of_request(cursor, rank, request); return;
  case REQUEST_ACCESS: accesses_find(cursor, rank, request); return;
  case REQUEST_FILE: file_accesses_find(cursor, rank, request); return;
  case REQUEST_RECEIVE:
  case REQUEST_DRAIN:
  case REQUEST_SYNCHRONISATION: return;
  }
  UNREACHABLE();
}

static void check_communication(struct cursor *cursor, int rank) {
  const struct rank_state *state = view(cursor, rank);
  array_each(request, &state->requests) check_request(cursor, rank, request);
  array_each(message, &state->inbox) {
    assert(message == state->inbox.items || message[-1].sender <= message->sender);
    assert(send_head(cursor, message->record)->destination == rank);
    if (message->has_request) matching_request_of(cursor, message);
  }
  array_each(join, &state->joins) {
    assert(!join->disagrees && !gathering_is_full(gathering_of(cursor, rank, join)));
    if (join->has_request) lookup_open_request(cursor, rank, join->record);
  }
}

static void check_windows(const struct cursor *cursor, int rank) {
  const struct rank_state *state = view(cursor, rank);
  assert(cursor->features & HAS_WINDOWS || !(state->regions.count || state->accesses.count || state->epochs.count));
  assert(state->regions.count || !state->memory);
  array_each(access, &state->accesses) {
    if (access->has_request) lookup_open_request(cursor, rank, access->record);
  }
  array_each(open, &state->open_uses) assert(open == state->open_uses.items || open[-1].use <= open->use);
  array_each(write, &state->remote_writes) {
    assert(write == state->remote_writes.items || write[-1].use < write->use);
    assert(use_of(cursor, write->use)->object == (uint32_t)rank);
  }
}

void sanity_check(struct cursor *cursor) {
  for (int rank = 0; rank < cursor->size; rank++) {
    check_order(cursor, rank);
    check_communication(cursor, rank);
    check_windows(cursor, rank);
  }
}
