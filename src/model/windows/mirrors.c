#include "model/windows/mirrors.h"

#include "model/order/open_uses.h"
#include "model/order/order.h"
#include "model/windows/heads.h"
#include "model/windows/regions.h"

// 0 unless the region is a mirror.
static uint32_t piece_of(const struct cursor *cursor, const struct region *region) {
  return record_field(cursor->store, region->record, EXPOSE_PIECE);
}

static const struct region *twin_of(const struct cursor *cursor, const struct region *mirror, int rank) {
  array_each(region, &view(cursor, rank)->regions) {
    if (piece_of(cursor, region) == piece_of(cursor, mirror) &&
        window_of(cursor, region->record) == window_of(cursor, mirror->record))
      return region;
  }
  return NULL;
}

// Adds what lies within the bounds, as if those began at `start`.
static void add_moved(struct reflection *reflection, struct range bounds, uint64_t start, struct range_list ranges,
                      struct bytes data) {
  for (size_t i = 0, done = 0; i < ranges.count; done += ranges.items[i++].size) {
    struct range common = range_intersection(ranges.items[i], bounds);
    if (!common.size) continue;
    array_push(&reflection->ranges, {start + (common.address - bounds.address), common.size});
    size_t from = done + (common.address - ranges.items[i].address);
    if (from >= data.size) continue;
    size_t size = common.size < data.size - from ? common.size : data.size - from;
    array_reserve(&reflection->data, reflection->data.count + size);
    memcpy(reflection->data.items + reflection->data.count, (const char *)data.bytes + from, size);
    reflection->data.count += size;
  }
}

reflections mirrors_reflect(const struct cursor *cursor, int rank, struct range_list ranges, struct bytes data) {
  reflections list = {0};
  if (!(cursor->features & HAS_MIRRORS) || !mirrors_hold(cursor, rank, ranges)) return list;
  for (int other = 0; other < cursor->size; other++) {
    struct reflection reflection = {.rank = other};
    array_each(mirror, &view(cursor, rank)->regions) {
      const struct region *twin = other != rank && piece_of(cursor, mirror) ? twin_of(cursor, mirror, other) : NULL;
      if (twin)
        add_moved(&reflection, regions_range(cursor, mirror->record), regions_range(cursor, twin->record).address,
                  ranges, data);
    }
    if (reflection.ranges.count) array_push(&list, reflection);
  }
  return list;
}

void mirrors_free(reflections *list) {
  array_each(reflection, list) {
    free(reflection->ranges.items);
    free(reflection->data.items);
  }
  free(list->items);
}

uint32_t mirrors_use(struct cursor *cursor, const struct use *use, const struct reflection *reflection) {
  struct use reflected = *use;
  reflected.object = (uint32_t)reflection->rank;
  return uses_intern(cursor, reflected, reflection_ranges(reflection));
}

static struct open_use observation(struct cursor *cursor, uint32_t write, uint32_t reader) {
  return (struct open_use){write, .observer = open_uses_observer(cursor, write, reader), .until = UNTIL_OBSERVED};
}

static reflections reflect_use(const struct cursor *cursor, uint32_t id) {
  return mirrors_reflect(cursor, (int)use_of(cursor, id)->object, use_ranges(cursor, use_of(cursor, id)),
                         (struct bytes){0});
}

observations mirrors_observations(struct cursor *cursor, uint32_t write, uint32_t reader) {
  observations all = {0};
  array_push(&all, observation(cursor, write, reader));
  reflections written = reflect_use(cursor, write), read = reflect_use(cursor, reader);
  array_each(theirs, &written) {
    array_each(ours, &read) {
      if (ours->rank == theirs->rank)
        array_push(&all, observation(cursor, mirrors_use(cursor, use_of(cursor, write), theirs),
                                     mirrors_use(cursor, use_of(cursor, reader), ours)));
    }
  }
  mirrors_free(&written);
  mirrors_free(&read);
  return all;
}

void mirrors_observe(struct cursor *cursor, int rank, uint32_t write, uint32_t reader) {
  observations all = mirrors_observations(cursor, write, reader);
  array_each(each, &all) open_uses_close(cursor, rank, each);
  free(all.items);
}

bool mirrors_hold(const struct cursor *cursor, int rank, struct range_list ranges) {
  array_each(region, &view(cursor, rank)->regions) {
    for (size_t i = 0; piece_of(cursor, region) && i < ranges.count; i++)
      if (range_intersection(ranges.items[i], regions_range(cursor, region->record)).size) return true;
  }
  return false;
}

bool mirrors_are_in(const struct cursor *cursor, int rank, uint64_t window) {
  if (!(cursor->features & HAS_MIRRORS)) return false;
  array_each(region, &view(cursor, rank)->regions) {
    if (piece_of(cursor, region) && window_of(cursor, region->record) == window) return true;
  }
  return false;
}

static uint32_t name_of(const struct cursor *cursor, const struct region *mirror) {
  struct shared_piece piece = {window_of(cursor, mirror->record), piece_of(cursor, mirror)};
  return intern_add(&cursor->model->lists, &piece, sizeof piece);
}

bool mirrors_name_place(const struct cursor *cursor, int rank, uint64_t address, uint32_t place[SHARED_PLACE_WORDS]) {
  array_each(mirror, &view(cursor, rank)->regions) {
    struct range range = regions_range(cursor, mirror->record);
    uint64_t offset = address - range.address;
    if (!piece_of(cursor, mirror) || offset >= range.size) continue;
    place[0] = name_of(cursor, mirror);
    memcpy(place + 1, &offset, sizeof offset);
    return true;
  }
  return false;
}

bool mirrors_may_have_raced(const struct cursor *cursor, int rank) {
  if (!(cursor->features & HAS_MIRRORS)) return false;
  array_each(fact, &view(cursor, rank)->facts) {
    const struct use *use = fact->kind == FACT_USE ? use_of(cursor, fact->use) : NULL;
    if (use && use->space == SPACE_MEMORY && use->role == ROLE_INSTRUCTION && use->mode == USE_READ &&
        mirrors_hold(cursor, rank, use_ranges(cursor, use)))
      return true;
  }
  return false;
}

// 0 if the use has no bytes there.
static uint32_t shared_use(struct cursor *cursor, const struct use *use, const struct region *mirror) {
  struct reflection offsets = {0};
  add_moved(&offsets, regions_range(cursor, mirror->record), 0, use_ranges(cursor, use), (struct bytes){0});
  struct use shared = *use;
  shared.space = SPACE_SHARED;
  shared.object = name_of(cursor, mirror);
  uint32_t id = offsets.ranges.count ? uses_intern(cursor, shared, reflection_ranges(&offsets)) : 0;
  free(offsets.ranges.items);
  return id;
}

uint32_t mirrors_note_access(struct cursor *cursor, const struct use *use) {
  uint32_t unsynced = 0;
  array_each(mirror, &view(cursor, use->origin)->regions) {
    uint32_t shared = piece_of(cursor, mirror) ? shared_use(cursor, use, mirror) : 0;
    if (!shared) continue;
    conflict_list conflicts = conflicts_find(cursor, (struct traced_use){.use = shared}, mirror->clock);
    array_each(conflict, &conflicts) {
      if (use_of(cursor, conflict->earlier.use)->origin != use->origin) unsynced = conflict->earlier.use;
    }
    free(conflicts.items);
    if (use->mode == USE_WRITE)
      open_uses_add(cursor, use->origin, (struct open_use){shared, .peer = use->origin, UNTIL_WINDOW_SYNC});
  }
  return unsynced;
}

void mirrors_sync(struct cursor *cursor, int rank) {
  if (!(cursor->features & HAS_MIRRORS)) return;
  open_uses_close_if(cursor, rank, open, open->until == UNTIL_WINDOW_SYNC);
  array_each(region, &change(cursor, rank)->regions) {
    if (piece_of(cursor, region)) region->clock = view(cursor, rank)->clock;
  }
}
