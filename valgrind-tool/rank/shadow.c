#include "rank/shadow.h"

#include "amd64/machine.h"
#include "snapshot/snapshots.h"

extern char __executable_start[], _end[]; // of the tool

bool shadow_tracks_loads;

void shadow_cover(Addr start, Addr end) {
  base_reserve((Addr)shadow_of(start), end - start);
}

void shadow_follow(Addr start, size_t size) {
  static bool is_covered[VALGRIND_ZONE / SPACE_GRAIN];
  Addr tool = (Addr)__executable_start, past_tool = round_up((Addr)_end, PAGE);
  for (Addr grain = start & -SPACE_GRAIN; base_is_tight() && grain < least(start + size + PAGE, VALGRIND_ZONE);
       grain += SPACE_GRAIN) {
    Addr first = is_between(grain, tool, past_tool) ? past_tool : grain;
    if (is_covered[grain / SPACE_GRAIN] || first >= grain + SPACE_GRAIN || is_between(grain, STATE_ZONE, DLOPEN_ZONE))
      continue;
    is_covered[grain / SPACE_GRAIN] = true;
    shadow_cover(first, grain + SPACE_GRAIN);
  }
}

void shadow_init(void) {
  if (base_is_tight()) {
    shadow_cover(LIBRARY_ZONE, heap_ends.library);
    shadow_cover(HEAP_ZONE, heap_ends.program);
    return;
  }
  shadow_cover(0, (Addr)__executable_start);
  shadow_cover(round_up((Addr)_end, PAGE), STATE_ZONE);
  shadow_cover(LIBRARY_ZONE, HEAP_END);
  shadow_cover(DLOPEN_ZONE, VALGRIND_ZONE);
}

void shadow_load_constants(void) {
  *machine_spares() = (struct spare_registers){.blocks_left = FIRST_INTERRUPTION,
                                               .half_shadow_distance = SHADOW_DISTANCE / 2,
                                               .stops_load = SHADOW_STOPS_LOAD * EACH_BYTE};
}

size_t shadow_find(Addr start, uint8_t bits, size_t size) {
  return snapshots_find_bits((Addr)shadow_of(start), bits, size);
}

void shadow_expect_change(Addr start, size_t size) {
  struct spare_registers *spares = cpu ? machine_spares() : NULL;
  if (spares && start < spares->cleared_end && start + size > spares->cleared_start)
    spares->cleared_start = spares->cleared_end = 0;
}

void shadow_fill(Addr start, size_t size, uint8_t bits) {
  if (bits) shadow_expect_change(start, size);
  snapshots_fill((Addr)shadow_of(start), bits, size);
}

void shadow_change(Addr start, size_t size, uint8_t cleared, uint8_t set) {
  if (set) shadow_expect_change(start, size);
  bytes_change_bits(snapshots_edit(shadow_of(start), size), cleared, set, size);
}
