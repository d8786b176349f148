#include "support/index.h"

#include <stdlib.h>

#include "support/alloc.h"

enum { FIRST_SLOTS = 64 };

static struct index with_slots(size_t count) {
  return (struct index){alloc_zeroed(count, sizeof(struct index_slot)), count - 1};
}

void index_init(struct index *index) {
  *index = with_slots(FIRST_SLOTS);
}

void index_free(struct index *index) {
  free(index->slots);
}

void index_add(struct index *index, struct index_slot *slot, uint32_t hash, size_t id) {
  *slot = (struct index_slot){hash, (uint32_t)id + 1};
  if (id < index->mask / 4 * 3) return;
  struct index larger = with_slots(2 * (index->mask + 1));
  for (size_t i = 0; i <= index->mask; i++) {
    if (!index->slots[i].taken) continue;
    struct index_slot *place = index_first(&larger, index->slots[i].hash);
    while (place->taken) place = index_next(&larger, place);
    *place = index->slots[i];
  }
  index_free(index);
  *index = larger;
}
