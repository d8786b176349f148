#include "model/collectives.h"

#include <assert.h>

#include "model/agreement.h"
#include "model/edges.h"
#include "model/epochs.h"
#include "model/order.h"
#include "model/regions.h"

struct collectives *collectives_new(void) {
  struct collectives *collectives = alloc_zeroed(1, sizeof *collectives);
  tuples_init(&collectives->sorted_fields, 1);
  return collectives;
}

void collectives_free(struct collectives *collectives) {
  free(collectives->members.items);
  free(collectives->places.items);
  tuples_free(&collectives->sorted_fields);
  free(collectives->sorted.items);
  free(collectives->data.items);
  free(collectives);
}

static struct entry *nth_join(const struct model *model, int rank, uint64_t context, size_t ordinal) {
  array_each(join, view(model, rank, JOINS)) {
    if (join_head(model, join)->context == context && !ordinal--) return join;
  }
  return NULL;
}

const member_list *collectives_gather(struct model *model, int rank, const struct entry *join) {
  uint64_t context = join_head(model, join)->context;
  size_t ordinal = 0;
  for (const struct entry *earlier = view(model, rank, JOINS)->items; earlier < join; earlier++)
    ordinal += join_head(model, earlier)->context == context;
  struct collectives *collectives = model->collectives;
  struct word_list ranks = record_words(model->store, join->record, JOIN_MEMBERS);
  array_extend(&collectives->places, (size_t)model->size);
  collectives->members.count = 0;
  for (uint32_t i = 0; i < ranks.count; i++) {
    int member = (int)ranks.items[i];
    array_push(&collectives->members, {member, nth_join(model, member, context, ordinal)});
    collectives->places.items[member] = i;
  }
  return &collectives->members;
}

static const struct member *member_of(const struct model *model, int rank) {
  return &model->collectives->members.items[model->collectives->places.items[rank]];
}

struct entry *collectives_join_of(struct model *model, int rank, const struct entry *request) {
  struct entry *join = view(model, rank, JOINS)->items;
  while (join->record != request->record || !(join->flags & LINKED)) join++;
  return join;
}

// Completes the member's request with the data of the peers that it needs, who have all joined.
static void complete(struct model *model, const struct member *member, struct entry *request) {
  struct edge_list receives = edges_of(model, member->join->record, JOIN_RECEIVES);
  words *data = &model->collectives->data;
  data->count = 0;
  array_extend(data, receives.count);
  uint32_t clock = 0;
  for (size_t first = 0; first < receives.count;) {
    const struct member *peer = member_of(model, receives.items[first].peer);
    struct edge_pairs pairs = {.receives = edges_with(receives, peer->rank)};
    first += pairs.receives.count;
    if (!peer->join) continue;
    pairs.sends = edges_with(edges_of(model, peer->join->record, JOIN_SENDS), member->rank);
    for (struct edge_pair pair; edges_next_pair(&pairs, &pair);) {
      uint32_t field = pair.receive ? edge_data(model, peer->join->record, pair.send) : 0;
      if (!field) continue;
      data->items[pair.receive->position] = field;
      clock = order_join(model, clock, peer->join->clock);
    }
  }
  request->result = intern_add_words(&model->lists, data->items, data->count);
  request->clock = clock;
  request->flags |= COMPLETE;
}

static void trace_collective(struct model *model, int rank, const member_list *members) {
  struct event event = {EVENT_COLLECTIVE, .rank = rank};
  array_each(member, members) array_push(&event.calls, member->join->event);
  trace_add(model->observer.trace, event);
}

static void close_if_full(struct model *model, int rank, const member_list *members) {
  uint32_t clock = 0;
  array_each(member, members) {
    if (!member->join || member->join->flags & BROKEN) return;
  }
  array_each(member, members) {
    assert(member->join);
    clock = order_join(model, clock, member->join->clock);
  }
  if (model->observer.trace) trace_collective(model, rank, members);
  array_each(member, members) {
    assert(member->join);
    const struct join_head *head = join_head(model, member->join);
    if (model->has_windows) epochs_close_fence(model, member->rank, member->join, clock);
    if (!(member->join->flags & LINKED)) continue;
    struct entry *request = edit(model, member->rank, REQUESTS)->items;
    while (request->record != member->join->record || request->flags & COMPLETE) request++;
    complete(model, member, request);
    if (head->flags & JOIN_WAITS_FOR_ALL) request->clock = clock;
  }
  array_each(member, members) {
    entries *joins = edit(model, member->rank, JOINS);
    array_remove(joins, (size_t)(member->join - joins->items));
  }
}

void collectives_post(struct model *model, int rank, struct entry request) {
  request.kind = REQUEST_JOIN;
  request.slot = join_head(model, &request)->slot;
  bool linked = request.slot != NO_SLOT;
  if (linked) array_push(edit(model, rank, REQUESTS), request);
  entries *joins = edit(model, rank, JOINS);
  array_push(joins,
             {request.record, .clock = model->rank[rank].clock, .flags = linked ? LINKED : 0, .event = request.event});
  struct entry *join = &joins->items[joins->count - 1];
  if (join_head(model, join)->flags & JOIN_FENCE) {
    model->has_windows = true;
    regions_synchronise(model, rank, join, join_head(model, join)->flags & JOIN_NO_STORE);
  }
  const member_list *members = collectives_gather(model, rank, join);
  if (!agreement_holds(model, members, member_of(model, rank))) {
    join->flags |= BROKEN;
    model->mismatch_pending = true;
  }
  array_each(member, members) {
    if (member->join) wake_to_answer(model, member->rank);
  }
  close_if_full(model, rank, members);
}

static bool waits_for_all(const struct model *model, const struct entry *request) {
  return join_head(model, request)->flags & JOIN_WAITS_FOR_ALL || model->options.leeway == BLOCKED;
}

// After collectives_gather. Returns whether there are any, and adds them to `ranks` unless that is NULL.
static bool find_needed(struct model *model, const struct entry *request, words *ranks) {
  struct edge_list receives = edges_of(model, request->record, JOIN_RECEIVES);
  for (const struct edge *edge = receives.items; edge < receives.items + receives.count; edge++) {
    if (member_of(model, edge->peer)->join || !signature_bytes(edge_signature(model, request->record, edge))) continue;
    if (!ranks) return true;
    if (!ranks->count || ranks->items[ranks->count - 1] != (uint32_t)edge->peer)
      array_push(ranks, (uint32_t)edge->peer);
  }
  return ranks && ranks->count;
}

enum readiness collectives_readiness(struct model *model, int rank, const struct entry *request) {
  if (waits_for_all(model, request)) return BLOCKED;
  const member_list *members = collectives_gather(model, rank, collectives_join_of(model, rank, request));
  array_each(member, members) {
    if (member->join && member->join->flags & BROKEN) return BLOCKED;
  }
  return find_needed(model, request, NULL) ? BLOCKED : model->options.leeway;
}

void collectives_leave(struct model *model, int rank, struct entry *request) {
  struct entry *join = collectives_join_of(model, rank, request);
  collectives_gather(model, rank, join);
  complete(model, member_of(model, rank), request);
  change(model, rank);
  join->flags &= ~LINKED;
}

void collectives_missing(struct model *model, int rank, const struct entry *request, bool needed, words *ranks) {
  const member_list *members = collectives_gather(model, rank, collectives_join_of(model, rank, request));
  ranks->count = 0;
  if (needed && !waits_for_all(model, request) && find_needed(model, request, ranks)) return;
  array_each(member, members) {
    if (!member->join) array_push(ranks, (uint32_t)member->rank);
  }
}

static struct entry *first_broken(const struct model *model, int *rank) {
  for (*rank = 0; *rank < model->size; ++*rank) {
    array_each(join, view(model, *rank, JOINS)) {
      if (join->flags & BROKEN) return join;
    }
  }
  return NULL;
}

bool collectives_mismatch_awaits_members(struct model *model) {
  int rank;
  const struct entry *join = first_broken(model, &rank);
  if (!join) return false;
  const member_list *members = collectives_gather(model, rank, join);
  array_each(member, members) {
    if (!member->join) return true;
  }
  return false;
}

void collectives_report_mismatches(struct model *model) {
  model->mismatch_pending = false;
  int rank;
  for (const struct entry *join; goes_on(model) && (join = first_broken(model, &rank));) {
    const member_list *members = collectives_gather(model, rank, join);
    agreement_report(model, members);
    if (model->halted) return;
    array_each(member, members) {
      change(model, member->rank);
      if (member->join) member->join->flags &= ~BROKEN;
    }
    close_if_full(model, rank, members);
    wake_all(model);
  }
}
