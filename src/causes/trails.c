#include "causes/trails.h"

static bool belongs(const struct store *store, const struct entry *entry) {
  uint32_t receive = entry->records[ROLE_RECEIVE];
  if (receive && record_kind(store, receive) == RECORD_PROBE)
    return !((const struct probe_head *)record_head(store, receive))->poll;
  return !entry->site || receive || entry->records[ROLE_SEND] || entry->records[ROLE_JOIN];
}

static uint32_t add_point(struct trails *trails, const struct entry *call) {
  uint32_t point = tuples_add(&trails->point_keys, (uint32_t[]){call->place, call->ordinal});
  if (point == trails->points.count) array_push(&trails->points, {call, .widest = {NO_TUPLE, NO_TUPLE}});
  trails->points.items[point].last = call;
  return point;
}

static void add_way(struct trails *trails, uint32_t point, struct stretch rest) {
  uint32_t index = tuples_add(&trails->way_keys, (uint32_t[]){point, rest.calls[0]->place});
  if (index == trails->ways.count) array_push(&trails->ways, {.point = point});
  struct way *way = &trails->ways.items[index];
  way->ranks++;
  if (rest.count > way->longest.count) way->longest = rest;
}

static uint32_t width_of(const struct trails *trails, uint32_t way) {
  return way == NO_TUPLE ? 0 : trails->ways.items[way].ranks;
}

static void rank_way(struct trails *trails, uint32_t way) {
  uint32_t *widest = trails->points.items[trails->ways.items[way].point].widest;
  if (width_of(trails, way) > width_of(trails, widest[1])) widest[1] = way;
  if (width_of(trails, way) <= width_of(trails, widest[0])) return;
  widest[1] = widest[0];
  widest[0] = way;
}

void trails_lay(struct trails *trails, const struct scene *scene) {
  *trails = (struct trails){scene->size, .of = alloc_zeroed((size_t)scene->size, sizeof *trails->of)};
  tuples_init(&trails->point_keys, 2);
  tuples_init(&trails->way_keys, 2);
  for (int rank = 0; rank < scene->size; rank++) array_push(&trails->of[rank], &trails->start);
  array_each(entry, &scene->chronicle.entries) {
    if (belongs(scene->store, entry)) array_push(&trails->of[entry->rank], entry);
  }
  for (int rank = 0; rank < scene->size; rank++) {
    for (size_t i = 0; i < trails->of[rank].count; i++) {
      uint32_t point = add_point(trails, trails->of[rank].items[i]);
      if (i + 1 < trails->of[rank].count) add_way(trails, point, trails_from(trails, rank, i + 1));
    }
  }
  for (uint32_t way = 0; way < trails->ways.count; way++) rank_way(trails, way);
}

void trails_free(struct trails *trails) {
  for (int rank = 0; rank < trails->size; rank++) free(trails->of[rank].items);
  free(trails->of);
  free(trails->points.items);
  free(trails->ways.items);
  tuples_free(&trails->point_keys);
  tuples_free(&trails->way_keys);
}

const struct point *trails_point(const struct trails *trails, const struct entry *call) {
  uint32_t point = tuples_find(&trails->point_keys, (uint32_t[]){call->place, call->ordinal});
  assert(point != NO_TUPLE);
  return &trails->points.items[point];
}

const struct way *trails_way(const struct trails *trails, const struct entry *before, const struct entry *call) {
  uint32_t point = (uint32_t)(trails_point(trails, before) - trails->points.items);
  uint32_t way = tuples_find(&trails->way_keys, (uint32_t[]){point, call->place});
  assert(way != NO_TUPLE);
  return &trails->ways.items[way];
}

const struct way *trails_other_way(const struct trails *trails, const struct way *way) {
  const uint32_t *widest = trails->points.items[way->point].widest;
  uint32_t other = widest[way == &trails->ways.items[widest[0]]];
  return other == NO_TUPLE ? NULL : &trails->ways.items[other];
}
