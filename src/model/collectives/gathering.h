// Who has joined a collective. The n-th join of each member with one context forms one collective, which stays among
// the members' joins until all have joined.
#ifndef AISLINN_MODEL_COLLECTIVES_GATHERING_H
#define AISLINN_MODEL_COLLECTIVES_GATHERING_H

#include "model/state/state.h"

struct member {
  int rank;
  struct join *join; // NULL if it hasn't joined
};

// Valid until the next is gathered, or a rank joins.
struct gathering {
  ARRAY(struct member) members;
  words places; // by rank: its index among them
};

struct gathering *gathering_new(void);
void gathering_free(struct gathering *gathering);

static inline const struct join_head *join_head(const struct cursor *cursor, uint32_t record) {
  return record_head(cursor->store, record);
}

// The collective that this join of the rank is part of.
const struct gathering *gathering_of(struct cursor *cursor, int rank, const struct join *join);

// The same for an incomplete request.
const struct gathering *gathering_of_request(struct cursor *cursor, int rank, const struct request *request);

// One member's join in that collective, or NULL.
const struct join *gathering_partner(const struct cursor *cursor, int rank, const struct join *join, int member);

static inline const struct member *gathering_member(const struct gathering *gathering, int rank) {
  size_t place = gathering->places.items[rank];
  assert(place < gathering->members.count && gathering->members.items[place].rank == rank);
  return &gathering->members.items[place];
}

// Adds the members that haven't joined.
void gathering_add_missing(const struct gathering *gathering, words *ranks);

// Whether a member disagrees with another, and that is yet to be reported.
bool gathering_disagrees(const struct gathering *gathering);

bool gathering_is_full(const struct gathering *gathering);

#endif
