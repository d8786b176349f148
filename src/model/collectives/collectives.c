#include "model/collectives/collectives.h"

#include "model/collectives/routes.h"
#include "model/order/order.h"
#include "model/state/lookup.h"

struct join *collectives_post(struct cursor *cursor, struct effect join) {
  uint32_t slot = join_head(cursor, join.record)->slot;
  if (slot != NO_SLOT) state_post(cursor, join, REQUEST_JOIN, slot);
  struct rank_state *state = change(cursor, join.rank);
  deque_push(&state->joins,
             {join.record, state->clock, .has_request = slot != NO_SLOT, .event = join.event, .number = join.number});
  return &state->joins.items[state->joins.count - 1];
}

// As a reply has it: its size, and itself.
static void name_signature(struct cursor *cursor, uint32_t signature, uint32_t fields[2]) {
  uint64_t size = store_field(cursor->store, signature).size;
  fields[0] = intern_add(&cursor->store->fields, &size, sizeof size);
  fields[1] = signature;
}

// Completes the member's request with the data of the peers that it needs, who have all joined. It learns what those
// knew from whom it gets any bytes.
static void complete(struct cursor *cursor, const struct gathering *gathering, int rank, struct request *request) {
  struct route_list receives = routes_of(cursor, request->record, JOIN_RECEIVES);
  unsigned flags = join_head(cursor, request->record)->flags;
  size_t each = flags & JOIN_WANTS_SIGNATURES ? 3 : 1; // fields for a route
  uint32_t *blocks = alloc_zeroed(each * receives.count, sizeof *blocks), clock = 0;
  for (size_t first = 0; first < receives.count;) {
    const struct member *peer = gathering_member(gathering, receives.items[first].peer);
    struct route_pairs pairs = {.receives = routes_with(receives, peer->rank)};
    first += pairs.receives.count;
    if (!peer->join) continue;
    pairs.sends = routes_with(routes_of(cursor, peer->join->record, JOIN_SENDS), rank);
    for (struct route_pair pair; routes_next_pair(&pairs, &pair);) {
      uint32_t field = pair.receive ? route_data(cursor, peer->join->record, pair.send) : 0;
      if (!field) continue;
      uint32_t *block = blocks + each * pair.receive->position;
      block[0] = field;
      if (each > 1) name_signature(cursor, route_signature_field(cursor, peer->join->record, pair.send), block + 1);
      clock = order_join(cursor, clock, peer->join->clock);
    }
  }
  request->blocks = intern_add_words(&cursor->model->lists, blocks, each * receives.count);
  request->clock = flags & JOIN_ORDERS_NOTHING ? 0 : clock;
  request->complete = true;
  free(blocks);
}

uint32_t collectives_clock(struct cursor *cursor, const struct gathering *gathering) {
  uint32_t clock = 0;
  array_each(member, &gathering->members) {
    assert(member->join);
    clock = order_join(cursor, clock, member->join->clock);
  }
  return clock;
}

static void trace_collective(struct cursor *cursor, int rank, const struct gathering *gathering) {
  struct event event = {EVENT_COLLECTIVE, .rank = rank};
  array_each(member, &gathering->members) array_push(&event.calls, member->join->event);
  trace_add(cursor->observer.trace, event);
}

void collectives_close(struct cursor *cursor, int rank, const struct gathering *gathering, uint32_t clock) {
  if (cursor->observer.trace) trace_collective(cursor, rank, gathering);
  array_each(member, &gathering->members) {
    assert(member->join && !member->join->disagrees);
    change(cursor, member->rank);
    if (!member->join->has_request) continue;
    struct request *request = lookup_open_request(cursor, member->rank, member->join->record);
    complete(cursor, gathering, member->rank, request);
    unsigned flags = join_head(cursor, request->record)->flags;
    if (flags & JOIN_WAITS_FOR_ALL && !(flags & JOIN_ORDERS_NOTHING)) request->clock = clock;
  }
  array_each(member, &gathering->members) {
    join_list *joins = &change(cursor, member->rank)->joins;
    deque_remove(joins, (size_t)(member->join - joins->items));
  }
  if (cursor->mismatch_pending) lookups_forget(cursor->lookups); // it may have ended before an earlier one
}

static bool waits_for_all(const struct cursor *cursor, const struct request *request) {
  return join_head(cursor, request->record)->flags & JOIN_WAITS_FOR_ALL || cursor->model->options.leeway == BLOCKED;
}

// Whether a peer from which the request gets any bytes is missing. Adds those to `ranks`, unless that is NULL.
static bool lacks_data(const struct cursor *cursor, const struct gathering *gathering, const struct request *request,
                       words *ranks) {
  struct route_list receives = routes_of(cursor, request->record, JOIN_RECEIVES);
  for (const struct route *route = receives.items; route < receives.items + receives.count; route++) {
    if (gathering_member(gathering, route->peer)->join ||
        !signature_bytes(route_signature(cursor, request->record, route)))
      continue;
    if (!ranks) return true;
    if (!ranks->count || ranks->items[ranks->count - 1] != (uint32_t)route->peer)
      array_push(ranks, (uint32_t)route->peer);
  }
  return ranks && ranks->count;
}

enum readiness collectives_readiness(struct cursor *cursor, int rank, const struct request *request) {
  if (waits_for_all(cursor, request)) return BLOCKED;
  const struct gathering *gathering = gathering_of_request(cursor, rank, request);
  if (gathering_disagrees(gathering) || lacks_data(cursor, gathering, request, NULL)) return BLOCKED;
  return cursor->model->options.leeway;
}

void collectives_detach(struct cursor *cursor, int rank, const struct request *request) {
  change(cursor, rank);
  gathering_member(gathering_of_request(cursor, rank, request), rank)->join->has_request = false;
}

void collectives_leave(struct cursor *cursor, int rank, struct request *request) {
  assert(!waits_for_all(cursor, request));
  const struct gathering *gathering = gathering_of_request(cursor, rank, request);
  change(cursor, rank);
  gathering_member(gathering, rank)->join->has_request = false;
  complete(cursor, gathering, rank, request);
}

void collectives_needed(struct cursor *cursor, int rank, const struct request *request, words *ranks) {
  const struct gathering *gathering = gathering_of_request(cursor, rank, request);
  ranks->count = 0;
  if (waits_for_all(cursor, request) || !lacks_data(cursor, gathering, request, ranks))
    gathering_add_missing(gathering, ranks);
}
