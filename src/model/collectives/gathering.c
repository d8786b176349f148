#include "model/collectives/gathering.h"

#include "model/state/lookup.h"

struct gathering *gathering_new(void) {
  return alloc_zeroed(1, sizeof(struct gathering));
}

void gathering_free(struct gathering *gathering) {
  free(gathering->members.items);
  free(gathering->places.items);
  free(gathering);
}

static bool context_of_join(const struct cursor *cursor, const void *join, struct lookup_key *key) {
  uint64_t context = join_head(cursor, ((const struct join *)join)->record)->context;
  *key = (struct lookup_key){{(uint32_t)context, (uint32_t)(context >> 32)}};
  return true;
}

static bool record_of_join(const struct cursor *cursor, const void *entry, struct lookup_key *key) {
  const struct join *join = entry;
  (void)cursor;
  *key = (struct lookup_key){{join->record}};
  return join->has_request;
}

static struct lookup by_context(const struct cursor *cursor, int rank) {
  return LOOKUP(JOINS_BY_CONTEXT, rank, &view(cursor, rank)->joins, context_of_join);
}

static struct join *nth_join(const struct cursor *cursor, int rank, struct lookup_key context, size_t ordinal) {
  size_t index = lookup_nth(cursor, by_context(cursor, rank), context, ordinal);
  return index == NONE ? NULL : &view(cursor, rank)->joins.items[index];
}

// Among the rank's joins with its context, whose key it sets.
static size_t ordinal_of(const struct cursor *cursor, int rank, const struct join *join, struct lookup_key *context) {
  context_of_join(cursor, join, context);
  return lookup_ordinal(cursor, by_context(cursor, rank), *context, (size_t)(join - view(cursor, rank)->joins.items));
}

const struct join *gathering_partner(const struct cursor *cursor, int rank, const struct join *join, int member) {
  struct lookup_key context;
  size_t ordinal = ordinal_of(cursor, rank, join, &context);
  return nth_join(cursor, member, context, ordinal);
}

const struct gathering *gathering_of(struct cursor *cursor, int rank, const struct join *join) {
  struct lookup_key context;
  size_t ordinal = ordinal_of(cursor, rank, join, &context);
  struct gathering *gathering = cursor->gathering;
  struct word_list ranks = record_words(cursor->store, join->record, JOIN_MEMBERS);
  array_extend(&gathering->places, (size_t)cursor->size);
  gathering->members.count = 0;
  for (uint32_t i = 0; i < ranks.count; i++) {
    assert(ranks.items[i] < (uint32_t)cursor->size);
    int member = (int)ranks.items[i];
    array_push(&gathering->members, {member, nth_join(cursor, member, context, ordinal)});
    gathering->places.items[member] = i;
  }
  assert(gathering_member(gathering, rank)->join == join);
  return gathering;
}

const struct gathering *gathering_of_request(struct cursor *cursor, int rank, const struct request *request) {
  assert(request->kind == REQUEST_JOIN && !request->complete);
  const join_list *joins = &view(cursor, rank)->joins;
  size_t index = lookup_first(cursor, LOOKUP(JOINS_BY_RECORD, rank, joins, record_of_join),
                              (struct lookup_key){{request->record}}, 0);
  assert(index != NONE);
  return gathering_of(cursor, rank, &joins->items[index]);
}

void gathering_add_missing(const struct gathering *gathering, words *ranks) {
  array_each(member, &gathering->members) {
    if (!member->join) array_push(ranks, (uint32_t)member->rank);
  }
}

bool gathering_disagrees(const struct gathering *gathering) {
  array_each(member, &gathering->members) {
    if (member->join && member->join->disagrees) return true;
  }
  return false;
}

bool gathering_is_full(const struct gathering *gathering) {
  array_each(member, &gathering->members) {
    if (!member->join) return false;
  }
  return true;
}
