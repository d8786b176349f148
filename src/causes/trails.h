// What each rank has sent, received and joined, call by call, and where the ranks' ways fork. Waits and polls are left
// out, since their number depends on the schedule.
//
// A point is a call as ranks share it, such as "the 251st from this place". A way is what some of them did next.
#ifndef AISLINN_CAUSES_TRAILS_H
#define AISLINN_CAUSES_TRAILS_H

#include "causes/scene.h"

// Calls of one rank in a row.
struct stretch {
  const struct entry *const *calls;
  size_t count;
};

struct way {
  uint32_t point, ranks;
  struct stretch longest; // of those ranks' trails from there on
};

struct point {
  const struct entry *first, *last; // the call, on the lowest and the highest rank that has made it
  uint32_t widest[2];               // ways, or NO_TUPLE
};

// Each trail begins with a start that is no call. It must stay where it was laid.
struct trails {
  int size;
  struct entry start;
  ARRAY(const struct entry *) * of; // by rank
  struct tuples point_keys, way_keys;
  ARRAY(struct point) points;
  ARRAY(struct way) ways;
};

void trails_lay(struct trails *trails, const struct scene *scene);
void trails_free(struct trails *trails);

static inline struct stretch trails_from(const struct trails *trails, int rank, size_t index) {
  assert(index <= trails->of[rank].count);
  return (struct stretch){trails->of[rank].items + index, trails->of[rank].count - index};
}

// For calls of the trails.
const struct point *trails_point(const struct trails *trails, const struct entry *call);
const struct way *trails_way(const struct trails *trails, const struct entry *before, const struct entry *call);

// The widest other way from the same point, or NULL.
const struct way *trails_other_way(const struct trails *trails, const struct way *way);

#endif
