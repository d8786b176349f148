#include "model/collectives/routes.h"

struct routes {
  struct tuples fields;
  words sorted; // by the same ids: lists of struct route
};

struct routes *routes_new(void) {
  struct routes *routes = alloc_zeroed(1, sizeof *routes);
  tuples_init(&routes->fields, 1);
  return routes;
}

void routes_free(struct routes *routes) {
  tuples_free(&routes->fields);
  free(routes->sorted.items);
  free(routes);
}

static int compare_routes(const void *left_route, const void *right_route) {
  const struct route *left = left_route, *right = right_route;
  if (left->peer != right->peer) return left->peer < right->peer ? -1 : 1;
  if (left->tag != right->tag) return left->tag < right->tag ? -1 : 1;
  return left->position < right->position ? -1 : 1;
}

static uint32_t sort_field(const struct cursor *cursor, uint32_t field) {
  struct bytes bytes = store_field(cursor->store, field);
  const struct join_route *given = bytes.bytes;
  size_t count = bytes.size / sizeof *given;
  struct route *routes = alloc_zeroed(count, sizeof *routes);
  for (uint32_t i = 0; i < count; i++) {
    assert(given[i].peer >= 0 && given[i].peer < cursor->size);
    routes[i] = (struct route){given[i].peer, given[i].tag, i, given[i].block};
  }
  qsort(routes, count, sizeof *routes, compare_routes);
  uint32_t list = intern_add(&cursor->model->lists, routes, count * sizeof *routes);
  free(routes);
  return list;
}

struct route_list routes_of(const struct cursor *cursor, uint32_t record, enum join_field which) {
  struct routes *routes = cursor->model->routes;
  uint32_t field = record_field(cursor->store, record, which), id = tuples_add(&routes->fields, &field);
  if (id == routes->sorted.count) array_push(&routes->sorted, sort_field(cursor, field));
  struct bytes sorted = intern_get(&cursor->model->lists, routes->sorted.items[id]);
  return (struct route_list){sorted.bytes, sorted.size / sizeof(struct route)};
}

struct route_list routes_with(struct route_list routes, int peer) {
  size_t first = array_first_from(&routes, peer, peer), end = first;
  while (end < routes.count && routes.items[end].peer == peer) end++;
  return (struct route_list){routes.items + first, end - first};
}

static const struct route *take_first(struct route_list *routes) {
  routes->count--;
  return routes->items++;
}

bool routes_next_pair(struct route_pairs *pairs, struct route_pair *pair) {
  struct route_list *sends = &pairs->sends, *receives = &pairs->receives;
  bool send = sends->count && (!receives->count || sends->items->tag <= receives->items->tag);
  bool receive = receives->count && (!sends->count || receives->items->tag <= sends->items->tag);
  *pair = (struct route_pair){send ? take_first(sends) : NULL, receive ? take_first(receives) : NULL};
  return send || receive;
}
