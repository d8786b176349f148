#include "model/edges.h"

#include "model/collectives.h"

static int compare_edges(const void *left_edge, const void *right_edge) {
  const struct edge *left = left_edge, *right = right_edge;
  if (left->peer != right->peer) return left->peer < right->peer ? -1 : 1;
  if (left->tag != right->tag) return left->tag < right->tag ? -1 : 1;
  return left->position < right->position ? -1 : 1;
}

static uint32_t sort_field(struct model *model, uint32_t field) {
  struct bytes bytes = store_field(model->store, field);
  const struct join_edge *given = bytes.bytes;
  size_t count = bytes.size / sizeof *given;
  struct edge *edges = alloc_zeroed(count, sizeof *edges);
  for (uint32_t i = 0; i < count; i++) edges[i] = (struct edge){given[i].peer, given[i].tag, i, given[i].part};
  qsort(edges, count, sizeof *edges, compare_edges);
  uint32_t list = intern_add(&model->lists, edges, count * sizeof *edges);
  free(edges);
  return list;
}

struct edge_list edges_of(struct model *model, uint32_t record, enum join_field which) {
  struct collectives *collectives = model->collectives;
  uint32_t field = record_field(model->store, record, which), id = tuples_add(&collectives->sorted_fields, &field);
  if (id == collectives->sorted.count) array_push(&collectives->sorted, sort_field(model, field));
  struct bytes sorted = intern_get(&model->lists, collectives->sorted.items[id]);
  return (struct edge_list){sorted.bytes, sorted.size / sizeof(struct edge)};
}

struct edge_list edges_with(struct edge_list edges, int peer) {
  size_t low = 0, high = edges.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (edges.items[middle].peer < peer)
      low = middle + 1;
    else
      high = middle;
  }
  while (high < edges.count && edges.items[high].peer == peer) high++;
  return (struct edge_list){edges.items + low, high - low};
}

static const struct edge *take_first(struct edge_list *edges) {
  edges->count--;
  return edges->items++;
}

bool edges_next_pair(struct edge_pairs *pairs, struct edge_pair *pair) {
  struct edge_list *sends = &pairs->sends, *receives = &pairs->receives;
  bool send = sends->count && (!receives->count || sends->items->tag <= receives->items->tag);
  bool receive = receives->count && (!sends->count || receives->items->tag <= sends->items->tag);
  *pair = (struct edge_pair){send ? take_first(sends) : NULL, receive ? take_first(receives) : NULL};
  return send || receive;
}
