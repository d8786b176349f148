// The routes of a join, each of which carries a block of data to or from a peer. They are sorted, so that those between
// two ranks are found and paired quickly.
#ifndef AISLINN_MODEL_COLLECTIVES_ROUTES_H
#define AISLINN_MODEL_COLLECTIVES_ROUTES_H

#include "model/state/state.h"
#include "protocol/signature.h"

struct route {
  int32_t peer;
  uint32_t tag;
  uint32_t position; // in the record's field
  uint32_t block;
};

struct route_list {
  const struct route *items;
  size_t count;
};

// Remembers the sorted form of each field.
struct routes *routes_new(void);
void routes_free(struct routes *routes);

// JOIN_SENDS or JOIN_RECEIVES, by peer, tag and position.
struct route_list routes_of(const struct cursor *cursor, uint32_t record, enum join_field field);
struct route_list routes_with(struct route_list routes, int peer);

// The routes from one rank to another, on both ends.
struct route_pairs {
  struct route_list sends, receives;
};

struct route_pair {
  const struct route *send, *receive; // one may be NULL
};

// Takes the next pair off the lists.
bool routes_next_pair(struct route_pairs *pairs, struct route_pair *pair);

// A NULL route has no signature and no data.
static inline uint32_t route_signature_field(const struct cursor *cursor, uint32_t record, const struct route *route) {
  return route ? record_field(cursor->store, record, JOIN_BLOCKS + 2 * (size_t)route->block) : 0;
}

static inline uint32_t route_data(const struct cursor *cursor, uint32_t record, const struct route *route) {
  return route ? record_field(cursor->store, record, JOIN_BLOCKS + 2 * (size_t)route->block + 1) : 0;
}

static inline struct signature route_signature(const struct cursor *cursor, uint32_t record,
                                               const struct route *route) {
  struct bytes field = store_field(cursor->store, route_signature_field(cursor, record, route));
  return (struct signature){field.bytes, field.size};
}

#endif
