#include "model/collectives/gathering.h"

struct gathering *gathering_new(void) {
  return alloc_zeroed(1, sizeof(struct gathering));
}

void gathering_free(struct gathering *gathering) {
  free(gathering->members.items);
  free(gathering->places.items);
  free(gathering);
}

static struct join *nth_join(const struct cursor *cursor, int rank, uint64_t context, size_t ordinal) {
  array_each(join, &view(cursor, rank)->joins) {
    if (join_head(cursor, join->record)->context == context && !ordinal--) return join;
  }
  return NULL;
}

const struct gathering *gathering_of(struct cursor *cursor, int rank, const struct join *join) {
  uint64_t context = join_head(cursor, join->record)->context;
  size_t ordinal = 0;
  for (const struct join *earlier = view(cursor, rank)->joins.items; earlier < join; earlier++)
    ordinal += join_head(cursor, earlier->record)->context == context;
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
  array_each(join, &view(cursor, rank)->joins) {
    if (join->record == request->record && join->has_request) return gathering_of(cursor, rank, join);
  }
  UNREACHABLE();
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
