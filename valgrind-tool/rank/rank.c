#include "rank/rank.h"

#include <sys/mman.h>

#include "amd64/sse.h"
#include "base/core.h"
#include "rank/shadow.h"
#include "snapshot/snapshots.h"

enum { WATCHED_BYTES = 256 << 10, MOST_SEGMENTS = 1024 };

_Static_assert(sizeof(struct rank) <= PAGE_BYTES, "each step saves it");

struct guest_places guest;

static struct offer offered; // no part of the state

static void take_world(struct start_reply identity, struct rules rules) {
  rank->known = (struct world){.identity = identity, .rules = rules};
  EDIT(*guest.rules) = rules;
}

struct world *host_world(void) {
  if (rank->is_anonymous) take_world(offered.identity, offered.rules);
  rank->is_anonymous = false;
  return &rank->known;
}

const struct rules *host_common_rules(void) {
  return &rank->known.rules;
}

Addr rank_tool_heap_end(void) {
  Addr start = (Addr)RANK_PART(PART_HEAP);
  return start + space_grant(channel->space_limit, SURPLUS_START - start, SHARE_TABLE);
}

static void reserve_zones(void) {
  if (!base_is_tight()) {
    base_reserve(STATE_ZONE, DLOPEN_ZONE - STATE_ZONE);
    return;
  }
  base_reserve(STATE_ZONE, rank_tool_heap_end() - STATE_ZONE);
  base_reserve(SURPLUS_START, heap_ends.library + SPACE_GRAIN - SURPLUS_START);
  base_reserve(HEAP_ZONE, heap_ends.program + SPACE_GRAIN - HEAP_ZONE);
}

void rank_init(void) {
  reserve_zones();
  EDIT(rank->known).rules = channel->rules;
  EDIT(rank->x87) = X87_INITIAL;
  EDIT(rank->sse_control) = SSE_INITIAL;
  VG_(am_notify_client_mmap)(LIBRARY_ZONE, DLOPEN_ZONE - LIBRARY_ZONE, PROT_READ | PROT_WRITE, MAP_ANONYMOUS, -1, 0);
}

// Writes that nobody marks would most likely be in these places.
static void watch_likely_places(Addr stack_top) {
  static Addr starts[MOST_SEGMENTS];
  int count = VG_(am_get_segment_starts)(SkFileC, starts, MOST_SEGMENTS);
  for (int i = 0; i < count; i++) {
    const NSegment *segment = VG_(am_find_nsegment)(starts[i]);
    if (segment->hasW) snapshots_watch(segment->start, segment->end + 1 - segment->start);
  }
  const Addr others[] = {LIBRARY_ZONE, HEAP_ZONE, stack_top - WATCHED_BYTES};
  for (size_t i = 0; i < COUNT(others); i++) {
    snapshots_watch(others[i], WATCHED_BYTES);
    snapshots_watch((Addr)shadow_of(others[i]), WATCHED_BYTES);
  }
  for (int part = 0; part <= PART_HEAP; part++) snapshots_watch((Addr)RANK_PART(part), WATCHED_BYTES / 8);
}

void rank_boot(const struct guest_places *places, Addr stack_top) {
  guest = *places;
  *guest.rules = channel->rules;
  snapshots_boot();
  snapshots_edit(rank, sizeof *rank);
  if (channel->self_check) watch_likely_places(stack_top);
}

void rank_offer(const struct offer *offer) {
  ASSERT(offer->identity.rank >= 0 && offer->identity.rank < offer->identity.size);
  ASSERT(offer->rules.edition == channel->rules.edition);
  offered = *offer;
}

// The dynamic linker has read the clock, which now starts again.
void rank_start(const struct offer *offer) {
  rank_offer(offer);
  take_world((struct start_reply){0}, rules_in_common(&offer->rules));
  rank->is_anonymous = true;
}
