// Saves, hashes and restores all the memory of the rank: the guest's, its shadow, and what the tool keeps for it.
//
// A snapshot holds the pages that differ from those at boot. Whoever writes to such memory, the guest or the tool,
// first marks it as dirty.
#ifndef AISLINN_TOOL_SNAPSHOTS_H
#define AISLINN_TOOL_SNAPSHOTS_H

#include "protocol/records.h"
#include "snapshot/fences.h"
#include "snapshot/pages.h"

extern bool booted; // snapshots_boot has been called

// 1 for each page that was marked in this step.
extern uint8_t snapshots_dirty[ZONES_END >> PAGE_BITS];

// The same, but always 0 for private memory, so that each store to it which consults this table takes the slow way.
extern uint8_t snapshots_dirty_and_public[ZONES_END >> PAGE_BITS];

void snapshots_make_private(Addr start, Addr end);
bool snapshots_has_private(Addr start, size_t size);

static inline bool snapshots_is_private(Addr address) {
  return snapshots_has_private(address, 1);
}

void snapshots_init(void);

// Forgets the marks from the boot: the present memory is the one that snapshots are compared with.
void snapshots_boot(void);

void snapshots_mark_page(Addr address);

// Has the self-check cover a range, even if nobody marks it.
void snapshots_watch(Addr start, size_t size);

static inline void *snapshots_edit(const void *start, size_t size) {
  for (Addr address = (Addr)start; address < (Addr)start + size; address = (address | (PAGE_BYTES - 1)) + 1)
    if (!snapshots_dirty[address >> PAGE_BITS]) snapshots_mark_page(address);
  return (void *)start;
}

#define EDIT(place) (*(__typeof__(&(place)))snapshots_edit(&(place), sizeof(place)))

// As bytes_find_bits, but it skips pages that are known to hold zeros.
size_t snapshots_find_bits(Addr start, uint8_t bits, size_t size);

// Leaves the pages alone that hold these bytes already, so that large ranges of zeros stay unused.
void snapshots_fill(Addr start, uint8_t byte, size_t size);
void snapshots_copy(Addr to, Addr from, size_t size);

// The identity only says which seat suits the snapshot. All shadow that has changed must lie inside the fences.
uint32_t snapshots_take(struct start_reply identity, struct fences fences, hash128 *hash);
void snapshots_restore(uint32_t snapshot);
void snapshots_release(uint32_t snapshot);

// Visits the pages that were marked in this step, or differed from those at boot before it.
void snapshots_each_changed(void (*visit)(Addr page));

// Visits the stretches outside the shadow in which the snapshot that was last restored differs from another.
typedef void stretch_visitor(Addr start, size_t size);
void snapshots_each_difference(uint32_t other, stretch_visitor *visit);

size_t snapshots_memory(void);

#endif
