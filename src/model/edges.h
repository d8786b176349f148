// The edges of a join, sorted so that those between two ranks are found and paired quickly.
#ifndef AISLINN_MODEL_EDGES_H
#define AISLINN_MODEL_EDGES_H

#include "model/state.h"
#include "protocol/signature.h"

struct edge {
  int32_t peer;
  uint32_t tag;
  uint32_t position; // in the record's field
  uint32_t part;
};

struct edge_list {
  const struct edge *items;
  size_t count;
};

// JOIN_SENDS or JOIN_RECEIVES, by peer, tag and position.
struct edge_list edges_of(struct model *model, uint32_t record, enum join_field field);
struct edge_list edges_with(struct edge_list edges, int peer);

// The edges from one rank to another, on both ends.
struct edge_pairs {
  struct edge_list sends, receives;
};

struct edge_pair {
  const struct edge *send, *receive; // one may be NULL
};

// Takes the next pair off the lists.
bool edges_next_pair(struct edge_pairs *pairs, struct edge_pair *pair);

// A NULL edge has no signature and no data.
static inline uint32_t edge_signature_field(const struct model *model, uint32_t record, const struct edge *edge) {
  return edge ? record_field(model->store, record, JOIN_PARTS + 2 * (size_t)edge->part) : 0;
}

static inline uint32_t edge_data(const struct model *model, uint32_t record, const struct edge *edge) {
  return edge ? record_field(model->store, record, JOIN_PARTS + 2 * (size_t)edge->part + 1) : 0;
}

static inline struct signature edge_signature(const struct model *model, uint32_t record, const struct edge *edge) {
  struct bytes field = store_field(model->store, edge_signature_field(model, record, edge));
  return (struct signature){field.bytes, field.size};
}

#endif
