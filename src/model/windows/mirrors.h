// Memory that ranks share. Each has a mirror of it among its regions, and a write to one is a write to all: it races
// with what the others do to theirs, and reaches their real memory as any remote write does.
//
// Order alone doesn't make a store visible: its rank has to sync before, and the other after. So a store is also a use
// in SPACE_SHARED, which is open until its rank syncs, and is compared with what the other knew at its last sync.
#ifndef AISLINN_MODEL_WINDOWS_MIRRORS_H
#define AISLINN_MODEL_WINDOWS_MIRRORS_H

#include "model/order/conflicts.h"

// The same bytes in another rank's mirrors.
struct reflection {
  int rank;
  ARRAY(struct range) ranges;
  ARRAY(char) data;
};

typedef ARRAY(struct reflection) reflections;

// One for each other rank that shares some of the ranges, with as much of the data as falls into those.
reflections mirrors_reflect(const struct cursor *cursor, int rank, struct range_list ranges, struct bytes data);
void mirrors_free(reflections *list);

static inline struct range_list reflection_ranges(const struct reflection *reflection) {
  return (struct range_list){reflection->ranges.items, reflection->ranges.count};
}

static inline struct bytes reflection_data(const struct reflection *reflection) {
  return (struct bytes){reflection->data.items, reflection->data.count};
}

// The use, as one of the reflection.
uint32_t mirrors_use(struct cursor *cursor, const struct use *use, const struct reflection *reflection);

// Who has read what a write wrote in one mirror has seen it in all. Lists that in each, as an open use that is to be
// given its access and peer, and to be closed. The caller frees the items.
typedef ARRAY(struct open_use) observations;
observations mirrors_observations(struct cursor *cursor, uint32_t write, uint32_t reader);
void mirrors_observe(struct cursor *cursor, int rank, uint32_t write, uint32_t reader); // at once

// Whether the rank has some of the ranges in a mirror, or a mirror in the window.
bool mirrors_hold(const struct cursor *cursor, int rank, struct range_list ranges);
bool mirrors_are_in(const struct cursor *cursor, int rank, uint64_t window);

// Names a byte alike for all ranks that share it. False if it is in no mirror.
enum { SHARED_PLACE_WORDS = 3 };
bool mirrors_name_place(const struct cursor *cursor, int rank, uint64_t address, uint32_t place[SHARED_PLACE_WORDS]);

// Whether the rank has made a plain load from a mirror that another rank, which may yet store, doesn't know of.
bool mirrors_may_have_raced(const struct cursor *cursor, int rank);

// For a plain load or store of the use's origin: returns a store of another rank that is ordered before it, but that
// the two haven't synced; or 0.
uint32_t mirrors_note_access(struct cursor *cursor, const struct use *use);

// The rank's stores so far are visible to who learns of this, and it sees those of which it has learnt so.
void mirrors_sync(struct cursor *cursor, int rank);

#endif
