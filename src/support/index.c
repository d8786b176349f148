#include "support/index.h"

#include <stdlib.h>

#include "support/alloc.h"
#include "support/invariant.h"

// The indexes are most of a long run's memory, so a large one grows by less than double.
enum { FIRST_SLOTS = 64, MANY_SLOTS = 1 << 20, PORTION = 1 << 19 };

static struct index with_slots(size_t count) {
  return (struct index){alloc_zeroed(count, sizeof(struct index_slot)), count};
}

void index_init(struct index *index) {
  *index = with_slots(FIRST_SLOTS);
}

void index_free(struct index *index) {
  free(index->slots);
}

void index_add(struct index *index, struct index_slot *slot, uint32_t hash, size_t id) {
  assert(!slot->taken);
  if (id >= ID_LIMIT) {
    fputs("aislinn-explore: a table has reached its limit of 2^30 entries\n", stderr);
    abort();
  }
  *slot = (struct index_slot){hash, (uint32_t)id + 1};
  if (id < index->size / 4 * 3) return;
  struct index larger = with_slots(index->size + index->size / (index->size < MANY_SLOTS ? 1 : 3));
  for (size_t i = 0; i < index->size; i++) {
    // Both are in the order of the hashes, so the old one can go as the new one fills.
    if (i && i % PORTION == 0) alloc_discard(&index->slots[i - PORTION], PORTION * sizeof *slot);
    if (!index->slots[i].taken) continue;
    struct index_slot *place = index_first(&larger, index->slots[i].hash);
    while (place->taken) place = index_next(&larger, place);
    *place = index->slots[i];
  }
  index_free(index);
  *index = larger;
}
